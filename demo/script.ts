import { readFileSync } from "node:fs";
import type { Turn } from "../test/support/model.ts";
import { approved, changesRequested, complete } from "../test/support/world/agent.ts";
import { type Change, description, tasks } from "./backlog.ts";

/** Like a real model, this one has only the prompt to go by. */
function isMode(prompt: string, mode: string): boolean {
  const template = readFileSync(new URL(`../modes/${mode}.md`, import.meta.url), "utf8");
  return prompt.includes(template.slice(0, template.search(/\n|\{\{/)));
}

const make = ({ subject, summary, files }: Change): Turn => ({
  files,
  shell: ["npm test"],
  say: complete(`Subject: ${subject}\n\n${summary}`),
});

/** What the model does with each of Ralph's prompts. */
export function script(prompt: string): Turn {
  if (isMode(prompt, "feature-pr")) return { say: description };
  // A prompt names its own task before the issues that the task links to.
  const [task] = tasks
    .filter(({ title }) => prompt.includes(title))
    .sort((a, b) => prompt.indexOf(a.title) - prompt.indexOf(b.title));
  if (task && isMode(prompt, "implement")) return make(task.change);
  if (task?.flaw && isMode(prompt, "fix")) return make(task.flaw.fix);
  if (task && isMode(prompt, "review")) {
    const { flaw } = task;
    const isFlawed = flaw && !prompt.includes(flaw.cure);
    return { say: isFlawed ? changesRequested(flaw.finding) : approved("Each criterion is met and has a test.") };
  }
  throw new Error("The demo has no answer to this prompt.");
}
