import { stateDirOf } from "../../src/config/folders.ts";
import { runIds } from "../../src/journal/layout.ts";
import { startModel } from "../support/model.ts";
import { approved, blocked, complete, writes } from "../support/world/agent.ts";
import type { World } from "../support/world/world.ts";

const background = "The issue says to charge tax, and the shop sells both food and books. ".repeat(4).trim();
export const QUESTION = `${background}\n\nWhich rate applies to tea: 7% or 19%?\n\n${background}`;
export const HEBREW = "הדפסת קבלה עבור Shop!";

/**
 * Three runs of the built command.
 * 1. #1 lands after a hook and CI turn it back, #2 after Copilot does, and the agent asks a question on #3.
 * 2. Nothing has changed.
 * 3. The question is answered, the real Copilot CLI does #3, and Ctrl-C comes while GitHub is merging it.
 */
export async function realNights(world: World) {
  const { agent, github } = world;
  const { repo, user } = world.onGitHub({
    settings: { parallel: 2, poll: "1m" },
    ci: {
      unit: ({ read }) => (read("src/price.txt") === "1.5\n" ? { failure: "Error: expected 150 cents" } : "success"),
    },
    copilot: ({ head, repo }) =>
      repo.read("src/task-2.txt", head) === "Receipt\n"
        ? {
            body: "Copilot generated 1 comment.",
            comments: [{ path: "src/task-2.txt", line: 1, body: "Print the total." }],
          }
        : { body: "Copilot reviewed 1 file and generated no comments." },
  });
  user.write({ ".git/hooks/pre-commit": '#!/bin/sh\n! grep -r TODO src || { echo "No TODO may stay."; exit 1; }\n' });
  const first = repo.openIssue({ title: "Read a typed price" });
  repo.openIssue({ title: HEBREW, blockedBy: [first] });
  const third = repo.openIssue({ title: "Charge tax" });
  agent.on("implement", async (call) => {
    if (call.task === "2") return writes({ "src/task-2.txt": "Receipt\n" })(call);
    if (call.task === "3") return call.write({ "src/tax.txt": "Rate: ?\n" }).then(() => blocked(QUESTION));
    const price = agent.callsIn("implement", 1).length === 1 ? "TODO\n" : "1.5\n";
    return writes({ "src/price.txt": price }, "Reads prices.\n\nNot verified: prices with a comma.")(call);
  });
  agent.on("fix", writes({ "src/price.txt": "150\n" }));
  const gainedSince = (start: string) => Number(repo.git.run(["rev-list", "--count", `${start}..main`]));

  const start = repo.head()!;
  const night = await user.ralph("run").exits(3);
  const gained = gainedSince(start);
  const idle = await user.ralph("run").exits(3);

  third.comment("/ralph Use 7%.", "maintainer");
  const model = await startModel((prompt) =>
    prompt.includes("<verdict>")
      ? { say: approved() }
      : { files: { "src/tax.txt": "Rate: 7%\n" }, shell: ["cat src/tax.txt"], say: complete("Subject: Charge 7% tax") },
  );
  Object.assign(user.env, model.env);
  const stopped = user.ralph("run", "--agent", "copilot");
  github.intercept(/^PUT .*\/merge$/, async (_request, serve) => {
    const reply = await serve();
    stopped.kill("SIGINT");
    return reply;
  });
  await stopped.exits(130).finally(model.stop);

  const stateDir = stateDirOf(user.root, user.env);
  return { stateDir, ids: await runIds(stateDir), gained, night, idle, stopped };
}
