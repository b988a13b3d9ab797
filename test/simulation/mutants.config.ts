/** Runs the simulation once for each mutant, with its guard broken as the source is loaded. */
import { defineConfig } from "vitest/config";
import { MUTANTS } from "./mutants.ts";

const projects = MUTANTS.map(({ guard, file, from, to, violation }) => ({
  test: { name: guard, include: ["test/simulation/mutants.check.ts"], provide: { violation }, testTimeout: 300_000 },
  plugins: [
    {
      name: "break-a-guard",
      enforce: "pre" as const,
      transform(source: string, id: string) {
        if (!id.endsWith(file)) return undefined;
        if (!source.includes(from)) throw new Error(`${file} no longer holds "${from}": update mutants.ts.`);
        return source.replace(from, to);
      },
    },
  ],
}));

export default defineConfig({ test: { projects } });
