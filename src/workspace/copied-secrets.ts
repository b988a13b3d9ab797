/** The secrets in the user's copied files. An agent can read them, so the leak check and redaction must know them. */
import { readFileSync, statSync } from "node:fs";
import { secretsIn } from "../text/find-secrets.ts";
import type { WorkspaceContext } from "./context.ts";
import { absolutePath } from "./safe-paths.ts";

/** A larger file is data or code, where a search for settings finds only false ones. So are installed packages. */
const LARGEST_FILE = 100_000;
const PACKAGE = /(^|\/)(node_modules|vendor|site-packages)\//;
const MOSTLY_SECRETS = /(^|[/.])(env|envrc|vars|secrets?|credentials|key)(\.[^/]*)?$/i;

export class CopiedSecrets {
  /** When each file had last changed as it was read. */
  readonly #changeTimes = new Map<string, number>();

  constructor(private readonly context: WorkspaceContext) {}

  /** Adds the secrets of the files that have changed since the last call to the project's. */
  async refresh(): Promise<void> {
    const { project, git, copiedFiles } = this.context;
    const found = [...copiedFiles].flatMap((path) => (PACKAGE.test(path) ? [] : this.#readIfChanged(path)));
    if (found.length === 0) return;
    // A value that the repository holds already, such as a dummy key for tests, is no secret.
    const search = [
      "grep",
      "-I",
      "-h",
      "--only-matching",
      "--no-line-number",
      "--no-column",
      "--no-color",
      "--fixed-strings",
      "-f",
      "-",
      "HEAD",
    ];
    const committed = new Set((await git.attempt(search, { input: found.join("\n") })).stdout.split("\n"));
    for (const secret of found) if (!committed.has(secret)) project.secrets.add(secret);
  }

  #readIfChanged(path: string): string[] {
    const file = absolutePath(this.context.project.root, path);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats || stats.size > LARGEST_FILE || this.#changeTimes.get(path) === stats.ctimeMs) return [];
    this.#changeTimes.set(path, stats.ctimeMs);
    return secretsIn(readFileSync(file, "utf8"), { guess: MOSTLY_SECRETS.test(path) });
  }
}
