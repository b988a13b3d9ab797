import { describe, expect, test } from "vitest";
import { findCycles } from "../../src/engine/route/dependency-cycles.ts";
import { routeTask } from "../../src/engine/route/task.ts";
import type { Step } from "../../src/engine/route/step.ts";
import type { Work } from "../../src/model/progress.ts";
import type { Dependency, Note } from "../../src/model/task.ts";
import {
  check,
  evidence,
  type Facts,
  MINUTE,
  policy,
  request,
  response,
  situation,
  task,
  verdict,
  work,
} from "./situation.ts";

const step = (facts: Facts) => routeTask(situation(facts), { ...policy, ...facts.policy });
const table = (title: string, rows: [string, Facts, Step["kind"]][]) =>
  describe(title, () => test.each(rows)("%s", (_name, facts, kind) => expect(step(facts).kind).toBe(kind)));

const needs = (state: Dependency["state"]) => [{ key: "issue-2", name: "#2", state }];
const blocked = { kind: "blocked", why: "It is labelled blocked.", next: "Remove the label." } as const;
const escalated = { ...blocked, kind: "person" } as const;
const gone = { ...task.branch, head: undefined };
const notes = (...list: Note[]): Facts => ({ change: { notes: list } });
const failed = { checks: [check("failed")] };
const uncertain = { checks: [], uncertainChecks: ["Deploy"] };
const rerun = { rerun: { head: "head", replaced: [], at: 0 } };
const edited = (minute: number) => ({ edited: { head: "head", replaced: ["ci-1"], at: minute * MINUTE } });
const rounds = (length: number, changed: boolean) =>
  Array.from({ length }, (_, n) => [verdict(false, { id: `no-${n}` }), response([`no-${n}`], { changed })]).flat();

const nit = (id: string, commit = "head") => verdict(false, { id, commit, bot: true, revision: undefined });
/** Copilot's reviews of earlier commits, each with its fix. */
const botRounds = (count: number) =>
  Array.from({ length: count }, (_, n) => [nit(`nit-${n}`, "old"), response([`nit-${n}`], { bot: true })]).flat();

table("a task that has ended", [
  ["merged and still open", { change: { state: "merged" } }, "finish"],
  ["closed, with its branch still there", { change: { state: "merged" }, task: { closed: true } }, "finish"],
  ["closed and tidy", { change: { state: "merged" }, task: { closed: true, branch: gone } }, "done"],
  [
    "tidy, but the tree that landed is yet to be compared",
    { change: { state: "merged" }, task: { closed: true, branch: gone }, progress: { landing: "tree" } },
    "finish",
  ],
  [
    "a branch that someone added to is left alone",
    { change: { state: "merged", head: "old" }, task: { closed: true } },
    "done",
  ],
  ["closed by a person with the change still open", { task: { closed: true } }, "done"],
]);

table("a change to the agents' instructions", [
  ["is not sent to Copilot", { editsInstructions: true, botAvailable: true, change: { notes: [] } }, "review"],
  ["with Copilot's approval", { editsInstructions: true, change: { notes: [verdict(true, { bot: true })] } }, "review"],
  ["with the reviewer's approval", { editsInstructions: true }, "land"],
]);

