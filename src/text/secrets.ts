import { SHORTEST_SECRET, TOKEN_SHAPE } from "./find-secrets.ts";
import { printable } from "./inert.ts";

const REDACTED = "[redacted]";
const SECRET_NAME = /(^|_)(TOKEN|SECRET|PASSWORD|API_?KEY|ACCESS_KEY|PRIVATE_KEY)(_KEY)?$/i;

/** The secrets that Ralph knows, so that none reaches a log, a prompt, a comment or a commit. */
export class Secrets {
  readonly #values = new Set<string>();

  constructor(env: NodeJS.ProcessEnv) {
    for (const [name, value] of Object.entries(env)) if (value && SECRET_NAME.test(name)) this.add(value);
  }

  add(value: string): void {
    if (value.length >= SHORTEST_SECRET) this.#values.add(value);
  }

  get values(): string[] {
    return [...this.#values];
  }

  /**
   * Replaces the known secrets, and anything shaped like a token. Colour codes can split a secret, which would show
   * whole once a view removes them. So if removing the codes reveals a secret, the text is returned without them.
   */
  redact(text: string): string {
    const asWritten = this.#replaceKnown(text);
    const plain = printable(asWritten);
    const redacted = this.#replaceKnown(plain).replace(TOKEN_SHAPE, REDACTED);
    return redacted === plain ? asWritten.replace(TOKEN_SHAPE, REDACTED) : redacted;
  }

  /** A replacer for `JSON.stringify`. Redacting the JSON afterwards would miss a secret whose characters were escaped. */
  readonly replacer = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? this.redact(value) : value;

  /** The longest goes first, because replacing a secret that is part of another would leave the rest of that one. */
  #replaceKnown(text: string): string {
    return this.values
      .sort((a, b) => b.length - a.length)
      .reduce((rest, value) => rest.replaceAll(value, REDACTED), text);
  }
}
