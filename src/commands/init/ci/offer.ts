import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import type { Checkout } from "../../../config/checkout.ts";
import { readTopLevel } from "../../../config/detect-toolchains.ts";
import { commandsOf, type GateCommands, type Toolchain } from "../../../config/toolchains.ts";
import { namesIn } from "../../../files.ts";
import { findProgram } from "../../../process/find-program.ts";
import { oneLine } from "../../../text/bound.ts";
import { parseJson } from "../../../text/parse.ts";
import { gateFromCi } from "./gate-from-ci.ts";
import { pullRequestCommands } from "./workflow-commands.ts";

const WORKFLOWS = ".github/workflows";
const Scripts = z.object({ scripts: z.record(z.string(), z.string()) });

async function readWorkflows(root: string): Promise<Map<string, string>> {
  const names = (await namesIn(join(root, WORKFLOWS))).filter((name) => /\.ya?ml$/.test(name)).sort();
  const workflows = new Map<string, string>();
  for (const name of names) workflows.set(`${WORKFLOWS}/${name}`, await readFile(join(root, WORKFLOWS, name), "utf8"));
  return workflows;
}

/** The commands to suggest, with lines that tell the user what came from CI and what was left out. */
export async function offerGate(
  { root, env }: Checkout,
  toolchains: Toolchain[],
): Promise<{ commands: GateCommands; remarks: string[] }> {
  const inferred = commandsOf(toolchains);
  const { texts } = await readTopLevel(root, ["package.json"]);
  const { commands, taken, leftOut } = gateFromCi(pullRequestCommands(await readWorkflows(root)), {
    inferred,
    tool: toolchains.find(({ setup }) => setup === inferred.setup)?.tool,
    scripts: Scripts.safeParse(parseJson(texts["package.json"] ?? "")).data?.scripts ?? {},
    isInstalled: (program) => findProgram(program, env.PATH) !== undefined,
  });
  const remarks = [
    ...(taken.length > 0 ? [`Your CI checks pull requests with: ${taken.join(" && ")}`] : []),
    ...leftOut.map(({ line, why }) => `CI runs \`${oneLine(line, 120)}\`. The gate goes without it, since ${why}.`),
  ];
  return { commands, remarks };
}
