/** `npm run test:live -- OWNER/NAME`: takes a few issues through a scratch repository, and reports what does not hold. */
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, UserError } from "../../src/errors.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { ScriptedAgent } from "../support/world/agent.ts";
import { PROJECT } from "./project.ts";
import { Report } from "./report.ts";
import { ScratchRepository, type Target } from "./scratch-repository.ts";
import { STAGES, type Stage } from "./stages.ts";

const secrets = new Secrets(process.env);
const print = (line: string) => console.log(secrets.redact(line));

function readTarget(): Omit<Target, "folder"> {
  const [name = "", ...more] = process.argv.slice(2);
  const { GH_TOKEN: token, GITHUB_API_URL: apiUrl } = process.env;
  if (!token || more.length > 0 || !/^[\w.-]+\/[\w.-]+$/.test(name)) {
    throw new UserError(
      "This needs a token and the name of an empty repository.",
      "GH_TOKEN=... npm run test:live -- OWNER/NAME",
    );
  }
  return { name, token, apiUrl: apiUrl || "https://api.github.com" };
}

async function tryAssumptions(repo: ScratchRepository, agent: ScriptedAgent) {
  repo.push(PROJECT, "Start the project");
  const settings = {
    test: "true",
    agent: "scripted",
    agents: { scripted: { command: agent.command } },
    // Copilot's reviews are billed.
    review: "comments",
    sandbox: "off",
    poll: "5s",
    checks_timeout: "10m",
  };
  const report = new Report(print);
  const stage: Stage = { repo, agent, report, users: [repo.clone(settings), repo.clone(settings)] };
  for (const [name, play] of Object.entries(STAGES)) {
    report.heading(name);
    await play(stage).catch((error) => report.assume("the stage runs to its end", () => Promise.reject(error)));
  }
  for (const problem of agent.problems) await report.assume("the agent's script fits", () => Promise.reject(problem));
  print(`\n${report.held} assumptions hold, and ${report.broken} do not.`);
  return report.broken === 0 ? 0 : 1;
}

const folder = realpathSync(mkdtempSync(join(tmpdir(), "ralph-live-")));
const agent = await ScriptedAgent.start();
let repo: ScratchRepository | undefined;

async function tidyUp() {
  await Promise.all((repo?.users ?? []).flatMap((user) => user.runs.map((run) => run.kill("SIGKILL").ended)));
  agent.close();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

// Each run has a process group of its own, so Ctrl-C does not reach it.
process.once("SIGINT", () => void tidyUp().finally(() => process.exit(130)));
try {
  repo = await ScratchRepository.open({ ...readTarget(), folder });
  process.exitCode = await tryAssumptions(repo, agent);
} catch (error) {
  print(error instanceof UserError ? `${error.message}\n${error.fix}` : messageOf(error));
  process.exitCode = 2;
} finally {
  await tidyUp();
}