table("holds", [
  ["a stranger's issue", { task: { hold: { kind: "ignored", why: "" } } }, "ignored"],
  [
    "blocked for dependencies that are met",
    { task: { hold: blocked, dependencies: needs("met"), change: undefined } },
    "unblock",
  ],
  ["blocked after its work began", { task: { hold: blocked, dependencies: needs("met") } }, "person"],
  ["an escalation that is answered", { task: { hold: { kind: "answered", why: "" } } }, "unblock"],
  ["blocked for no named reason", { task: { hold: blocked } }, "person"],
  ["escalated, whatever its dependencies", { task: { hold: escalated, dependencies: needs("met") } }, "person"],
  ["an open dependency", { task: { dependencies: needs("open") } }, "blocked"],
  ["a dependency merged elsewhere", { task: { dependencies: needs("elsewhere") } }, "person"],
  ["a dependency that was dropped", { task: { dependencies: needs("dropped") } }, "person"],
  ["a cycle", { task: { dependencies: needs("open") }, cycle: ["#1", "#2"] }, "person"],
  [
    "an escalation that a crash cut off",
    { task: { hold: escalated }, progress: { escalation: { id: "e", why: "", details: "" } } },
    "escalate",
  ],
  ["resumed by a person", { change: { flagged: true } }, "unblock"],
  ["a change that a person closed", { change: { state: "closed" } }, "escalate"],
  [
    "that change, once unblocked",
    { change: { state: "closed", notes: [{ kind: "escalation", id: "closed-7", text: "" }] } },
    "implement",
  ],
]);

table("a task with no change", [
  ["not started", { change: null }, "implement"],
  ["unfinished work", { change: null, progress: { work: { ...work, finished: false } } }, "implement"],
  ["finished work", { change: null, progress: { work } }, "publish"],
  ["finished on the last attempt", { change: null, progress: { work, attempts: { implement: 3 } } }, "publish"],
  ["out of attempts", { change: null, progress: { attempts: { implement: 3 } } }, "escalate"],
  ["asks to continue for ever", { change: null, progress: { rounds: 10 } }, "escalate"],
  ["a prompt may", { change: null, progress: { rounds: 10 }, policy: { promise: "COMPLETE" } }, "implement"],
  ["a planned round", { change: null, policy: { plannedRounds: 2 } }, "plan"],
  ["which has its plan", { change: null, policy: { plannedRounds: 2 }, progress: { plan: "" } }, "implement"],
]);

const behind = (hadConflict: boolean, facts: Facts = {}): Facts => ({
  conflicts: true,
  ahead: { key: "issue-2", name: "#2", hadConflict },
  ...facts,
});

table("a conflict is resolved when its change is next to land", [
  ["no other change to those files is under way", { conflicts: true }, "merge"],
  ["another merges cleanly", behind(false), "blocked"],
  ["another is being resolved", behind(true), "blocked"],
  ["its findings wait with it", behind(true, notes(verdict(false))), "blocked"],
  ["clean changes have gone first for long enough", behind(false, { waitedMs: policy.checksTimeout }), "merge"],
  ["a long row of resolutions", behind(true, { waitedMs: policy.checksTimeout }), "blocked"],
  ["its own call has begun", behind(true, { progress: { attempts: { merge: 1 } } }), "merge"],
  [
    "its own is half done",
    behind(true, { progress: { work: { ...work, mode: "merge", onto: "head", finished: false } } }),
    "merge",
  ],
  ["its attempts are spent", behind(true, { progress: { attempts: { merge: 3 } } }), "escalate"],
]);

