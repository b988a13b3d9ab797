import pLimit from "p-limit";
import { Outage } from "../errors.ts";
import type { Pushed } from "../model/ports.ts";
import type { Commit } from "../model/task.ts";
import type { Git } from "./git.ts";
import { lfsUploader } from "./lfs.ts";
import { parseRefs } from "./local-refs.ts";
import { lazy, Memo } from "./memo.ts";
import { push, type Update } from "./push.ts";
import type { Refs } from "./refs.ts";
import { Remote, type RemoteOptions } from "./remote.ts";

type Pending = Update & { fail(error: unknown): void };

/** It writes objects and no ref, so it cannot collide with another fetch, the user's included. */
const FETCH = ["fetch", "--progress", "--no-write-fetch-head", "--no-tags", "--no-prune", "--no-recurse-submodules"];
const TIPS = 16;

export class RemoteRefs implements Refs {
  readonly #git: Git;
  readonly #remote: Remote;
  readonly #uploadLarge: ReturnType<typeof lfsUploader>;
  readonly #readable = new Memo<true>();
  readonly #fetching = pLimit(1);
  readonly #pushing = pLimit(1);
  #pending: Pending[] = [];
  /** The latest commits fetched. No ref names them, so git would not think of offering them as common ground. */
  #tips: Commit[] = [];

  /** Without its history, a shallow clone finds no merge base and takes ancestors for strangers. */
  readonly #deepen = lazy(() =>
    this.#remote.persist(async () => {
      if ((await this.#git.run(["rev-parse", "--is-shallow-repository"])) === "false") return;
      await this.#remote.run([...FETCH, "--unshallow", "--refmap=", this.#remote.url, "HEAD"]);
    }),
  );

  constructor(git: Git, options: RemoteOptions) {
    this.#git = git;
    this.#remote = new Remote(git, options);
    this.#uploadLarge = lfsUploader(git, this.#remote);
  }

  read(ref: string): Promise<Commit | undefined> {
    return this.#remote.persist(async () => {
      const commit = (await this.#list(ref)).get(ref);
      if (commit) await this.#download([commit]);
      return commit;
    });
  }

  async list(prefix: string): Promise<Map<string, Commit>> {
    const refs = await this.#remote.persist(() => this.#list(`${prefix}*`));
    return new Map([...refs].filter(([ref]) => ref.startsWith(prefix)));
  }

  async fetch(commits: readonly Commit[]): Promise<void> {
    await this.#deepen();
    await this.#remote.persist(() => this.#download(commits));
  }

  update(ref: string, to: Commit | undefined, expected: Commit | undefined): Promise<Pushed> {
    if (to) this.#readable.set(to, true);
    return new Promise((settle, fail) => {
      this.#pending.push({ ref, to, expected, settle, fail });
      void this.#pushing(() => this.#flush());
    });
  }

  /** Pushes all that has piled up. A second update of one ref waits for its own turn. */
  async #flush(): Promise<void> {
    const batch = this.#pending.filter((update, _, all) => all.find(({ ref }) => ref === update.ref) === update);
    this.#pending = this.#pending.filter((update) => !batch.includes(update));
    if (batch.length === 0) return;
    try {
      await this.#uploadLarge(batch.flatMap(({ to }) => to ?? []));
      await push(this.#remote, batch);
    } catch (error) {
      // Those that waited behind an outage have sat it out too.
      for (const update of [...batch, ...(error instanceof Outage ? this.#pending.splice(0) : [])]) update.fail(error);
    }
  }

  async #list(pattern: string): Promise<Map<string, Commit>> {
    // Git filters a pattern itself, after the remote has sent every ref: two for each pull request ever opened.
    const narrow = pattern.startsWith("refs/heads/") ? ["--heads"] : [];
    return parseRefs(await this.#remote.run(["ls-remote", ...narrow, this.#remote.url, pattern]));
  }

  async #download(commits: readonly Commit[]): Promise<void> {
    const unknown = (): Commit[] => [...new Set(commits)].filter((commit) => !this.#readable.peek(commit));
    if (unknown().length === 0) return;
    await this.#fetching(async () => {
      const wanted = unknown();
      if (wanted.length === 0) return;
      // A commit can be there without its files, while another process fetches it or after one was killed.
      const whole = await this.#git.attempt(["rev-list", "--quiet", "--objects", ...wanted, "--not", "--all"]);
      if (whole.exitCode !== 0) {
        // Forgotten if the fetch fails, in case one of them has been pruned.
        const tips = this.#tips.splice(0);
        const offers = ["refs/*", ...tips].map((tip) => `--negotiation-tip=${tip}`);
        await this.#remote.run([...FETCH, ...offers, this.#remote.url, ...wanted]);
        this.#tips = [...wanted, ...tips].slice(0, TIPS);
      }
      for (const commit of wanted) this.#readable.set(commit, true);
    });
  }
}
