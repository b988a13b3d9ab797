/** Checks the sandbox, and each agent from within it. */
import { type AgentCheck, checkAgents } from "../../agents/check.ts";
import { configuredAgents, commandOf } from "../../agents/registry.ts";
import type { Project } from "../../config/project.ts";
import { checkSandbox, type SandboxCheck } from "../../sandbox/check.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { type NamedDiagnosis, check, failed, failureOf, type Diagnosis, valueOrFailure, ok, skipped } from "./check.ts";

const diagnosisOf = (result: AgentCheck | SandboxCheck): Diagnosis =>
  result.ok ? ok(result.detail) : failed(result.detail, result.fix);

async function agents(project: Project, sandbox: Sandbox | undefined): Promise<NamedDiagnosis[]> {
  if (sandbox) {
    const results = await checkAgents(project, sandbox);
    return results.map((result) => ({ name: `agent ${result.agent}`, ...diagnosisOf(result) }));
  }
  // The sandbox failed, and no agent may start outside it, so this only checks that each is installed.
  const installed = configuredAgents(project.config).map((agent) =>
    check(`agent ${agent.name}`, () => {
      commandOf(agent, project);
      return skipped("the sandbox; it is installed");
    }),
  );
  return Promise.all(installed);
}

export async function checkSandboxAndAgents(runtime: Runtime): Promise<NamedDiagnosis[]> {
  const { project } = runtime;
  const { value: sandbox, failure } = await valueOrFailure(runtime.sandbox());
  const [confinement, agentChecks] = await Promise.all([
    check("sandbox", async () => (sandbox ? diagnosisOf(await checkSandbox(project, sandbox)) : failure)),
    agents(project, sandbox).catch((error: unknown) => [{ name: "agents", ...failureOf(error) }]),
  ]);
  return [confinement, ...agentChecks];
}
