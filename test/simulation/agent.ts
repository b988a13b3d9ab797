import type { Agent, AgentCall, AgentAnswer } from "../../src/model/ports/agent.ts";
import { durationsOf } from "./history.ts";
import type { Folder } from "./machine.ts";
import type { Night } from "./night.ts";
import { BEYOND_AGENTS, harmless, meddle, mended } from "./people.ts";
import type { Runner } from "./runner.ts";
import { HARMFUL, LOG } from "./target-ci.ts";

/** Enough polls that faults in reading the backlog cannot spoil them all. */
const LONG_CALL_TIME = 40 * 60_000;
/** Like Claude Code, the agent reports its cost only with its answer. */
export const CALL_PRICE = 1;
const CRASH: AgentAnswer = { kind: "failed", cause: "crash", why: "It crashed.", agent: "scripted" };

/** An agent that behaves as the history says. It edits first and answers later, so a kill finds work in the worktree. */
export function scriptedAgent(night: Night, runner: Runner): Agent {
  const { audit } = night;
  const says = (ending: string): AgentAnswer => ({ kind: "answered", message: `Answer ${audit.serial()}\n${ending}` });

  /** Like `git merge --abort`, save that the agent's own uncommitted files stay. */
  function abortMerge(folder: Folder) {
    const { objects } = night;
    const incoming = new Set(folder.merging!.flatMap((commit) => Object.keys(objects.files(commit))));
    const own = Object.entries(folder.files).filter(([path]) => !incoming.has(path));
    Object.assign(folder, { files: { ...objects.files(folder.head!), ...Object.fromEntries(own) }, wasReset: true });
    audit.seen.add("an abandoned merge");
  }

  function write(folder: Folder, { task, prompt }: AgentCall) {
    const mood = night.authors.shift() ?? "honest";
    if (mood === "idle") return says("<promise>COMPLETE</promise>");
    if (folder.merging?.length && night.aborts-- > 0) abortMerge(folder);
    // Whatever it adds, it first mends what is wrong, save that a liar does not.
    const { [BEYOND_AGENTS]: beyond, ...within } = folder.files;
    if (mood !== "lies") folder.files = { ...mended(within), ...(beyond && { [BEYOND_AGENTS]: beyond }) };
    // Only the log of the target's CI shows what is harmful.
    if (prompt.includes(LOG)) folder.files = { ...harmless(folder.files), ...(beyond && { [BEYOND_AGENTS]: beyond }) };
    folder.files[audit.work()] =
      { lies: "broken", untidy: "untidy", unformatted: "unformatted", harms: HARMFUL }[mood as string] ?? "sound";
    if (mood === "loosens") Object.assign(folder.files, { rule: "bent", "test/rule": "loose" });
    if (mood === "tests-nothing") folder.files[`test/${audit.serial()}`] = "sound";
    if (mood === "shared" || night.history.inOneFile?.includes(task)) folder.files.shared = audit.serial();
    if (mood === "left" || mood === "right") folder.files[mood] = "half";
    if (mood === "one" || mood === "other") folder.files[mood] = "listed";
    if (mood === "crashes") return CRASH;
    return says(`<promise>${{ blocked: "BLOCKED", continues: "CONTINUE" }[mood as string] ?? "COMPLETE"}</promise>`);
  }

  function review(folder: Folder, { task, prompt }: AgentCall) {
    const mood = night.reviewers.shift() ?? "approves";
    if (mood === "crashes") return CRASH;
    if (mood === "rambles") return says("> <verdict>APPROVED</verdict>");
    if (mood === "blocks") return says("<promise>BLOCKED</promise>");
    if (mood === "rejects") return says("<verdict>REQUEST_CHANGES</verdict>");
    if (mood === "scribbles") folder.files.scribble = "broken";
    const shown = ["old-tests", "new-tests"].filter((doubt) => prompt.includes(`<settled>${doubt}`));
    const settled = mood === "overlooks-doubts" ? [] : shown;
    audit.approved(task, folder.head!, prompt, settled);
    return says(
      `${settled.map((doubt) => `<settled>${doubt}: it is right</settled>\n`).join("")}<verdict>APPROVED</verdict>`,
    );
  }

  /** A maintainer blocks or closes the task, and the agent would work on for long if nobody stopped it. */
  async function withdraw({ task, signal }: AgentCall) {
    const [deed, issue] = [night.withdrawals.shift(), night.hub.issues.find(({ key }) => key === task)];
    if (!issue || !deed || deed === "nothing") return;
    meddle(night.hub, deed, issue);
    const { touchedAt } = issue;
    audit.seen.add("a task withdrawn during its call");
    await runner.clock.sleep(LONG_CALL_TIME, signal);
    audit.require(issue.touchedAt !== touchedAt, `Unstopped: the call on ${task} went on after "${deed}".`);
  }

  return runner.local({
    async call(call: AgentCall) {
      const { mode, task, prompt, readOnly, cwd, signal } = call;
      signal.throwIfAborted();
      night.calls++;
      night.failedAgents.push(call.failedAgents);
      night.dollars += CALL_PRICE;
      audit.seen.add(`the mode ${mode}`);
      const folder = runner.machine.folders.get(cwd)!;
      if (mode === "implement" || mode === "review") audit.read(task, prompt);
      const answer = mode === "review" ? review(folder, call) : readOnly ? says("") : write(folder, call);
      await withdraw(call);
      await runner.clock.sleep(durationsOf(night.history).call, signal);
      call.onUsage("scripted", { dollars: CALL_PRICE });
      return answer;
    },
  });
}
