import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";

const PINNED = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@github/copilot": "1.0.102",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.4",
  "opencode-ai": "1.19.5",
};

/** The CLIs take 1.5 GB, so they are no dependency of the project. */
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "ralph-test-agents");
export const installedBin = join(cache, "node_modules/.bin");

export default async function install() {
  // The first two put their native program in place from an install script.
  const allowScripts = {
    "@anthropic-ai/claude-code": true,
    "opencode-ai": true,
    "@github/keytar": false,
    "node-pty": false,
  };
  mkdirSync(cache, { recursive: true });
  writeFileSync(join(cache, "package.json"), JSON.stringify({ private: true, dependencies: PINNED, allowScripts }));
  await execa("npm", ["install", "--prefix", cache, "--prefer-offline", "--no-audit", "--no-fund"], {
    cwd: cache,
    stdio: "inherit",
  });
}
