import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/agents/real/*.real.ts"],
    globalSetup: ["test/agents/real/install.ts", "test/support/build.ts"],
    testTimeout: 240_000,
    hookTimeout: 120_000,
    // More than the cores, since some tests only wait for a CLI that hangs.
    maxWorkers: 3,
  },
});
