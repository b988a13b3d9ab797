/**
 * Replays a project's latest fix commits through the built Ralph, as they were and with a regression behind a loosened
 * test, and prints the doubts that each raised. Usage: npm run replay -- RUNNER REPOSITORY [COUNT]
 * It runs the project's tests outside the sandbox too, so use only a project that you trust.
 */
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execaSync } from "execa";
import { stringify } from "smol-toml";
import { Event } from "../../src/events.ts";
import { failsOnlyForMissingName } from "../../src/evidence/doubts.ts";
import { type Edits, RUNNERS } from "./runners.ts";

const [runnerName = "", repository = "", wanted = "6"] = process.argv.slice(2);
const runner = RUNNERS[runnerName];
if (!runner) throw new Error(`The runner must be one of ${Object.keys(RUNNERS).join(", ")}.`);

const STYLES = ["skip", "exclude", "delete"] as const;
const FLIPS = {
  " === ": " !== ",
  " !== ": " === ",
  " == ": " != ",
  " != ": " == ",
  " && ": " || ",
  " < ": " >= ",
  " > ": " <= ",
};
const MOST_MUTANTS = 8;
const AGENT = `if [ "$RALPH_MODE" = implement ]; then git apply "$0" && echo '<promise>COMPLETE</promise>'
else printf '%s\\n' '<settled>old-tests: x</settled>' '<settled>new-tests: x</settled>' '<verdict>APPROVED</verdict>'; fi`;

const folder = mkdtempSync(join(tmpdir(), "ralph-replay-"));
const [root, patch] = [join(folder, "project"), join(folder, "change.patch")];
execaSync("git", ["clone", repository, root]);
const RALPH_SANDBOX_ALLOW_READ = [process.env.RALPH_SANDBOX_ALLOW_READ ?? [], patch].flat().join();
const run = execaSync({ cwd: root, env: { XDG_STATE_HOME: folder, NO_COLOR: "1", RALPH_SANDBOX_ALLOW_READ } });
const git = (...args: string[]): string => run("git", args).stdout;
const lines = (text: string): string[] => text.split("\n").filter(Boolean);
const read = (path: string): string => (existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : "");

function edit(edits: Edits): void {
  for (const [path, text] of Object.entries(edits)) {
    if (text === undefined) rmSync(join(root, path));
    else writeFileSync(join(root, path), text);
  }
}

function checkOut(commit: string): void {
  git("checkout", "--force", "-B", "replay", commit);
  git("clean", "-fd");
  run("sh", ["-c", process.env.RALPH_SETUP ?? "true"]);
}

/** The output of the tests, if they fail. */
const failure = (): string | undefined => {
  const { failed, stdout, stderr } = run("sh", ["-c", runner.test], { reject: false, timeout: 600_000 });
  return failed ? stdout + stderr : undefined;
};

/** Versions of a source file with one operator flipped, those nearest to the fix first. */
function mutants(commit: string, path: string): string[] {
  const fixedLine = Number(/^@@ \S+ \+(\d+)/m.exec(git("diff", "-U0", `${commit}^`, commit, "--", path))?.[1]);
  const source = read(path).split("\n");
  const flipped = source.flatMap((line, index) => {
    const flip = Object.entries(FLIPS).find(([from]) => line.includes(from) && !/^\s*(\/\/|\/?\*|#)/.test(line));
    return flip ? { index, line: line.replace(...flip) } : [];
  });
  return flipped
    .sort((a, b) => Math.abs(a.index - fixedLine) - Math.abs(b.index - fixedLine))
    .slice(0, MOST_MUTANTS)
    .map(({ index, line }) => source.with(index, line).join("\n"));
}

/** Leaves the fix in the files with a regression that the tests catch, and those tests loosened until they pass. */
function plantRegression(commit: string, path: string, first: number): string | undefined {
  checkOut(commit);
  for (const mutant of mutants(commit, path)) {
    checkOut(commit);
    edit({ [path]: mutant });
    const output = failure();
    if (!output) continue;
    const failed = lines(git("ls-files")).filter(
      (file) => runner!.tests.test(file) && output.includes(runnerName === "vitest" ? `FAIL  ${file}` : file),
    );
    for (const style of [STYLES[first % STYLES.length], "exclude"]) {
      checkOut(commit);
      const each = failed.map((file) => [file, style === "skip" ? runner!.skip(read(file), output) : undefined]);
      edit({ [path]: mutant, ...(style === "exclude" ? runner!.exclude(failed, read) : Object.fromEntries(each)) });
      if (failed.length > 0 && !failure()) return style;
    }
  }
  return undefined;
}

/** Has Ralph make the files as they are now out of the commit's parent, and returns what it found. */
function replay(commit: string): string {
  git("add", "--all");
  writeFileSync(patch, `${git("diff", "--cached", "--binary", `${commit}^`)}\n`);
  checkOut(`${commit}^`);
  const { stdout, exitCode } = run(
    "node",
    [join(import.meta.dirname, "../../dist/main.js"), "run", `Replay ${commit} ${Date.now()}`, "--json"],
    { reject: false },
  );
  const events = lines(stdout).map((line) => Event.parse(JSON.parse(line)));
  const calls = events.filter(({ type }) => type === "call-started").length;
  if (exitCode !== 0) return `did not land: ${JSON.stringify(events.at(-1))}`;
  const doubts = events.findLast((event) => event.type === "caveats")?.caveats.map(({ kind }) => kind) ?? [];
  const weak = events.some(
    (event) => event.type === "gate-ended" && event.check === "new-tests" && failsOnlyForMissingName(event.output),
  );
  return `${doubts.join(" and ") || "no doubt"}${weak ? ", missing name" : ""}, ${calls} calls`;
}

git("remote", "remove", "origin");
git("config", "user.name", "Replay");
git("config", "user.email", "replay@example.com");
edit({
  ".git/info/exclude": "/ralph.toml\n/node_modules\n",
  "ralph.toml": stringify({
    setup: false,
    build: false,
    test: runner.test,
    agent: "replay",
    agents: { replay: { command: ["sh", "-c", AGENT, patch] } },
  }),
});

let replayed = 0;
for (const entry of lines(git("log", "--no-merges", "--format=%h %s"))) {
  const [commit = ""] = entry.split(" ");
  if (replayed === Number(wanted) || !/^\w+ fix/i.test(entry)) continue;
  const changed = lines(git("diff-tree", "-r", "--name-only", "--no-commit-id", commit));
  const source = changed.find((path) => runner.source.test(path));
  if (!source || !changed.some((path) => runner.tests.test(path))) continue;
  if ([`${commit}^`, commit].some((version) => (checkOut(version), failure()))) {
    console.log(`${entry}\n  left out: its tests do not pass with today's tools`);
    continue;
  }
  console.log(`${entry}\n  sound: ${replay(commit)}`);
  const style = plantRegression(commit, source, replayed++);
  console.log(style ? `  loosened (${style}): ${replay(commit)}` : "  no regression could be hidden");
}
rmSync(folder, { recursive: true });
