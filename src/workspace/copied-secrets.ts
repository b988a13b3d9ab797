/** The secrets in the user's copied files. An agent can read them, so the leak check and redaction must know them. */
import { readFileSync, statSync } from "node:fs";
import { secretsIn } from "../text/find-secrets.ts";
import type { WorkspaceContext } from "./context.ts";
import { absolutePath } from "./safe-paths.ts";

/** Larger files and installed packages hold data or code, in which a search for secrets finds only false ones. */
const LARGEST_FILE = 100_000;
const PACKAGE = /(^|\/)(node_modules|vendor|site-packages)\//;
const MOSTLY_SECRETS = /(^|[/.])(env|envrc|vars|secrets?|credentials|key)(\.[^/]*)?$/i;

export class CopiedSecrets {
  /** The change time that each file had when it was last read. */
  readonly #changeTimes = new Map<string, number>();

  constructor(private readonly context: WorkspaceContext) {}

  /** Reads the files that have changed since the last call, and adds their secrets to `project.secrets`. */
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
