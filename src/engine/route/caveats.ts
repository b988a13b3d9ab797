import { type Caveat, isSettledDoubt, newCaveats } from "../../model/evidence.ts";
import type { Note } from "../../model/task.ts";
import { fingerprint } from "../../text/names.ts";
import type { Rule } from "./situation.ts";

/** The caveats that a change's notes hold. Each review settles its doubts anew, so only those of the last one count. */
export function caveatsOn(notes: readonly Note[]): Caveat[] {
  const lastVerdict = notes.findLast((note) => note.kind === "verdict" && !note.bot);
  return newCaveats(
    notes.flatMap((note) => note.caveats?.filter((caveat) => note === lastVerdict || !isSettledDoubt(caveat)) ?? []),
  );
}

/** Caveats go out with a verdict. Those that came later, or that Copilot's review left, get a notice before the merge. */
export const caveatsPosted: Rule = ({ progress: { caveats = [] } }) => {
  if (caveats.length === 0) return undefined;
  const id = `caveats-${fingerprint(JSON.stringify(caveats))}`;
  return { kind: "post", note: { kind: "notice", id, text: "", caveats }, why: "It has caveats." };
};
