/** Checks the sandbox, and each agent from within it. */
import { checkAgent } from "../../agents/check.ts";
import { commandOf, configuredAgents } from "../../agents/registry.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { checkSandbox } from "../../sandbox/check.ts";
import { check, type Diagnosis, failed, type NamedDiagnosis, needs, ok } from "./check.ts";

export async function checkConfinement(runtime: Runtime): Promise<Diagnosis> {
  const result = await checkSandbox(runtime.project, await runtime.sandbox());
  return result.ok ? ok(result.detail) : failed(result.detail, result.fix);
}

export async function checkAgents(runtime: Runtime): Promise<NamedDiagnosis[]> {
  const { project } = runtime;
  const checks = configuredAgents(project.config).map((agent) =>
    check(`agent ${agent.name}`, async () => {
      // No agent may start outside the sandbox, so without one this only checks that the agent is installed.
      commandOf(agent, project);
      const sandbox = await needs("the sandbox, to look for a login. The program is installed", runtime.sandbox());
      return ok(await checkAgent({ project, sandbox }, agent));
    }),
  );
  return Promise.all(checks);
}
