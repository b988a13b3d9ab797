/** What Ralph reads from a workflow file: its triggers and the names of its jobs. */
import { parse } from "yaml";
import * as z from "zod";
import { compileFilter } from "./filter-patterns.ts";

const oneOrMore = z.union([z.array(z.coerce.string()), z.coerce.string().transform((one) => [one])]);
const filter = oneOrMore.transform(compileFilter).optional();

const Trigger = z.object({
  types: oneOrMore.optional(),
  branches: filter,
  "branches-ignore": filter,
  tags: filter,
  "tags-ignore": filter,
  paths: filter,
  "paths-ignore": filter,
});
export type Trigger = z.infer<typeof Trigger>;

const triggerOrEmpty = z.preprocess((value) => (value === null ? {} : value), Trigger.optional());
const Triggers = z.object({ push: triggerOrEmpty, pull_request: triggerOrEmpty, pull_request_target: triggerOrEmpty });

/** `on: push` and `on: [push]` are short for `on: { push: {} }`. */
const spelledOut = (on: unknown): unknown =>
  typeof on === "string" || Array.isArray(on) ? Object.fromEntries([on].flat().map((event) => [event, {}])) : on;

const Document = z.object({
  name: z.coerce.string().optional(),
  on: z.preprocess(spelledOut, Triggers),
  jobs: z
    .record(z.string(), z.object({ name: z.coerce.string(), if: z.unknown(), needs: z.unknown() }).partial())
    .catch({}),
});

export interface Workflow {
  path: string;
  /** As GitHub shows it, which is the path where the file gives no name. */
  name: string;
  on: z.infer<typeof Triggers>;
  jobs: string[];
  /** Every job depends on an `if`, which Ralph does not evaluate. */
  conditional: boolean;
  /** It tests whether the pull request is a draft, so a run on a draft may have left work out. */
  looksAtDraft: boolean;
}

/** Undefined for an invalid file, of which GitHub runs no job either. */
export function parseWorkflow(path: string, text: string): Workflow | undefined {
  try {
    const { name = path, on, jobs } = Document.parse(parse(text, { logLevel: "error" }));
    const first = Object.values(jobs).filter(({ needs }) => needs === undefined);
    return {
      path,
      name,
      on,
      jobs: Object.entries(jobs).map(([id, job]) => job.name ?? id),
      conditional: first.length > 0 && first.every((job) => job.if !== undefined),
      looksAtDraft: /pull_request\.draft\b/.test(text),
    };
  } catch {
    return undefined;
  }
}
