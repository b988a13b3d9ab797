import { readFileSync } from "node:fs";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { LEASE_MS, RENEW_MS } from "../../../src/git/claims/claim-format.ts";
import { RefClaims } from "../../../src/git/claims/ref-claims.ts";
import { LeaseLost } from "../../../src/errors.ts";
import { LocalRefs } from "../../../src/git/local-refs.ts";
import { FileProgressStore } from "../../../src/git/progress-store.ts";
import type { Claimed } from "../../../src/model/ports/state.ts";
import { noProgress } from "../../../src/model/progress.ts";
import { Secrets } from "../../../src/text/secrets.ts";
import { manualClock, scratchRemote, withWork } from "../fixture.ts";
import { startScript } from "../../process/fixture.ts";
import { TOKEN } from "../../sandbox/fixture.ts";
import { VirtualTime } from "../../simulation/time.ts";

const KEY = "issue-1";
const secrets = new Secrets({ GH_TOKEN: TOKEN });

function backlog() {
  const site = scratchRemote();
  const clock = manualClock();
  function runner({ local = false, leak = undefined as string | undefined } = {}) {
    const { root, git, refs, run } = local ? site.connect(site.author.root) : site.clone();
    const store = new FileProgressStore(git, join(root, ".git"));
    const claims = new RefClaims({
      git,
      store,
      clock,
      secrets,
      refs: local ? new LocalRefs(git) : refs,
      findLeak: async () => leak,
    });
    /** Claims the task, saves work on it and lets go. */
    async function work(message: string) {
      const lease = await held(claims.task(KEY));
      const commit = run("commit-tree", "-m", message, "-p", "HEAD", "HEAD^{tree}");
      await store.save(KEY, withWork(commit));
      await lease.release();
      return commit;
    }
    return { root, claims, store, run, work };
  }
  return { ...site, clock, runner, claimRefs: () => site.remote("for-each-ref", "refs/ralph") };
}

async function held(claiming: Promise<Claimed>) {
  const claimed = await claiming;
  if (claimed.kind !== "held") throw new Error(`It is taken by ${claimed.by}.`);
  return claimed.lease;
}

test.each([false, true])("of runners that race, one wins, and its release leaves no ref (local: %s)", async (local) => {
  const { runner } = backlog();
  const runners = [1, 2, 3].map(() => runner({ local }).claims);
  const results = await Promise.all(runners.map((claims) => claims.task(KEY)));
  const leases = results.flatMap((result) => (result.kind === "held" ? result.lease : []));
  expect(leases).toHaveLength(1);
  await leases[0]!.release();
  expect(await runners[0]!.list()).toEqual([]);
  for (const claims of runners) await (await held(claims.task(KEY))).release();
});

test("the rights to merge into feat and feat/x are two", async () => {
  const { claims } = backlog().runner();
  await Promise.all([held(claims.target("feat")), held(claims.target("feat/x"))]);
  expect((await claims.list()).map(({ name }) => name)).toEqual(["feat", "feat/x"]);
  expect(await claims.target("feat")).toEqual({ kind: "taken", by: "this run" });
});

test("a lease that is renewed outlasts its term", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const { runner, clock, claimRefs } = backlog();
  const other = runner().claims;
  await held(runner().claims.task(KEY));
  await other.task(KEY);
  const before = claimRefs();
  clock.time += 3 * LEASE_MS;
  vi.advanceTimersByTime(RENEW_MS);
  await vi.waitUntil(() => claimRefs() !== before, 60_000);
  expect(await other.task(KEY)).toMatchObject({ kind: "taken" });
});

test("an expired lease is taken over, and its owner stops and leaves the new claim alone", async () => {
  const { runner, clock, claimRefs } = backlog();
  const other = runner().claims;
  const lease = await held(runner().claims.task(KEY));
  expect(await other.task(KEY)).toMatchObject({ kind: "taken" });
  clock.time += LEASE_MS + 1;
  await held(other.task(KEY));
  const taken = claimRefs();
  await expect(lease.confirm()).rejects.toBeInstanceOf(LeaseLost);
  await lease.release();
  expect([lease.lost.aborted, claimRefs()]).toEqual([true, taken]);
});

test.each([3_600_000, -3_600_000])("a claim stands when the wall time jumps by %i ms", async (jump) => {
  const { runner, clock } = backlog();
  const [watching, arriving] = [runner().claims, runner().claims];
  await held(runner().claims.task(KEY));
  await watching.task(KEY);
  clock.jump = jump;
  for (const claims of [watching, arriving]) expect(await claims.task(KEY)).toMatchObject({ kind: "taken" });
});

test("a runner that slept renews its claim before it writes", async () => {
  const { runner, clock, claimRefs } = backlog();
  const lease = await held(runner().claims.task(KEY));
  const before = claimRefs();
  clock.jump = LEASE_MS;
  await lease.confirm();
  expect(claimRefs()).not.toBe(before);
});

test("a later sweep releases a claim that has not changed since the first", async () => {
  const { runner, clock, claimRefs } = backlog();
  await held(runner().claims.task(KEY));
  const { claims } = runner();
  expect(await claims.sweep()).toEqual({ othersHold: true });
  clock.time += LEASE_MS + 1;
  await claims.sweep();
  expect(claimRefs()).toBe("");
});