table("repairs", [
  ["a conflict comes before findings", { conflicts: true, ...notes(verdict(false)) }, "merge"],
  ["a conflict that will not resolve", { conflicts: true, progress: { attempts: { merge: 3 } } }, "escalate"],
  ["checks that fail for the first time", { change: failed }, "rerun"],
  ["checks that fail again", { change: failed, progress: rerun }, "fix"],
  [
    "a failed run that is being replaced",
    { change: failed, progress: { rerun: { head: "head", replaced: ["ci-1"], at: 99 * MINUTE } } },
    "wait",
  ],
  ["a failed run that a new title replaces", { change: failed, progress: edited(99) }, "wait"],
  ["a passed run that a new title replaces", { change: { checks: [check("passed")] }, progress: edited(99) }, "wait"],
  ["a failed run that a new title did not start again", { change: failed, progress: edited(0) }, "rerun"],
  ["a failure while others still run", { change: { checks: [check("failed"), check("pending", "e2e")] } }, "wait"],
  ["CI that cannot run", { change: { checks: [check("cannot-run")] } }, "halt"],
  ["a gate that fails on the tree that would land", { progress: { failedGate: { head: "head", output: "" } } }, "fix"],
  ["which an earlier head did", { progress: { failedGate: { head: "old", output: "" } } }, "land"],
  ["a review's findings", notes(verdict(false)), "fix"],
  ["Copilot's findings", notes(verdict(false, { bot: true })), "fix-bot"],
  ["the shell script's findings", notes(verdict(false, { commit: undefined })), "fix"],
  ["a maintainer's request after the approval", notes(verdict(true), request), "fix"],
  ["a request made during a fix", notes(verdict(false), request, response(["no"])), "fix"],
  ["a remark is no finding", notes(verdict(true), { ...request, kind: "remark" } as Note), "land"],
  ["the last fix round", notes(...rounds(2, true), verdict(false)), "fix"],
  ["out of fix rounds", notes(...rounds(3, true), verdict(false)), "escalate"],
  ["two rounds without progress", notes(...rounds(2, false), verdict(false)), "escalate"],
  [
    "a fresh budget after an escalation",
    notes(...rounds(3, true), verdict(false), { kind: "escalation", id: "e", text: "" }),
    "fix",
  ],
  [
    "failed checks cannot be disputed away",
    { change: { ...failed, notes: [response([], { changed: false }), verdict(true)] }, progress: rerun },
    "fix",
  ],
]);

table("review", [
  ["no verdict", notes(), "review"],
  ["a verdict on another commit", notes(verdict(true, { commit: "old" })), "review"],
  ["the shell script's approval", notes(verdict(true, { commit: undefined })), "review"],
  ["a dispute since the verdict", notes(verdict(false), response(["no"], { changed: false })), "review"],
  ["out of attempts", { ...notes(), progress: { attempts: { review: 3 } } }, "escalate"],
  ["a verdict that is not posted yet", { ...notes(), progress: { unsent: verdict(true) as never } }, "post"],
  ["none is wanted", { ...notes(), policy: { review: "none" } }, "land"],
  ["Copilot is asked first", { ...notes(), botAvailable: true }, "ask-bot"],
  ["unless it is not wanted", { ...notes(), botAvailable: true, policy: { review: "comments" } }, "review"],
  [
    "nor does its approval count then",
    { ...notes(verdict(true, { bot: true })), policy: { review: "comments" } },
    "review",
  ],
  ["it is waited for", { ...notes(), progress: { botAsked: { head: "head", at: 95 * MINUTE } } }, "wait"],
  ["for ten minutes", { ...notes(), progress: { botAsked: { head: "head", at: 90 * MINUTE } } }, "review"],
  [
    "a request that a clock ahead has dated is waited for no longer",
    { ...notes(), waitedMs: 10 * MINUTE, progress: { botAsked: { head: "head", at: 160 * MINUTE } } },
    "review",
  ],
  ["it gets a second round", { ...notes(...botRounds(1)), botAvailable: true }, "ask-bot"],
  ["whose findings are fixed", notes(...botRounds(1), nit("second")), "fix-bot"],
  ["and no third", { ...notes(...botRounds(2)), botAvailable: true }, "review"],
  [
    "nor after two requests that went unanswered",
    { ...notes(), botAvailable: true, progress: { botAsked: { head: "old", at: 0, times: 2 } } },
    "review",
  ],
  ["a third that comes by itself is for the reviewer", notes(...botRounds(2), verdict(true), nit("third")), "review"],
  ["who may overrule it", notes(...botRounds(2), nit("third"), verdict(true)), "land"],
  ["and whom it cannot replace", notes(...botRounds(2), verdict(true, { bot: true })), "review"],
  [
    "its unclear review",
    { ...notes({ kind: "undecided", id: "u", text: "", commit: "head" }), botAvailable: true },
    "review",
  ],
]);

