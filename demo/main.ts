import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { styleText } from "node:util";
import { execa } from "execa";
import { sandboxIfPossible } from "../test/support/bubblewrap.ts";
import { startModel } from "../test/support/model.ts";
import { ralphMain } from "../test/support/world/run.ts";
import type { User } from "../test/support/world/user.ts";
import { World } from "../test/support/world/world.ts";
import { prd, project, tasks } from "./backlog.ts";
import { script } from "./script.ts";

function heading(text: string): void {
  console.log(`\n${process.stdout.isTTY ? styleText("bold", text) : text}\n`);
}

async function ralph(user: User, ...args: string[]): Promise<number> {
  heading(`$ ralph ${args.join(" ")}`);
  const options = { cwd: user.root, env: user.env, extendEnv: false, stdio: "inherit", reject: false } as const;
  return (await execa(process.execPath, [ralphMain, ...args], options)).exitCode ?? 1;
}

async function demonstrate(world: World, modelEnv: NodeJS.ProcessEnv): Promise<number> {
  const repo = world.github.createRepository({ name: "acme/till", files: project });
  repo.openIssue({ ...prd, labels: ["prd", "prd/receipts"] });
  for (const { title, body } of tasks) repo.openIssue({ title, body, labels: ["prd/receipts"] });
  const user = world.clone(repo, { agent: "copilot", setup: false, test: "npm test", sandbox: sandboxIfPossible() });
  const { TERM, COLORTERM, NO_COLOR } = process.env;
  Object.assign(user.env, modelEnv, { TERM, COLORTERM, NO_COLOR });

  const code =
    (await ralph(user, "status", "--label", "receipts")) ||
    (await ralph(user, "run", "--label", "receipts", "--parallel", "2", "--yes"));
  if (code !== 0) return code;

  const pull = repo.pulls.find(({ headRef }) => headRef === "feat/receipts");
  if (!pull) throw new Error("The run ended without a feature pull request.");
  heading(`Pull request #${pull.number}: ${pull.title} (${pull.headRef} into ${pull.baseRef})`);
  console.log(`${pull.body}\n\n${repo.git.ask("diff", "--stat", pull.base, pull.head)?.trimEnd()}`);

  return ralph(user, "ui", "--out", join(mkdtempSync(join(tmpdir(), "ralph-demo-")), "run.html"));
}

console.log(`Ralph builds a small feature from ${tasks.length} issues, and opens its pull request.
Ralph, the Copilot CLI, git and the project's tests are real.
GitHub and the model are local stand-ins: the model's answers are scripted, and no account is used.`);

// Ctrl-C reaches Ralph too. Outliving it lets the stand-ins serve it to the end, and then tidy up.
process.on("SIGINT", () => {});
const [world, model] = await Promise.all([World.start(), startModel(script)]);
try {
  process.exitCode = await demonstrate(world, model.env);
} finally {
  await Promise.all([world.close(), model.stop()]);
}
