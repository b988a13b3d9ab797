/** Checks the gate's tools, and runs the gate on the target as a run would. */
import type { Config } from "../../config/config.ts";
import type { Project } from "../../config/project.ts";
import { systemClock as clock } from "../../clock.ts";
import { fileRoles } from "../../evidence/file-roles.ts";
import { runGate } from "../../evidence/gate.ts";
import { showsThatTestsRan } from "../../evidence/test-output.ts";
import { resolveCommit } from "../../git/commits.ts";
import type { Commit } from "../../model/task.ts";
import { type Runtime, withRuntime } from "../../runtime/runtime.ts";
import { findToolProblems } from "../../runtime/tool-check.ts";
import { bound } from "../../text/bound.ts";
import { printable } from "../../text/inert.ts";
import { count, formatDuration, shortCommit } from "../../text/units.ts";
import type { CommandWatcher } from "../../runtime/command-watcher.ts";
import { type Diagnosis, failed, needs, ofProblems, ok, skipped, warning } from "./check.ts";

const OUTPUT_LIMIT = 3000;

export interface GateOptions {
  /** The target can be read from GitHub. */
  isTargetOnGitHub: boolean;
  signal: AbortSignal;
  onProgress(text: string): void;
}

export async function checkTools(runtime: Runtime): Promise<Diagnosis> {
  const problems = await findToolProblems(runtime.project, await runtime.sandbox().catch(() => undefined));
  if (problems.length === 0) return ok("none is missing, or of another version than the project asks for");
  return ofProblems(problems.map((each) => ({ ...each, fatal: each.kind === "missing" })));
}

const commandLines = ({ setup, build, test }: Config): string[] =>
  Object.entries({ setup, build, test }).flatMap(([role, line]) => (line ? `${role}: ${line}` : []));

/** Lists the gate's commands with `result`, or warns that there is no test command. */
function describeGate(config: Config, result = "Not run, because of --quick."): Diagnosis {
  if (config.test !== undefined) return ok([...commandLines(config), result].join("\n"));
  return warning(
    `There is no test command, so ${config.repo ? "a change is merged only if CI tests it" : "only the review checks a change"}.`,
    'Set one in ralph.toml, such as test = "make test".',
  );
}

/** Runs the gate even on a tree that has passed, as a tool may have gone since. Without `options`, only lists the commands. */
export function checkGate(project: Project, options?: GateOptions): Promise<Diagnosis> | Diagnosis {
  const { config } = project;
  if (!options || commandLines(config).length === 0) return describeGate(config);
  const { signal } = options;
  let testsRan = false;
  const watcher: CommandWatcher = {
    started: (line) => options.onProgress(`Running ${line}`),
    printed: (line) => void (testsRan ||= showsThatTestsRan(printable(line))),
  };
  return withRuntime(project, { clock, signal, watcher }, async (runtime) => {
    await needs("the sandbox", runtime.sandbox());
    const target = await findTarget(runtime, options);
    if (!target) return skipped("a first commit");
    const { tree } = await runtime.repository.read(target.head);
    const where = `${target.name} (${shortCommit(target.head)})`;
    const start = clock.now();
    const workspace = await runtime.workspace();
    workspace.setTarget(target.head);
    const run = await runGate(workspace, { tree, parents: [target.head] }, signal);
    if (!run.passed) {
      return failed(
        `It fails on ${where}. ${bound(run.output, OUTPUT_LIMIT)}`,
        `Mend that, or change ${run.setupFailed ? "setup" : "build or test"} in ralph.toml. \`ralph shell\` lets you try it where Ralph runs it.`,
      );
    }
    if (run.flaky) {
      return warning(
        `It is flaky: on ${where} it failed, and then passed. ${bound(run.flaky, OUTPUT_LIMIT)}`,
        "Mend the flaky test. Ralph tries a failed gate once more, and two failures in a row cost an agent call.",
      );
    }
    const roleOf = fileRoles(config);
    const tests = (await runtime.repository.listFiles(tree)).filter((path) => roleOf(path) === "test");
    const namesATest = tests.some((path) => config.test?.includes(path));
    if (config.test !== undefined && tests.length > 0 && !testsRan && !namesATest) {
      return warning(
        `\`${config.test}\` passes on ${where}, but its output shows no test that ran. The project has ${count(tests.length, "test file")}, such as ${tests[0]}.`,
        "Set test in ralph.toml to the command that runs the unit tests. `ralph init` shows what your CI runs.",
      );
    }
    return describeGate(config, `Passed on ${where} in ${formatDuration(clock.now() - start)}.`);
  });
}

/** For task files the checked-out commit is the target. It also stands in where GitHub is out of reach. */
async function findTarget(
  { project, git }: Runtime,
  { isTargetOnGitHub, signal }: GateOptions,
): Promise<{ name: string; head: Commit } | undefined> {
  if (isTargetOnGitHub) {
    const { readTarget } = await import("../../providers/github/base-branch.ts");
    return readTarget(project, { clock, signal, emit: () => {}, patienceMs: 0 });
  }
  const head = await resolveCommit(git, "HEAD");
  return head ? { name: "the checked-out commit", head } : undefined;
}
