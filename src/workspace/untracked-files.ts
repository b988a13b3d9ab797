import { parentFolders, lstatIn } from "./safe-paths.ts";

/** Where package managers install. Up to the outermost such folder. */
const DEPENDENCIES = /^(.*?\/)??(node_modules|\.?venv|vendor)(?=\/)/;

/** Whether it is what tools write as they run, and can do without. */
export const isCache = (path: string): boolean => /(^|\/)(\.cache|\.tmp|\.vite[\w-]*|__pycache__)\//.test(path);

/** The folder of installed packages that the path is in, if any. */
export const dependencyFolder = (path: string): string | undefined => DEPENDENCIES.exec(path)?.[0];

/**
 * Knows which of a worktree's untracked files are as the project's own commands left them. All others are strays: a
 * gate that passed thanks to one would fail everywhere else.
 */
export class UntrackedFiles {
  #makers = new Map<string, "setup" | "gate">();
  #learnedAt = 0;

  constructor(private readonly root: string) {}

  /** Takes in what is there after a command. */
  learn(present: readonly string[], maker: "setup" | "gate"): void {
    const before = this.#makers;
    this.#makers = new Map(present.map((path) => [path, before.get(path) ?? maker]));
    this.#learnedAt = Date.now();
  }

  has(path: string): boolean {
    return this.#makers.has(path);
  }

  /** What must go before the next gate, and whether what `setup` made has been tampered with. */
  review(present: readonly string[], copies: readonly string[]): { unwanted: string[]; setupAltered: boolean } {
    const wanted = new Set(copies.flatMap((path) => [path, ...parentFolders(path).map((folder) => `${folder}/`)]));
    const strays = present.filter((path) => !wanted.has(path) && (!this.has(path) || this.#isEdited(path)));
    const signs = [
      ...this.#missing(present, strays).filter((path) => this.#madeBySetup(path)),
      ...strays.filter((path) => this.#packagesAround(path)),
    ].filter((path) => !isCache(path));
    // Few package managers notice that a file of an installed package has gone, so they get to start afresh.
    const doomed = [...new Set([...signs.flatMap((path) => this.#packagesAround(path) ?? []), ...strays])];
    for (const path of this.#missing(present, doomed)) this.#makers.delete(path);
    return { unwanted: doomed, setupAltered: signs.length > 0 };
  }

  #madeBySetup(path: string): boolean {
    return this.#makers.get(path) === "setup";
  }

  #packagesAround(path: string): string | undefined {
    const folder = `${dependencyFolder(path)}/`;
    return this.#madeBySetup(folder) ? folder : undefined;
  }

  /** Both dates: an archive may set the one to the future, and a new hard link elsewhere moves the other. */
  #isEdited(path: string): boolean {
    const found = path.endsWith("/") ? undefined : lstatIn(this.root, path);
    return found !== undefined && Math.floor(Math.min(found.mtimeMs, found.ctimeMs)) > this.#learnedAt;
  }

  /** The known paths that are not there, or will not be once these are removed. */
  #missing(present: readonly string[], removed: readonly string[]): string[] {
    const doomed = new Set(removed);
    const goes = (path: string): boolean =>
      doomed.has(path) || parentFolders(path).some((folder) => doomed.has(`${folder}/`));
    const staying = new Set(doomed.size > 0 ? present.filter((path) => !goes(path)) : present);
    return [...this.#makers.keys()].filter((path) => !staying.has(path));
  }
}
