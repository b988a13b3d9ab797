import type { Deed } from "./history.ts";
import { type Hub, type Issue, openPull } from "./hub.ts";
import { type Files, passesCi, passesGate } from "./objects.ts";

/** A file that only a person can mend. */
export const BEYOND_AGENTS = "infrastructure";

/** Does what a maintainer might do at the worst moment, if it can be done at all. */
export function meddle(hub: Hub, deed: Deed, issue: Issue) {
  const { objects, audit } = hub;
  const pull = openPull(issue);
  const onTarget = (files: Files) => (hub.target = objects.edit(hub.target, { ...files, [audit.work()]: "by hand" }));
  const onBranch = (text: string) =>
    issue.branch && hub.moveBranch(issue, objects.edit(issue.branch, { [audit.work()]: text }));
  const deeds: Record<Deed, () => unknown> = {
    "push-to-target": () => onTarget({}),
    "push-conflict-to-target": () => onTarget({ shared: audit.serial() }),
    "push-half-to-target": () => onTarget({ right: "half" }),
    "break-target": () => onTarget({ [BEYOND_AGENTS]: "broken" }),
    "push-to-branch": () => onBranch("by hand"),
    "push-broken-to-branch": () => onBranch("broken"),
    "request-changes": () =>
      pull?.notes.push({ kind: "request", id: audit.serial(), author: "maintainer", text: audit.serial() }),
    "close-change": () => pull && (pull.state = "closed"),
    "merge-change": () => pull && hub.squash(issue, pull),
    "close-task": () => (issue.closed = true),
    "reopen-task": () => {
      if (issue.closed) for (const old of issue.pulls) old.superseded ||= old.state === "merged";
      issue.closed = false;
    },
    block: () => (issue.blocked = true),
    unblock: () => (issue.blocked = false),
  };
  deeds[deed]();
}

/** The morning: mends the target, answers on every change, and unblocks every task. */
export function attend(hub: Hub) {
  const { objects, audit } = hub;
  const files = objects.files(hub.target);
  if (!passesGate(files) || !passesCi(files)) {
    hub.target = objects.make({ tree: objects.tree(mended(files)), parents: [hub.target] });
  }
  for (const issue of hub.issues) {
    issue.blocked = false;
    openPull(issue)?.notes.push({ kind: "remark", id: audit.serial(), author: "maintainer", text: audit.serial() });
  }
}

export function mended(files: Files): Files {
  const kept = Object.entries(files).filter(([path]) => path !== "left" || !files.right);
  const isSound = (text: string) => passesGate({ text }) && passesCi({ text });
  return Object.fromEntries(kept.map(([path, text]) => [path, isSound(text) ? text : "mended"]));
}
