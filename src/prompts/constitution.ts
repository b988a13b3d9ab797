import { readOwnDocument } from "../files.ts";
import { quote } from "./variables.ts";

export const CONSTITUTION = "ralph/constitution.md";
/** A longer one is refused, as cutting it would drop rules unseen. */
const KILOBYTES = 30;

/** The project's rules as a block for a prompt, or nothing. They come from the checkout, not from a task's branch. */
export const constitutionOf = async (root: string): Promise<string> =>
  quote(await readOwnDocument(root, CONSTITUTION, KILOBYTES), Infinity, "markdown");
