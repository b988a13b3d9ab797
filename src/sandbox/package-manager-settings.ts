/** The package managers' settings in the sandbox's homes. */
import { lstatSync } from "node:fs";
import type { Project } from "../config/project.ts";
import { readOrEmpty } from "../files.ts";
import { makeParents, replaceFile } from "./home.ts";
import { homeInside } from "./layout.ts";
import { registrySettings } from "./registries.ts";

const HEADER = "# Written by Ralph for its sandbox. Remove this line to keep your own changes.";

export function writePackageManagerSettings(project: Project, home: string): void {
  const files: [string, string[]][] = [
    ...registrySettings(homeInside(project.env)),
    // pnpm cannot link from one mount to another, and would answer that by putting its store into the worktree.
    [".config/pnpm/rc", ["store-dir=~/.cache/pnpm-store"]],
    [".config/pnpm/config.yaml", ["storeDir: ~/.cache/pnpm-store"]],
  ];
  for (const [name, lines] of files) {
    const [path, text] = [makeParents(home, name), [HEADER, ...lines, ""].join("\n")];
    const found = lstatSync(path, { throwIfNoEntry: false });
    const old = found?.isFile() && found.size > 0 && found.size < 100_000 ? readOrEmpty(path) : HEADER;
    if (old !== text && old.startsWith(HEADER)) replaceFile(path, text);
  }
}
