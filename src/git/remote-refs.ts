import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { Outage } from "../errors.ts";
import type { Pushed } from "../model/ports/source.ts";
import type { Commit } from "../model/task.ts";
import type { Git } from "./git.ts";
import { lfsUploader } from "./lfs.ts";
import { parseRefs } from "./local-refs.ts";
import { lazy } from "../cache.ts";
import { push, type RefUpdate } from "./push.ts";
import type { Refs } from "./refs.ts";
import { Remote, type RemoteOptions } from "./remote.ts";
import { WaitingUpdates } from "./waiting-updates.ts";

type Pending = RefUpdate & { fail(error: unknown): void };

/** This fetch writes objects and no ref, so it cannot collide with another fetch, such as the user's. */
const FETCH = ["fetch", "--progress", "--no-write-fetch-head", "--no-tags", "--no-prune", "--no-recurse-submodules"];
const TIPS = 16;
/** In a partial clone, git would otherwise fetch a missing commit by itself, and all of its history with it. */
const CHECK_OBJECTS = ["rev-list", "--quiet", "--objects", "--missing=allow-promisor"];

export class RemoteRefs implements Refs {
  readonly #remote: Remote;
  readonly #uploadLfsFiles: ReturnType<typeof lfsUploader>;
  readonly #present = new LRUCache<Commit, true>({ max: 1000 });
  readonly #fetching = pLimit(1);
  readonly #pushing = pLimit(1);
  readonly #waiting: WaitingUpdates;
  #pending: Pending[] = [];
  /** The latest commits fetched. No ref names them, so git must be told that the remote need not send them again. */
  #tips: Commit[] = [];

  /** A shallow clone needs its full history, or git would find no merge bases. */
  readonly #unshallow = lazy(() =>
    this.#remote.retry(async () => {
      if ((await this.git.run(["rev-parse", "--is-shallow-repository"])) === "false") return;
      await this.#remote.run([...FETCH, "--unshallow", "--refmap=", this.#remote.url, "HEAD"]);
    }),
  );

  constructor(
    private readonly git: Git,
    options: RemoteOptions,
  ) {
    this.#remote = new Remote(git, options);
    this.#waiting = new WaitingUpdates(options.clock);
    this.#uploadLfsFiles = lfsUploader(git, this.#remote);
  }

  read(ref: string): Promise<Commit | undefined> {
    return this.#remote.retry(async () => {
      const commit = (await this.#list(ref)).get(ref);
      if (commit) await this.#download([commit]);
      return commit;
    });
  }

  async list(prefix: string): Promise<Map<string, Commit>> {
    const refs = await this.#remote.retry(() => this.#list(`${prefix}*`));
    return new Map([...refs].filter(([ref]) => ref.startsWith(prefix)));
  }

  async fetch(commits: readonly Commit[]): Promise<void> {
    await this.#unshallow();
    await this.#remote.retry(() => this.#download(commits));
  }

  async update(
    ref: string,
    to: Commit | undefined,
    expected: Commit | undefined,
    hurry?: AbortSignal,
  ): Promise<Pushed> {
    if (to) this.#present.set(to, true);
    if (hurry) await this.#waiting.wait(hurry);
    return new Promise((settle, fail) => {
      this.#pending.push({ ref, to, expected, settle, fail });
      void this.#pushing(() => this.#flush());
    });
  }

  /** Sends all pending updates in one push. A second update of the same ref waits for the next push. */
  async #flush(): Promise<void> {
    if (this.#pending.length === 0) return;
    await this.#waiting.join();
    const batch = this.#pending.filter((update, _, all) => all.find(({ ref }) => ref === update.ref) === update);
    this.#pending = this.#pending.filter((update) => !batch.includes(update));
    if (batch.length === 0) return;
    try {
      await this.#uploadLfsFiles(batch.flatMap(({ to }) => to ?? []));
      await push(this.#remote, batch);
    } catch (error) {
      // Updates that were queued during an outage have waited just as long, so they fail too.
      for (const update of [...batch, ...(error instanceof Outage ? this.#pending.splice(0) : [])]) update.fail(error);
    }
  }

  async #list(pattern: string): Promise<Map<string, Commit>> {
    // Without `--heads`, the remote sends every ref, including two for each pull request that was ever opened.
    const narrow = pattern.startsWith("refs/heads/") ? ["--heads"] : [];
    return parseRefs(await this.#remote.run(["ls-remote", ...narrow, this.#remote.url, pattern]));
  }

  async #download(commits: readonly Commit[]): Promise<void> {
    const unknown = (): Commit[] => [...new Set(commits)].filter((commit) => !this.#present.has(commit));
    if (unknown().length === 0) return;
    await this.#fetching(async () => {
      const wanted = unknown();
      if (wanted.length === 0) return;
      // A commit can be there without its files, while another process fetches it or after one was killed.
      const whole = await this.git.attempt([...CHECK_OBJECTS, ...wanted, "--not", "--all"]);
      if (whole.exitCode !== 0) {
        // The tips are forgotten if the fetch fails, since a pruned tip may be the cause.
        const tips = this.#tips.splice(0);
        const offers = ["refs/*", ...tips].map((tip) => `--negotiation-tip=${tip}`);
        await this.#remote.run([...FETCH, ...offers, this.#remote.url, ...wanted]);
        this.#tips = [...wanted, ...tips].slice(0, TIPS);
      }
      for (const commit of wanted) this.#present.set(commit, true);
    });
  }
}
