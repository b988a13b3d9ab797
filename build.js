/** Bundles the command into `dist`. Node takes three times as long to load the same code as 1,500 separate files. */
import { rmSync } from "node:fs";
import { build } from "esbuild";

const common = { bundle: true, format: "esm", outbase: "src", outdir: "dist", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });
await Promise.all([
  build({
    ...common,
    // With files of their own, tests can speed up the clock, and the benchmark can turn off the throttle.
    entryPoints: ["src/main.ts", "src/clock.ts", "src/providers/github/client/write-throttle.ts"],
    platform: "node",
    target: "node20",
    // A command loads only the code that it uses.
    splitting: true,
    // This package finds its helper programs by its own path.
    external: ["@anthropic-ai/sandbox-runtime"],
    // The main file of jsonc-parser hides its imports from a bundler.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    // Bundled CommonJS packages expect these two names.
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    define: { __filename: "import.meta.filename" },
  }),
  build({ ...common, entryPoints: ["src/ui/browser/main.ts"], target: "es2022" }),
]);
