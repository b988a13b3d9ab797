import type { Pushed } from "../model/ports.ts";
import type { Commit } from "../model/task.ts";
import { cut, type Git } from "./git.ts";
import type { Refs } from "./refs.ts";

/** Another process holds a ref's lock only for a moment, and git's own patience is a tenth of a second. */
export const PATIENT = [["core.filesRefLockTimeout", "5000"] as const, ["core.packedRefsTimeout", "5000"] as const];

/** From lines of an object id, a tab and a ref's name. */
export function parseRefs(listing: string): Map<string, Commit> {
  const lines = listing.split("\n").filter(Boolean);
  return new Map(lines.map((line) => cut(line, "\t")).map(([commit, ref]) => [ref, commit]));
}

/** The repository's own refs. Whoever moves a branch that is checked out must see to its files. */
export class LocalRefs implements Refs {
  readonly #git: Git;

  constructor(git: Git) {
    this.#git = git;
  }

  async read(ref: string): Promise<Commit | undefined> {
    return (await this.list(ref)).get(ref);
  }

  async list(prefix: string): Promise<Map<string, Commit>> {
    return parseRefs(await this.#git.run(["for-each-ref", "--format=%(objectname)%09%(refname)", prefix]));
  }

  /** There is nowhere else that a commit could be. */
  async fetch(): Promise<void> {}

  async update(ref: string, to: Commit | undefined, expected: Commit | undefined): Promise<Pushed> {
    const order = to ? `update ${ref} ${to}` : `${expected ? "delete" : "verify"} ${ref}`;
    const { exitCode, stderr } = await this.#git.attempt(["update-ref", "-m", "ralph", "--stdin"], {
      input: `${order} ${expected ?? ""}\n`,
      config: PATIENT,
    });
    if (exitCode === 0) return { kind: "done" };
    const now = await this.read(ref);
    if (now === to) return { kind: "done" };
    // The ref may have been elsewhere for a moment and be back where it was expected.
    if (now !== expected || /but expected|already exists|unable to resolve/.test(stderr)) return { kind: "moved" };
    return { kind: "refused", why: `Git could not update ${ref}: ${stderr}`, next: "Remove what is in its way." };
  }
}
