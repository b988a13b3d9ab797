import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/live/*.check.ts"], globalSetup: "test/support/build.ts", testTimeout: 900_000 },
});