test("the claims of a killed runner on this machine are free at once", async () => {
  const { runner, author } = backlog();
  const run = startScript(`
    const [{ Git }, { LocalRefs }, { RefClaims }] = await Promise.all(["git/git", "git/local-refs", "git/claims/ref-claims"].map(load));
    const git = new Git(${JSON.stringify(author)});
    const claims = new RefClaims({ git, refs: new LocalRefs(git), clock: { now: Date.now, wallTime: Date.now } });
    await Promise.all([claims.task("${KEY}"), claims.target("main")]);
    console.log(process.pid);
    setInterval(() => {}, 1000);`);
  const pid = await run.firstLine;
  const { claims } = runner({ local: true });
  expect(await claims.task(KEY)).toEqual({ kind: "taken", by: `process ${pid} on this machine` });
  await run.kill();
  await held(claims.task(KEY));
  await claims.sweep();
  expect(await claims.list()).toMatchObject([{ name: KEY, state: "held" }]);
});

test("a sweep leaves the claim of a task whose progress file is damaged", async () => {
  const { runner, claimRefs } = backlog();
  const { root, claims, work } = runner();
  await work("First");
  const before = claimRefs();
  writeFileSync(join(root, ".git/ralph/progress", `${KEY}.json`), "{");
  await claims.sweep();
  expect(claimRefs()).toBe(before);
});

test("progress travels with the claim, the newest wins, and what it displaces is shelved", async () => {
  const { runner, claimRefs } = backlog();
  const [one, two] = [runner(), runner()];
  const first = await one.work("First");
  const second = await two.work("Second");
  expect(two.run("log", "-1", "--format=%s", first)).toBe("First");
  const lease = await held(one.claims.task(KEY));
  expect(await one.store.load(KEY)).toEqual(withWork(second));
  expect(one.run("branch", "--contains", first)).toContain("ralph-shelved/issue-1");
  await one.store.remove(KEY);
  await lease.release();
  expect(claimRefs()).toBe("");
});

test.each(["holds a secret", "the remote refuses"])("work that %s stays here, and its attempts travel", async (why) => {
  const { runner, onPush, remote } = backlog();
  onPush('read old new ref; ! git log --format=%s "$new" | grep -x "the remote refuses"');
  const [one, two] = [runner({ leak: why === "holds a secret" ? "A token." : undefined }), runner()];
  const commit = await one.work(why);
  expect(remote("rev-list", "--all")).not.toContain(commit);
  await (await held(two.claims.task(KEY))).release();
  expect(await two.store.load(KEY)).toEqual({ ...withWork(commit), work: undefined });
  await held(one.claims.task(KEY));
  expect(await one.store.load(KEY)).toEqual(withWork(commit));
});

test("a secret in what an agent said does not travel", async () => {
  const { runner, remote } = backlog();
  const { claims, store } = runner();
  const lease = await held(claims.task(KEY));
  await store.save(KEY, { ...noProgress, plan: `Use ${TOKEN}.` });
  await lease.release();
  expect(remote("log", "--all")).toContain('"plan":"Use [redacted]."');
});

test("a remote that takes no claims is an error with a remedy", async () => {
  const { runner, onPush } = backlog();
  onPush("exit 1");
  await expect(runner().claims.task(KEY)).rejects.toMatchObject({ fix: expect.stringContaining("refs/ralph/claims/") });
});

/** A runner whose clock stands still, and the number of pushes that the remote has seen. */
function countedRunner() {
  const { author, onPush, connect } = scratchRemote();
  const log = join(author.home, "pushes");
  onPush(`echo >> ${log}`);
  const clock = new VirtualTime();
  const { git, refs } = connect(author.root, { clock });
  const claims = new RefClaims({ git, refs, clock, secrets, store: new FileProgressStore(git, author.root) });
  return { claims, refs, clock, pushes: () => readFileSync(log, "utf8").length };
}

test("a runner's claims are renewed in one push, whenever each was taken", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const { claims, refs, clock, pushes } = countedRunner();
  for (const key of ["a", "b", "c"]) {
    await held(claims.task(key));
    vi.advanceTimersByTime(RENEW_MS / 4);
  }
  await clock.until(clock.sleep(RENEW_MS), 1);
  const update = vi.spyOn(refs, "update");
  vi.advanceTimersByTime(RENEW_MS / 4);
  await vi.waitUntil(() => update.mock.calls.length === 3, 60_000);
  await clock.until(clock.sleep(RENEW_MS / 2), 4);
  const results = await Promise.all(update.mock.results.map(({ value }) => value));
  expect([results.map(({ kind }) => kind), pushes()]).toEqual([["done", "done", "done"], 4]);
});

test("a release that is in no hurry goes with the next push, or when it is asked for", async () => {
  const { claims, pushes } = countedRunner();
  (await held(claims.target("main"))).releaseSoon();
  const lease = await held(claims.task(KEY));
  expect([(await claims.list()).map(({ name }) => name), pushes()]).toEqual([[KEY], 2]);
  lease.releaseSoon();
  await expect(lease.confirm()).rejects.toBeInstanceOf(LeaseLost);
  await lease.release();
  expect([await claims.list(), pushes()]).toEqual([[], 3]);
});
