/** Whether a workflow file should start a run for a change. Path filters are left to the wait's time limit. */
import picomatch from "picomatch";
import { parseDocument } from "yaml";
import { z } from "zod";

const patterns = z.union([z.string().transform((one) => [one]), z.array(z.coerce.string())]).optional();
const Filter = z
  .object({ branches: patterns, "branches-ignore": patterns, tags: patterns, "tags-ignore": patterns, types: patterns })
  .catch({});
type Filter = z.infer<typeof Filter>;

const unfiltered = (events: string[]): Record<string, Filter> => Object.fromEntries(events.map((name) => [name, {}]));
const Workflow = z.object({
  on: z.union([
    z.string().transform((event) => unfiltered([event])),
    z.array(z.string()).transform(unfiltered),
    z.record(z.string(), Filter),
  ]),
});

export type Triggers = Partial<Record<string, Filter>>;

export function readTriggers(text: string): Triggers {
  const document = parseDocument(text);
  return (document.errors.length === 0 && Workflow.safeParse(document.toJS()).data?.on) || {};
}

/** The last pattern that matches decides, and `!` negates. */
function lists(list: readonly string[], branch: string): boolean {
  const matches = (pattern: string): boolean =>
    pattern !== "" && picomatch.isMatch(branch, pattern.replace(/(?<!\/)\*\*/, "{*,*/**}"));
  return list.findLast((pattern) => matches(pattern.replace(/^!/, "")))?.startsWith("!") === false;
}

const admits = (filter: Filter, branch: string): boolean =>
  lists(filter.branches ?? [branch], branch) && !lists(filter["branches-ignore"] ?? [], branch);

export function startsFor({ push, pull_request, pull_request_target }: Triggers, head: string, base: string): boolean {
  const onPull = [pull_request, pull_request_target].some(
    (filter) =>
      filter &&
      admits(filter, base) &&
      (filter.types?.some((type) => ["opened", "synchronize", "ready_for_review"].includes(type)) ?? true),
  );
  const tagsOnly = push && !push.branches && !push["branches-ignore"] && (push.tags ?? push["tags-ignore"]);
  return onPull || (push !== undefined && !tagsOnly && admits(push, head));
}

export const startsWhenReady = ({ pull_request, pull_request_target }: Triggers, base: string): boolean =>
  [pull_request, pull_request_target].some(
    (filter) => filter?.types?.includes("ready_for_review") && admits(filter, base),
  );
