import { UserError } from "../../errors.ts";
import { slug as slugFrom } from "../../text/names.ts";
import { oneLine } from "../../text/bound.ts";

/** A slug goes into a label, which GitHub limits to 50 characters, a branch's name and a file's. */
export const LONGEST_SLUG = 40;
export const SLUG = /^[a-z0-9]+(-[a-z0-9]+)*$/;

/** Checks a slug that the user typed, alone or as its label `prd/SLUG`. */
export function readSlug(typed: string): string {
  const slug = typed
    .trim()
    .toLowerCase()
    .replace(/^prd\//, "");
  if (SLUG.test(slug) && slug.length <= LONGEST_SLUG) return slug;
  throw new UserError(
    `"${oneLine(typed, 60)}" cannot name a feature.`,
    `Use up to ${LONGEST_SLUG} letters, digits and hyphens, such as ${slugFrom(typed) || "dark-mode"}.`,
  );
}