table("an approved change", [
  ["lands", {}, "land"],
  ["a draft", { change: { draft: true } }, "ready"],
  ["behind, where that is allowed", { behind: true }, "land"],
  ["behind, where it is not", { behind: true, change: { mergeability: "behind" } }, "update"],
  ["pending checks", { change: { checks: [check("pending")] } }, "wait"],
  ["that never end", { change: { checks: [check("pending")] }, waitedMs: 60 * MINUTE }, "person"],
  ["checks that may start", { change: uncertain }, "wait"],
  ["and do not, which people are told", { change: uncertain, waitedMs: 3 * MINUTE }, "post"],
  [
    "once",
    { change: { ...uncertain, notes: [verdict(true), { kind: "notice", id: "no-checks-head", text: "" }] } },
    "land",
  ],
  ["no sign of CI", { change: { checks: [] }, waitedMs: 0 }, "land"],
  ["a first check that passed at once", { waitedMs: 1000 }, "wait"],
  ["unknown mergeability", { change: { mergeability: "unknown" } }, "wait"],
  ["a target that moves during every gate", { targetTooBusy: true }, "person"],
  ["thrown out of it three times", { progress: { attempts: { land: 3 } } }, "escalate"],
  ["a push that GitHub has not noticed", { task: { branch: { ...task.branch, head: "new" } } }, "wait"],
  [
    "an approval that is owed",
    { change: { objection: { why: "It needs an approval.", next: "Approve it." } } },
    "person",
  ],
  [
    "a maintainer whom the agent disputes",
    notes(request, response(["ask"], { changed: false }), verdict(true)),
    "person",
  ],
  ["merging is off", { policy: { merge: false } }, "person"],
  ["a protected path", { protectedPaths: ["ralph.toml"] }, "person"],
  ["nothing has tested it", { change: { checks: [] }, policy: { needsChecks: true } }, "person"],
  ["CI alone has", { policy: { needsChecks: true } }, "land"],
  ["blocked for a reason that GitHub keeps", { change: { mergeability: "blocked" } }, "wait"],
  ["and still blocked after an hour", { change: { mergeability: "blocked" }, waitedMs: 60 * MINUTE }, "person"],
  ["aimed at another branch", { change: { base: "feat/search" } }, "person"],
]);

const reworded = { task: { revision: "second" } };
const approvals = (length: number) => Array.from({ length }, () => verdict(true));

table("a task that changed", [
  ["since its approval", reworded, "review"],
  ["and was approved again", { ...reworded, ...notes(verdict(true), verdict(true, { revision: "second" })) }, "land"],
  ["since an approval that names no revision", notes(verdict(true, { revision: undefined })), "review"],
  ["after every approval", { ...reworded, ...notes(...approvals(5)) }, "escalate"],
  [
    "is not for Copilot to approve",
    { ...reworded, ...notes(verdict(true, { bot: true, revision: undefined })) },
    "review",
  ],
  ["nor to be asked about", { ...reworded, ...notes(), botAvailable: true }, "review"],
  ["unlike one that did not change", notes(verdict(true, { bot: true, revision: undefined })), "land"],
]);

const fixing = { ...work, mode: "fix", onto: "head", round: 0 } as const;
const removed = (removedFromTarget: Facts["removedFromTarget"], work?: Work): Facts => ({
  removedFromTarget,
  progress: { work },
});

table("work that would undo or repeat what others did", [
  ["built on commits that a person discarded", { workDiscarded: true, progress: { work: fixing } }, "shelve"],
  ["left from before a merge and its revert", { workPredatesMerge: true, change: null, progress: { work } }, "shelve"],
  ["a fix that another runner has made", { ...notes(response([])), progress: { work: fixing } }, "shelve"],
  [
    "findings that another runner has answered",
    { ...notes(response(["no"])), progress: { work: { ...fixing, round: undefined, answers: ["no"] } } },
    "shelve",
  ],
  ["a later fix round", { ...notes(response(["no"])), progress: { work: { ...fixing, round: 1 } } }, "publish"],
  ["a branch with commits that left the target", removed({ branch: "old" }), "rebase"],
  ["unpublished work with such commits", { ...removed({ work: "old" }, work), change: null }, "rebase"],
  ["that branch, rebased", removed({ branch: "old" }, { ...work, mode: "merge", onto: "head" }), "publish"],
  ["and pushed to meanwhile", removed({ branch: "old" }, { ...work, mode: "merge", onto: "before" }), "shelve"],
  [
    "rebased with conflicts",
    removed({ branch: "old" }, { ...work, mode: "merge", onto: "head", finished: false }),
    "merge",
  ],
]);

