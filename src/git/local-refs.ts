import type { Pushed } from "../model/ports/source.ts";
import type { Commit } from "../model/task.ts";
import { cut, type Git } from "./git.ts";
import type { Refs } from "./refs.ts";
import { updateRefs } from "./update-refs.ts";

/** Parses lines of an object id, a tab and a ref's name. */
export function parseRefs(listing: string): Map<string, Commit> {
  const lines = listing.split("\n").filter(Boolean);
  return new Map(lines.map((line) => cut(line, "\t")).map(([commit, ref]) => [ref, commit]));
}

/** The repository's own refs. A caller that moves a checked-out branch must update the checkout's files itself. */
export class LocalRefs implements Refs {
  constructor(private readonly git: Git) {}

  async read(ref: string): Promise<Commit | undefined> {
    return (await this.list(ref)).get(ref);
  }

  async list(prefix: string): Promise<Map<string, Commit>> {
    return parseRefs(await this.git.run(["for-each-ref", "--format=%(objectname)%09%(refname)", prefix]));
  }

  /** Every commit is local already. */
  async fetch(): Promise<void> {}

  async update(ref: string, to: Commit | undefined, expected: Commit | undefined): Promise<Pushed> {
    const command = to ? `update ${ref} ${to}` : `${expected ? "delete" : "verify"} ${ref}`;
    const { exitCode, stderr } = await updateRefs(this.git, "ralph", [`${command} ${expected ?? ""}`]);
    if (exitCode === 0) return { kind: "done" };
    const now = await this.read(ref);
    if (now === to) return { kind: "done" };
    // Git's message counts too, since the ref may have moved away and back again.
    if (now !== expected || /but expected|already exists|unable to resolve/.test(stderr)) return { kind: "moved" };
    return {
      kind: "refused",
      why: `Git could not update ${ref}: ${stderr}`,
      next: "Remove the lock file or the conflicting ref that git names.",
    };
  }
}
