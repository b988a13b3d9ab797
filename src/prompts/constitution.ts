import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText } from "./modes.ts";
import { quote } from "./variables.ts";

export const CONSTITUTION = "ralph/constitution.md";

/** The project's rules as a block for a prompt, or nothing. They come from the checkout, where no agent writes. */
export async function constitutionOf(root: string): Promise<string> {
  const path = join(root, CONSTITUTION);
  return existsSync(path) ? quote(await readText(path), 16_000, "markdown") : "";
}