const queued = (facts: Facts, landing?: string): Facts => ({
  ...facts,
  change: { ...facts.change, mergeability: "queued" },
  progress: { landing, attempts: { land: 3 } },
});

table("a change in the forge's merge queue", [
  ["waits", queued({}, "tree"), "wait"],
  ["but not for ever", queued({ waitedMs: 60 * MINUTE }, "tree"), "person"],
  [
    "comes out when it is held",
    queued({ change: { objection: { why: "Labelled hold.", next: "Remove it." } } }, "tree"),
    "dequeue",
  ],
  ["when its task is reworded", queued(reworded, "tree"), "dequeue"],
  ["or closed", queued({ task: { closed: true } }, "tree"), "dequeue"],
  ["stays where a person put it", queued({ policy: { merge: false } }), "wait"],
]);

describe("cycles", () => {
  const backlog = (links: number[][]) =>
    links.map((ahead, n) => ({
      ...task,
      key: `${n}`,
      name: `#${n}`,
      dependencies: ahead.map((other) => ({ key: `${other}`, name: `#${other}`, state: "open" as const })),
    }));

  test("are reported by their members alone", () => {
    expect(Object.fromEntries(findCycles(backlog([[1], [2], [1], [3]])))).toEqual({
      1: ["#1", "#2"],
      2: ["#1", "#2"],
      3: ["#3"],
    });
  });

  test("are not found in a diamond, or in one long chain", () => {
    expect(findCycles(backlog([[1, 2], [3], [3], []])).size).toBe(0);
    expect(findCycles(backlog(Array.from({ length: 20_000 }, (_, n) => [n + 1]))).size).toBe(0);
  });
});

const byCopilot = verdict(true, { bot: true, revision: undefined });
const inDoubt = { evidence: evidence("doubt") };

table("doubts about a change's tests", [
  ["Ralph's reviewer has settled them, on any machine", { progress: { evidence: undefined } }, "land"],
  ["Copilot's approval leaves them open", { change: { notes: [byCopilot] }, progress: inDoubt }, "review"],
  ["and does not reopen them", { change: { notes: [verdict(true), byCopilot] }, progress: inDoubt }, "land"],
  [
    "it serves where there is none",
    { change: { notes: [byCopilot] }, progress: { evidence: evidence("weak") } },
    "land",
  ],
  [
    "evidence on another commit does not tell",
    { change: { notes: [byCopilot] }, progress: { evidence: evidence("sound", "old") } },
    "check-tests",
  ],
  [
    "an earlier Ralph's verdict settled none",
    { change: { notes: [verdict(true, { sawEvidence: undefined })] }, progress: inDoubt },
    "review",
  ],
  [
    "reviews that leave them open run out",
    { change: { notes: [byCopilot] }, progress: { ...inDoubt, attempts: { review: 3 } } },
    "escalate",
  ],
  ["a late caveat is posted before the merge", { progress: { caveats: [{ kind: "flaky", text: "" }] } }, "post"],
]);

test.each([
  ["gate", "The last attempt failed."],
  ["blocked", "It was resumed after the agent's question."],
] as const)("the next call says why the last one (%s) did not finish", (cause, why) => {
  const history = [{ at: 0, mode: "implement" as const, summary: "", failure: { cause, text: "" }, reported: true }];
  expect(step({ task: { change: undefined }, progress: { history } })).toEqual({ kind: "implement", why });
});
