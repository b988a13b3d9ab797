import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

/** What a test file mentions if it starts the built command, loads a built module or renders the page's script. */
const USES_BUILD = /support\/world(\/run)?\.ts|startScript|\.\/dist\/|ui\/page\/renderer|\.\/reader\.ts/;

const files = readdirSync("test", { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".test.ts"))
  .map((path) => `test/${path}`);
const built = files.filter((file) => USES_BUILD.test(readFileSync(file, "utf8")));
/** These need no build, but play many histories or make real repositories, worktrees and sandboxes. */
const slow = [
  "test/{simulation,workspace,sandbox,git,providers/github,commands/init,commands/clean}/*.test.ts",
  "test/sandbox/network/closed-network.test.ts",
];
/** Whole runs beyond the core loop on GitHub. They are over half of all the time, so `npm run test:long` has them. */
const LONG =
  /^test\/(providers\/local\/|planning\/|commands\/(doctor|init)\/|git\/|ui\/page|flows\/(?!backlog|merging|recovery|review|trust))/;
const long = built.filter((file) => LONG.test(file));
const globalSetup = "test/support/build.ts";

export default defineConfig({
  test: {
    // Generous, since these only catch a hang. Speed is measured by `npm run bench`.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    // No test mocks a module or keeps global state, so the files can share what is loaded.
    isolate: false,
    // Optimising the HTTP parser's WebAssembly costs each worker more than it saves.
    execArgv: ["--no-wasm-dynamic-tiering", "--no-wasm-tier-up"],
    experimental: { fsModuleCache: true },
    projects: [
      { extends: true, test: { name: "quick", include: ["test/**/*.test.ts"], exclude: [...built, ...slow] } },
      { extends: true, test: { name: "slow", include: slow, exclude: built } },
      { extends: true, test: { name: "built", include: built, exclude: long, globalSetup } },
      { extends: true, test: { name: "long", include: long, globalSetup } },
    ],
  },
});
