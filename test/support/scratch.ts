import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder that is removed when the test ends. */
export function scratch() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "ralph-test-")));
  onTestFinished(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }));
  return path;
}

export function writeFiles(root: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

/** A user with a new home and a checkout whose first commit holds `files`. */
export function scratchCheckout(files: Record<string, string> = { "README.md": "# App\n" }) {
  const home = scratch();
  const root = join(home, "app");
  const env: Record<string, string> = { PATH: process.env.PATH!, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]) => execFileSync("git", args, { cwd: root, env, stdio: "pipe" }).toString().trim();
  const commit = (changes: Record<string, string>, message = "Change files") => {
    writeFiles(root, changes);
    git("add", "--all");
    git("commit", "--allow-empty", "--message", message);
    return git("rev-parse", "HEAD");
  };
  writeFiles(home, { ".gitconfig": "[user]\nname = Test User\nemail = user@example.com\n" });
  mkdirSync(root);
  git("init", "--initial-branch=main");
  commit(files, "Start");
  return { home, root, env, git, commit };
}
