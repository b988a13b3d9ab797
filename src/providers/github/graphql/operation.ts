import { BRANCHES } from "./fragments/branches.ts";
import { COMMON } from "./fragments/common.ts";
import { ISSUES } from "./fragments/issues.ts";
import { PULLS } from "./fragments/pulls.ts";

/** What Ralph reads of GitHub. Each list has a fragment named `…Page`, with which `paging.ts` reads the rest of it. */
const FRAGMENTS: ReadonlyMap<string, string> = new Map(
  [COMMON, ISSUES, PULLS, BRANCHES]
    .flatMap((group) => group.trim().split(/\s+(?=fragment )/))
    .map((fragment) => [fragment.split(" ", 2)[1] ?? "", fragment]),
);

/** A GraphQL document with the types that `npm run codegen` derives from it. */
export interface Operation<Result, Variables> {
  name: string;
  text: string;
  /** Never set. It exists so that TypeScript can infer `Result` and `Variables`. */
  types?: (variables: Variables) => Result;
}

/**
 * The document with every fragment that it spreads. One unknown field fails a whole query, so the fragments in
 * `unsupportedFragments`, which an older Enterprise Server does not have the fields for, select nothing.
 */
export function operation<Result, Variables>(
  text: string,
  unsupportedFragments: readonly string[] = [],
): Operation<Result, Variables> {
  const used = new Set([text]);
  for (const part of used) {
    for (const [, spread = ""] of part.matchAll(/\.\.\.(\w+)/g)) {
      const fragment = FRAGMENTS.get(spread);
      if (!fragment) throw new Error(`No GraphQL fragment is called ${spread}.`);
      used.add(unsupportedFragments.includes(spread) ? fragment.replace(/\{.*/s, "{ __typename }") : fragment);
    }
  }
  const [, name = ""] = /(?:query|mutation) (\w+)/.exec(text) ?? [];
  return { name, text: [...used].join(" ").replace(/\s+/g, " ").trim() };
}
