import { UserError } from "../errors.ts";
import { quote } from "../prompts/variables.ts";

/** The limit in characters of one quoted document. With the rest of a prompt, it fits the 64,000 tokens of the smaller models. */
export const PROMPT_LIMIT = 120_000;

/** Quotes text that the agent must cover or rewrite. Too long a text is refused, since cutting it would lose the rest. */
export function quoteInFull(name: string, text: string | undefined, language = "markdown"): string {
  if (text !== undefined && text.length > PROMPT_LIMIT) {
    const [length, limit] = [text.length, PROMPT_LIMIT].map((amount) => amount.toLocaleString("en-US"));
    throw new UserError(`${name} has ${length} characters, and the agent can take ${limit}.`, "Split it up.");
  }
  return quote(text, Infinity, language);
}
