import type { FeatureBranch } from "./feature.ts";
import type { Deed } from "./history.ts";
import { type Hub, type Issue, openPull, reopen } from "./hub.ts";
import { type Files, passesCi, passesGate } from "./objects.ts";
import { HARMFUL, isHarmful } from "./target-ci.ts";

/** A file that only a person can mend. */
export const BEYOND_AGENTS = "infrastructure";

/** Does what a maintainer might do at the worst moment, if it can be done at all. */
export function meddle(hub: Hub, deed: Deed, issue: Issue, feature?: FeatureBranch) {
  const { objects, audit } = hub;
  const pull = openPull(issue);
  const onTarget = (files: Files) =>
    (hub.target = audit.byHand(objects.edit(hub.target, { ...files, [audit.work()]: "by hand" })));
  const onBranch = (text: string) =>
    issue.branch && hub.moveBranch(issue, objects.edit(issue.branch, { [audit.work()]: text }));
  const deeds: Record<Deed, () => unknown> = {
    "push-to-target": () => onTarget({}),
    "push-conflict-to-target": () => onTarget({ shared: audit.serial() }),
    "push-half-to-target": () => onTarget({ right: "half" }),
    "push-listed-to-target": () => onTarget({ other: "listed" }),
    "push-stamp-to-target": () => onTarget({ stamp: "built" }),
    "break-target": () => onTarget({ [BEYOND_AGENTS]: "broken" }),
    "harm-target": () => onTarget({ [BEYOND_AGENTS]: HARMFUL }),
    "cut-service-of-target": () => (hub.targetCi.outage = true),
    "push-to-branch": () => onBranch("by hand"),
    "push-broken-to-branch": () => onBranch("broken"),
    "force-push-branch": () => {
      if (!issue.branch || hub.history.scope === "feature") return;
      const rewritten = objects.edit(objects.fork(hub.target, issue.branch), { [audit.work()]: "by hand" });
      audit.removed(issue.branch, rewritten);
      hub.moveBranch(issue, rewritten);
    },
    "force-push-target": () => {
      // What a change was built on travels with its claim, which these machines do not share.
      if (!audit.isByHand(hub.target) || hub.history.runners.includes(1) || hub.history.scope === "feature") return;
      const [parent] = objects.draft(hub.target).parents;
      audit.removed(hub.target, parent!);
      Object.assign(hub, { target: parent, rewrittenAt: hub.time.now() });
    },
    "push-to-base": () => feature?.pushToBase({}),
    "push-conflict-to-base": () => feature?.pushToBase({ shared: audit.serial() }),
    reword: () => issue.words.push(`<${audit.serial()}>`),
    comment: () => say(hub, issue, "remark"),
    "hold-change": () => pull && (pull.held = true),
    "request-changes": () => pull && say(hub, issue, "request"),
    "close-change": () => pull && (pull.state = "closed"),
    "merge-change": () => pull && hub.squash(issue, pull),
    "close-task": () => (issue.closed = true),
    "reopen-task": () => reopen(issue),
    block: () => (issue.blocked = true),
    unblock: () => (issue.blocked = false),
  };
  if (!/target|base/.test(deed)) issue.touchedAt = hub.time.now();
  // Until a feature has its branch, the only branch to push to is its base.
  if (!deed.endsWith("target") || !feature || feature.exists) deeds[deed]();
}

function say({ audit }: Hub, issue: Issue, kind: "remark" | "request") {
  const text = `<${audit.serial()}>`;
  issue.words.push(text);
  openPull(issue)?.notes.push({ kind, id: audit.serial(), author: "maintainer", text });
}

/** The morning: mends the target, answers on every change, and unblocks every task. */
export function attend(hub: Hub) {
  const { objects } = hub;
  const files = objects.files(hub.target);
  const isGreen = (hub.targetCi.check(hub.target)?.state ?? "passed") === "passed";
  hub.targetCi.outage = false;
  if (!passesGate(files) || !passesCi(files) || isHarmful(files) || !isGreen) {
    hub.target = objects.make({ tree: objects.tree(harmless(mended(files))), parents: [hub.target] });
  }
  for (const issue of hub.issues) {
    issue.blocked = false;
    for (const pull of issue.pulls) pull.held = false;
    const pull = openPull(issue);
    if (pull) say(hub, issue, "remark");
    // No agent mends a restore, so one that is still stuck on a second morning is closed.
    if (pull?.basis?.reversal && pull.notes.filter(({ kind }) => kind === "remark").length > 1) {
      pull.state = "closed";
      issue.touchedAt = hub.time.now();
    }
  }
}

export const harmless = (files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text === HARMFUL ? "mended" : text]));

export function mended(files: Files): Files {
  const kept = Object.entries(files).filter(([path]) => path !== "left" || !files.right);
  const isSound = (text: string) => passesGate({ text }) && passesCi({ text });
  return Object.fromEntries(kept.map(([path, text]) => [path, isSound(text) ? text : "mended"]));
}
