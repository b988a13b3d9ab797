/** The package managers' settings in the sandbox's homes. */
import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import { systemFile } from "../process/table.ts";
import { holdsLogin } from "./environment.ts";
import { clearWay, ownHome, replaceFile } from "./home.ts";
import { homeInside } from "./layout.ts";

const HEADER = "# Written by Ralph for its sandbox. Remove this line to keep your own changes.";

/** The lines of the user's files that say where packages come from. Nothing else in them is copied. */
const MIRRORED = {
  ".npmrc": /^(registry|@[\w.-]+:registry|cafile|strict-ssl|ignore-scripts)\s*=/,
  ".config/pip/pip.conf": /^(\[(global|install)\]|(index-url|extra-index-url|trusted-host|cert)\s*[=:]\s*\S)/,
};

/** The user's choice of registries, without logins. */
function mirrored(home: string): [name: string, lines: string[]][] {
  return Object.entries(MIRRORED).map(([name, wanted]) => {
    const lines = systemFile(join(home, name)).split("\n");
    return [name, lines.map((line) => line.trim()).filter((line) => wanted.test(line) && !holdsLogin(line))];
  });
}

/** The certificate files that those settings name, which have to be readable inside. */
export const mirroredCertificates = (env: NodeJS.ProcessEnv): string[] =>
  mirrored(homeInside(env)).flatMap(([, lines]) =>
    lines.flatMap((line) => /^(?:cafile|cert)\s*[=:]\s*"?([^"]+)/.exec(line)?.[1] ?? []),
  );

export function writeSettings(project: Project): void {
  const files: [string, string[]][] = [
    ...mirrored(homeInside(project.env)),
    // pnpm cannot link from one mount to another, and would answer that by putting its store into the worktree.
    [".config/pnpm/rc", ["store-dir=~/.cache/pnpm-store"]],
    [".config/pnpm/config.yaml", ["storeDir: ~/.cache/pnpm-store"]],
  ];
  for (const home of [ownHome(project, "agent"), ownHome(project, "gate")]) {
    for (const [name, lines] of files) {
      const [path, text] = [clearWay(home, name), [HEADER, ...lines, ""].join("\n")];
      const found = lstatSync(path, { throwIfNoEntry: false });
      const old = found?.isFile() && found.size > 0 && found.size < 100_000 ? systemFile(path) : HEADER;
      if (old !== text && old.startsWith(HEADER)) replaceFile(path, text);
    }
  }
}
