/** Records what a real CLI prints, and plays it back. `RECORD=1 npm run test:agents` renews the recordings. */
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Job, JobResult, Sandbox } from "../../src/sandbox/sandbox.ts";
import { parseJson } from "../../src/text/parse.ts";
import { writeFiles } from "../support/scratch.ts";

/** A process without an `exit` ran until it was stopped. */
export type Entry = { out: unknown } | { err: string } | { usageFile: unknown } | { exit: number };

const FIXTURES = join(import.meta.dirname, "fixtures");

function usageFileOf({ argv }: Job) {
  const flag = argv.indexOf("--usage-output-file");
  return flag < 0 ? undefined : argv[flag + 1];
}

export function recorder(sandbox: Sandbox, entries: Entry[]): Sandbox {
  return {
    attach: (job, signal) => sandbox.attach(job, signal),
    async run(job, supervision) {
      // The job in which Copilot unpacks itself is no part of a call.
      if (job.argv.includes("--version")) return sandbox.run(job, supervision);
      const ended = await sandbox.run(job, {
        ...supervision,
        onLine(line) {
          entries.push({ out: parseJson(line) ?? line });
          supervision.onLine?.(line);
        },
        onErrorLine(line) {
          entries.push({ err: line });
          supervision.onErrorLine?.(line);
        },
      });
      const file = usageFileOf(job);
      if (file && existsSync(file)) entries.push({ usageFile: parseJson(readFileSync(file, "utf8")) });
      if (ended.how === "exited") entries.push({ exit: ended.exitCode ?? -1 });
      return ended;
    },
  };
}

/** Long texts and lists, such as a CLI's tools, are cut short. `paths` gives a neutral name to each local one. */
export function save(name: string, entries: Entry[], paths: Record<string, string>) {
  const neutral = (text: string) => Object.entries(paths).reduce((rest, pair) => rest.replaceAll(...pair), text);
  const shorten = (_key: string, value: unknown) =>
    typeof value === "string" ? neutral(value).slice(0, 400) : Array.isArray(value) ? value.slice(0, 3) : value;
  const lines = entries.filter((entry) => !("err" in entry && /^\s+at /.test(entry.err)));
  writeFiles(FIXTURES, { [`${name}.jsonl`]: lines.map((entry) => `${JSON.stringify(entry, shorten)}\n`).join("") });
}

export const load = (name: string): Entry[] =>
  readFileSync(join(FIXTURES, `${name}.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A sandbox in which every job does as the entries say. `onWait` is called when one starts to wait. */
export function player(entries: Entry[], onWait = () => {}): Sandbox {
  return {
    attach: () => Promise.reject(new Error("A recording has no terminal.")),
    async run(job, supervision) {
      const ended: JobResult = { how: "aborted", stdout: "", stderr: "", output: "", refusedHosts: [] };
      for (const entry of entries) {
        if ("out" in entry) {
          supervision.onLine?.(JSON.stringify(entry.out));
        } else if ("err" in entry) {
          ended.stderr += `${entry.err}\n`;
          supervision.onErrorLine?.(entry.err);
        } else if ("usageFile" in entry) {
          writeFileSync(usageFileOf(job)!, JSON.stringify(entry.usageFile));
        } else if (!supervision.signal.aborted) {
          return { ...ended, how: "exited", exitCode: entry.exit };
        }
      }
      if (supervision.signal.aborted) return ended;
      const stopped = once(supervision.signal, "abort");
      onWait();
      await stopped;
      return ended;
    },
  };
}
