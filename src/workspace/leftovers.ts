import { foldersOf } from "./disk.ts";

/** Where package managers install. Up to the outermost such folder. */
const DEPENDENCIES = /^(.*?\/)??(node_modules|\.?venv|vendor)(?=\/)/;
/** What tools write there as they run, and can do without. */
const CACHE = /(^|\/)(\.cache|\.tmp|\.vite[\w-]*|__pycache__)\//;

/** The folder of installed packages that the path is in, if any. */
export const dependencyFolder = (path: string): string | undefined => DEPENDENCIES.exec(path)?.[0];

/** Knows which of a worktree's untracked files the project's own commands made. All others are strays. */
export class Leftovers {
  #makers = new Map<string, "setup" | "gate">();

  /** Takes in what is there after a command. */
  learn(present: readonly string[], maker: "setup" | "gate"): void {
    const before = this.#makers;
    this.#makers = new Map(present.map((path) => [path, before.get(path) ?? maker]));
  }

  has(path: string): boolean {
    return this.#makers.has(path);
  }

  madeBySetup(path: string): boolean {
    return this.#makers.get(path) === "setup";
  }

  /** What must go before the next gate, and whether what `setup` made has been tampered with. */
  sort(present: readonly string[], copies: readonly string[]): { strays: string[]; spoiled: boolean } {
    const wanted = new Set(copies.flatMap((path) => [path, ...foldersOf(path).map((folder) => `${folder}/`)]));
    const strays = present.filter((path) => !this.has(path) && !wanted.has(path));
    const doomed = new Set(strays);
    const staying = new Set(
      present.filter((path) => !doomed.has(path) && !foldersOf(path).some((folder) => doomed.has(`${folder}/`))),
    );
    const lost = [...this.#makers.keys()].filter((path) => !staying.has(path));
    const signs = [
      ...lost.filter((path) => this.madeBySetup(path)),
      ...strays.filter((path) => this.madeBySetup(`${dependencyFolder(path)}/`)),
    ];
    for (const path of lost) this.#makers.delete(path);
    return { strays, spoiled: signs.some((path) => !CACHE.test(path)) };
  }
}
