import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    // Generous, since these only catch a hang. Speed is measured by `npm run bench`.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    // No test mocks a module or keeps global state, so the files can share what is loaded.
    isolate: false,
  },
});
