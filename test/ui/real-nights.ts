import { stateDirOf } from "../../src/config/folders.ts";
import { runIds } from "../../src/journal/layout.ts";
import { sandboxIfPossible } from "../support/bubblewrap.ts";
import type { RepositoryOptions } from "../support/github/model/repository.ts";
import { startModel } from "../support/model.ts";
import { type Behaviour, blocked, complete, implement, writes } from "../support/world/agent.ts";
import type { World } from "../support/world/world.ts";

const background = "The issue says to charge tax, and the shop sells both food and books. ".repeat(4).trim();
export const QUESTION = `${background}\n\nWhich rate applies to tea: 7% or 19%?\n\n${background}`;
export const HEBREW = "הדפסת קבלה עבור Shop!";
/** What the real CLI runs. Together they are too long for a small saved page. */
export const COMMANDS = Array.from({ length: 16 }, (_, index) => `echo Check ${index + 1} ${"of the tax ".repeat(14)}`);

const checks: RepositoryOptions = {
  ci: {
    unit: ({ read }) => (read("src/price.txt") === "1.5\n" ? { failure: "Error: expected 150 cents" } : "success"),
  },
  pushCi: {
    e2e: ({ read }) => (read("src/cart.txt") === "Empty\n" ? { failure: "Error: the cart is blank" } : "success"),
  },
  copilot(pull) {
    // The maintainer reads #5 while Copilot does.
    if (pull.headRef === "ralph/issue-5" && pull.reviews.length === 0)
      pull.review("CHANGES_REQUESTED", "Cap it at half.");
    if (pull.repo.read("src/task-2.txt", pull.head) !== "Receipt\n") {
      return { body: "Copilot reviewed 1 file and generated no comments." };
    }
    const comments = [{ path: "src/task-2.txt", line: 1, body: "Print the total." }];
    return { body: "Copilot generated 1 comment.", comments };
  },
};

/**
 * Three runs of the built command.
 * 1. #1 lands after a hook and CI turn it back, and #2 after Copilot does. The agent is refused a host on #3, and asks
 *    a question. #4 leaks a secret, lands, is reverted and lands again. A maintainer asks for changes to #5.
 * 2. Nothing has changed.
 * 3. The question is answered, the real Copilot CLI does #3, and Ctrl-C comes while GitHub is merging it. The page is
 *    saved as `during.html` while the CLI works.
 */
export async function realNights(world: World) {
  const { agent, github } = world;
  const { repo, user } = world.onGitHub({
    ...checks,
    files: { ".gitignore": ".env\n" },
    settings: { parallel: 2, poll: "1m", copy: [".env"], sandbox: sandboxIfPossible() },
  });
  user.write({
    ".git/hooks/pre-commit": '#!/bin/sh\n! grep -r TODO src || { echo "No TODO may stay."; exit 1; }\n',
    ".env": "DATABASE=the-okapi-lives-in-the-forest\n",
  });
  const price = repo.openIssue({ title: "Read a typed price" });
  repo.openIssue({ title: HEBREW, blockedBy: [price] });
  const tax = repo.openIssue({ title: "Charge tax", blockedBy: [price] });
  repo.openIssue({ title: "Show the cart" });
  repo.openIssue({ title: "Give a discount" });

  const caveat = "Reads prices.\n\nNot verified: prices with a comma.";
  const turns: Record<string, Behaviour[]> = {
    1: [writes({ "src/price.txt": "TODO\n" }), writes({ "src/price.txt": "1.5\n" }, caveat)],
    2: [writes({ "src/task-2.txt": "Receipt\n" })],
    3: [
      (call) =>
        call
          .sh(`curl --noproxy '' --max-time 60 ${github.url}; echo 'Rate: ?' > src/tax.txt`)
          .then(() => blocked(QUESTION)),
    ],
    4: [
      (call) => call.sh("cp .env src/cart.txt").then(() => complete()),
      writes({ "src/cart.txt": "Empty\n" }),
      writes({ "src/cart.txt": "Tea\n" }),
    ],
    5: [implement],
  };
  agent.on("implement", (call) => turns[call.task]!.shift()!(call));
  agent.on("fix", (call) =>
    writes(call.task === "1" ? { "src/price.txt": "150\n" } : { "src/cap.txt": "Half\n" })(call),
  );

  const start = repo.head()!;
  const night = await user.ralph("run").exits(3);
  const commits = repo.git.run(["rev-list", `${start}..main`]).split("\n");
  const idle = await user.ralph("run").exits(3);

  tax.comment("/ralph Use 7%.", "maintainer");
  const model = await startModel(async () => {
    await user.ralph("ui", "--out", "../during.html").exits(0);
    return { files: { "src/tax.txt": "Rate: 7%\n" }, shell: COMMANDS, say: complete("Subject: Charge 7% tax") };
  });
  Object.assign(user.env, model.env);
  user.configure({ sandbox: "off" });
  const stopped = user.ralph("run", "--agent", "copilot");
  github.intercept(/^PUT .*\/merge$/, async (_request, serve) => {
    const reply = await serve();
    stopped.kill("SIGINT");
    return reply;
  });
  await stopped.exits(130).finally(model.stop);

  const stateDir = stateDirOf(user.root, user.env);
  return { user, stateDir, ids: await runIds(stateDir), commits, night, idle, stopped };
}
