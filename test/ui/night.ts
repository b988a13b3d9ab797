import { PassThrough } from "node:stream";
import { WriteStream } from "node:tty";
import type { Io } from "../../src/io.ts";
import { systemClock } from "../../src/clock.ts";
import type { Config } from "../../src/config/config.ts";
import type { Project } from "../../src/config/project.ts";
import type { Event, TaskView, Usage } from "../../src/events.ts";
import { jsonLine } from "../../src/journal/entry.ts";
import { newRunId, runFolder } from "../../src/journal/layout.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { type LogOptions, showLog } from "../../src/ui/log.ts";
import { openReporter, type ReporterOptions } from "../../src/ui/reporter.ts";
import { writeFiles } from "../support/scratch.ts";

export const START = Date.UTC(2026, 2, 14, 23, 0);

export const issue = (number: number, more: Partial<TaskView> = {}): TaskView => ({
  key: `issue-${number}`,
  name: `#${number}`,
  title: `Task ${number}`,
  url: `https://github.com/acme/app/issues/${number}`,
  dependencies: [],
  state: "ready",
  why: "No change yet.",
  ...more,
});

export const started: Event = {
  type: "run-started",
  project: "acme/app",
  scope: "all issues",
  target: "main",
  lanes: 2,
};
export const ended: Event = { type: "run-ended", outcome: "needs-person", why: "All that is left waits for a person." };
export const changed = (number: number, more?: Partial<TaskView>): Event => ({
  type: "task-changed",
  task: issue(number, more),
});

/** A step with one agent call in it. */
export function step(number: number, name: string, call: number, usage?: Usage, inside: Event[] = []): Event[] {
  const task = `issue-${number}`;
  return [
    { type: "step-started", task, step: name, why: `It is time to ${name}.`, lane: 2 - (number % 2) },
    { type: "call-started", task, call, mode: name, prompt: `Prompt ${call}\nin two lines` },
    { type: "agent-acted", task, call, action: { kind: "tool", text: `Read file-${call}.ts` } },
    ...(usage ? [{ type: "agent-used" as const, task, call, agent: "claude", usage }] : []),
    { type: "call-ended", task, call, answered: true, message: `Answer ${call}` },
    ...inside,
    { type: "step-ended", task, step: name },
  ];
}

export const USAGE = { inputTokens: 12_000, outputTokens: 800, dollars: 0.25 };

/** #1 lands after a fix round, #2 is escalated, #3 waits for #2, #4 was done before and #5 is a stranger's. */
export function night(title = "Task 2"): Event[] {
  const changeUrl = "https://github.com/acme/app/pull/7";
  const why = "The agent is blocked.";
  return [
    started,
    changed(1),
    changed(2, { title }),
    changed(3, { state: "blocked", why: "Waits for #2.", dependencies: ["issue-1", "issue-2"] }),
    changed(4, { state: "done" }),
    changed(5, { state: "ignored", why: "A stranger wrote it." }),
    ...step(1, "implement", 1, USAGE, [
      { type: "gate-ended", task: "issue-1", tree: "f".repeat(40), passed: true, output: "3 tests passed" },
      { type: "committed", task: "issue-1", commit: "a".repeat(40), subject: "Do task 1" },
    ]),
    ...step(1, "review", 2, USAGE, [
      { type: "reviewed", task: "issue-1", commit: "a".repeat(40), approved: false, text: "A test is missing." },
    ]),
    ...step(1, "fix", 3, USAGE),
    { type: "step-started", task: "issue-1", step: "land", why: "Nothing stands in its way." },
    { type: "merged", task: "issue-1", commit: "b".repeat(40), target: "main", isRevert: false },
    { type: "step-ended", task: "issue-1", step: "land" },
    { type: "step-started", task: "issue-1", step: "finish", why: "Merged into main." },
    { type: "landed", task: "issue-1", commit: "b".repeat(40), target: "main" },
    { type: "step-ended", task: "issue-1", step: "finish" },
    changed(1, { state: "done", why: "Merged.", changeUrl }),
    ...step(2, "implement", 4, undefined, [
      { type: "escalated", task: "issue-2", why, details: `Which rate applies to ${title}?` },
    ]),
    changed(2, { title, state: "needs-person", why, next: "Answer it, then remove `blocked`." }),
    ended,
  ];
}

export function fakeIo(cwd: string, env: NodeJS.ProcessEnv = {}, terminal?: { columns: number }) {
  const printed = { stdout: "", stderr: "" };
  const stream = (name: keyof typeof printed) =>
    Object.assign(new PassThrough(), {
      write: (text: string) => Boolean((printed[name] += text)),
      ...(terminal && {
        ...terminal,
        rows: 24,
        isTTY: true,
        hasColors: (env: object) => WriteStream.prototype.hasColors(env),
      }),
    });
  const io = { stdin: new PassThrough(), stdout: stream("stdout"), stderr: stream("stderr"), env, cwd };
  return { io: io as unknown as Io, printed };
}

/** Writes only the journal, for tests that need many runs. */
export function storeRun(stateDir: string, events: Event[], at: number) {
  const lines = events.map((event) => jsonLine({ version: 1, at, ...event }));
  writeFiles(runFolder(stateDir, newRunId(at)), { "journal.jsonl": lines.join("") });
}

/** What `ralph log` prints. */
export async function logOf(stateDir: string, options: Partial<LogOptions> = {}) {
  const { io, printed } = fakeIo(stateDir);
  const { signal } = new AbortController();
  await showLog(stateDir, io, { follow: false, full: false, clock: systemClock, signal, ...options });
  return printed.stdout;
}

type Setting = Partial<ReporterOptions> & {
  env?: NodeJS.ProcessEnv;
  notify?: Config["notify"];
  terminal?: { columns: number };
  start?: number;
};

/** A real report whose clock moves on a second with each event. */
export async function reporting(
  stateDir: string,
  { env = {}, notify = {}, terminal, start, ...options }: Setting = {},
) {
  let now = start ?? START;
  const { io, printed } = fakeIo(stateDir, env, terminal);
  const project = { root: stateDir, stateDir, env, secrets: new Secrets(env), config: { notify } } as Project;
  const clock = { ...systemClock, wallTime: () => now };
  const report = await openReporter(project, io, { json: false, stream: false, level: "info", clock, ...options });
  const emit = (...events: Event[]) => {
    for (const event of events) {
      report.emit(event);
      now += 1000;
    }
  };
  return { emit, close: () => report.close(), printed };
}

export async function reported(stateDir: string, events: Event[], setting?: Setting) {
  const { emit, close, printed } = await reporting(stateDir, setting);
  emit(...events);
  await close();
  return printed;
}
