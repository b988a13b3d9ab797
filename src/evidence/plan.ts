/** Decides which checks on tests a change calls for, and which files each of them takes from the target. */
import type { FileRole } from "./file-roles.ts";
import { mayHoldSettings, withEarlierSettings } from "./runner-settings.ts";

export interface ChangedFile {
  path: string;
  role: FileRole;
  status: "added" | "edited" | "removed";
  /** The two versions, where `needsText` asks for them. A version that does not exist is empty. */
  before?: string;
  after?: string;
}

export interface ChangeFacts {
  files: ChangedFile[];
  /** The gate's test command, and the commands that it leads to. */
  test: string;
  /** Every file on the target. */
  targetFiles: { path: string; role: FileRole }[];
}

/** A check runs on a mix of the change's files and the target's. This says how to make it from the change's tree. */
export interface Mix {
  /** These paths become as the target has them, and are removed if it lacks them. */
  fromTarget: string[];
  /** These paths get a new text. */
  rewritten: Map<string, string>;
}

export interface CheckPlan {
  /** Missing where there is nothing to run. */
  mix?: Mix;
  /** The changed files that call for the check. */
  causes: string[];
  /** Files that hold both source and changed tests, which no mix can separate. */
  shared: string[];
}

export interface Plan {
  oldTests: CheckPlan;
  newTests: CheckPlan;
  /** Source changed, and no test was added or edited. */
  untested: boolean;
}

const INLINE_TESTS = /^\s*#\[(cfg\((all\()?test\b|(\w+::)*(rs)?test\b)/m;
const TEST_MODULE = /^\s*#\[cfg\(test\)\]\s*(pub\S* )?mod \w+;/gm;
/** A test file that does this can keep the tests of other files from running. */
const NARROWS_THE_RUN = /\b(describe|it|test|suite|context)\.only\b|\bf(it|describe)\(|^func TestMain\(/m;

const isTest = ({ role }: { role: FileRole }): boolean => role === "test" || role === "listed";
const isTestOrSettings = (file: { role: FileRole }): boolean => isTest(file) || file.role === "settings";
const pathsOf = (files: { path: string }[]): string[] => files.map(({ path }) => path);

export function needsText({ path, role, status }: ChangedFile): boolean {
  if (role === "test") return status === "added" && /\.([cm]?[jt]sx?|go)$/.test(path);
  return role === "manifest"
    ? status !== "removed" && mayHoldSettings(path)
    : role === "source" && path.endsWith(".rs");
}

export const mayConcernTests = (file: ChangedFile): boolean => isTestOrSettings(file) || needsText(file);

/** By Rust's convention, the tests in a source file run from their first attribute to the end. */
function inlineTests(text = ""): string {
  const start = text.search(INLINE_TESTS);
  const tests = start < 0 ? "" : text.slice(start).trim();
  // `#[cfg(test)] mod tests;` only points to another file.
  return /#\[(\w+::)*(rs)?test\b/.test(tests) ? tests : "";
}

/** Rust runs the tests of another file only while a source file declares their module. */
const dropsTestModule = ({ before = "", after = "" }: ChangedFile): boolean =>
  (before.match(TEST_MODULE)?.length ?? 0) > (after.match(TEST_MODULE)?.length ?? 0);

export function planChecks(facts: ChangeFacts): Plan {
  const { files } = facts;
  const source = files.filter(({ role }) => role === "source");
  const shared = source.filter(({ before, after }) => inlineTests(before) !== inlineTests(after));
  const withOldInlineTests = source.filter(
    (file) => (shared.includes(file) && inlineTests(file.before)) || dropsTestModule(file),
  );
  const withNewInlineTests = pathsOf(shared.filter(({ after }) => inlineTests(after)));
  const tests = files.filter((file) => isTest(file) && file.status !== "removed");
  const isTested = source.length > 0 && tests.length > 0;
  return {
    oldTests: { ...planOldTests(facts), shared: pathsOf(withOldInlineTests) },
    newTests: {
      // Taking the target's version of a source file would also take away the new tests that are written inside it.
      mix:
        isTested && withNewInlineTests.length === 0 ? { fromTarget: pathsOf(source), rewritten: new Map() } : undefined,
      causes: isTested ? pathsOf(tests) : [],
      shared: withNewInlineTests,
    },
    untested: source.length > 0 && tests.length === 0 && withNewInlineTests.length === 0,
  };
}

function planOldTests({ files: all, test, targetFiles }: ChangeFacts): Omit<CheckPlan, "shared"> {
  // A new package has no earlier tests, and its runner would fail without the new ones.
  const newPackages = all
    .filter(({ role, status }) => role === "manifest" && status === "added")
    .map(({ path }) => path.slice(0, path.lastIndexOf("/") + 1))
    .filter((folder) => !targetFiles.some(({ path }) => path.startsWith(folder)));
  const files = all.filter(({ path }) => !newPackages.some((folder) => path.startsWith(folder)));
  const hasTests = targetFiles.some(isTestOrSettings);

  const rewritten = new Map<string, string>();
  for (const { path, role, status, before = "", after } of files) {
    if (role !== "manifest" || after === undefined || (status === "added" && !hasTests)) continue;
    const restored = withEarlierSettings(path, before, after, test);
    if (restored !== after) rewritten.set(path, restored);
  }
  const testsAndSettings = files.filter(isTestOrSettings);
  const affectsOldTests = ({ role, status, after = "" }: ChangedFile): boolean =>
    status !== "added" || (hasTests && (role !== "test" || NARROWS_THE_RUN.test(after)));
  const causes = [...pathsOf(testsAndSettings.filter(affectsOldTests)), ...rewritten.keys()];
  return { causes, mix: causes.length > 0 ? { fromTarget: pathsOf(testsAndSettings), rewritten } : undefined };
}
