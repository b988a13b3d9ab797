import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { stringify } from "smol-toml";
import { Run } from "./run.ts";

/** The keys of ralph.toml. Undefined takes one out. */
export type Settings = Record<string, unknown>;

/** Someone with a home of their own and a checkout in it. Their environment holds only what `env` says. */
export class User {
  readonly root: string;
  readonly env: NodeJS.ProcessEnv;
  readonly runs: Run[] = [];
  #settings: Settings = {};

  constructor(readonly home: string) {
    this.root = join(home, "app");
    this.env = { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8", GIT_CONFIG_NOSYSTEM: "1" };
    mkdirSync(this.root);
    this.write({ "../.gitconfig": "[user]\nname = Test User\nemail = user@example.com\n" });
  }

  /** Starts the command: `await user.ralph("run").exits(0)`. */
  ralph(...args: string[]) {
    const run = new Run(args, { cwd: this.root, env: this.env });
    this.runs.push(run);
    return run;
  }

  /** It blocks the process that serves the GitHub stand-in, so it cannot fetch or push. */
  git(...args: string[]) {
    return execFileSync("git", args, { cwd: this.root, env: this.env, stdio: "pipe", encoding: "utf8" }).trim();
  }

  read(path: string) {
    const file = resolve(this.root, path);
    return existsSync(file) ? readFileSync(file, "utf8") : undefined;
  }

  /** A file that starts with `#!` is executable. */
  write(files: Record<string, string>) {
    for (const [path, text] of Object.entries(files)) {
      const file = resolve(this.root, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    }
  }

  commit(files: Record<string, string>, message = "Change files") {
    this.write(files);
    this.git("add", "--all");
    this.git("commit", "--allow-empty", "--message", message);
    return this.git("rev-parse", "HEAD");
  }

  /** Adds to their ralph.toml, which git ignores. */
  configure(settings: Settings) {
    Object.assign(this.#settings, settings);
    this.write({ "ralph.toml": stringify(this.#settings), ".git/info/exclude": "/ralph.toml\n" });
  }
}
