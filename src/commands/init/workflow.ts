import { readFileSync } from "node:fs";
import type { Config } from "../../config/config.ts";
import type { Tool } from "../../config/toolchains.ts";
import { agentNeeds, installCommand, keysOf } from "./agent-needs.ts";
import { packageFile } from "../../package-file.ts";

export const WORKFLOW_FILE = ".github/workflows/ralph.yml";

/** Steps that install the tools which GitHub's runners lack. */
const TOOL_STEPS: Partial<Record<Tool, string>> = {
  pnpm: "- run: corepack enable",
  yarn: "- run: corepack enable",
  bun: "- uses: oven-sh/setup-bun@v2",
  uv: "- run: pipx install uv",
  poetry: "- run: pipx install poetry",
  go: "- uses: actions/setup-go@v6\n  with:\n    go-version-file: go.mod\n    cache: false",
};

const template = (name: string): string => readFileSync(packageFile(`templates/${name}`), "utf8");

/** Puts each part in place of the line `#<name>`, at that line's indentation. An empty part leaves no gap. */
const fill = (text: string, parts: Record<string, string[]>): string =>
  text
    .replace(/^( *)#<([\w-]+)>\n/gm, (_line, indent: string, name: string) =>
      (parts[name] ?? []).map((part) => `${part.trimEnd().replace(/^(?=.)/gm, indent)}\n`).join(""),
    )
    .replace(/\n{3,}/g, "\n\n");

/** Quotes text for YAML, and escapes `${{` so that Actions does not evaluate it. */
const quoted = (text: string): string => JSON.stringify(text.replaceAll("${{", "${{ '${{' }}"));

export function workflow(config: Config, tools: Tool[], { hasSettings }: { hasSettings: boolean }): string {
  const needs = agentNeeds(config);
  const hasKeyVariable = (name: string): string => `HAS_${name.toUpperCase()}_KEY`;
  return fill(template("workflow.yml"), {
    agents: [`RALPH_AGENT: ${quoted(config.agent.join(","))}`, `RALPH_REVIEWER: ${quoted(config.reviewer.join(","))}`],
    "has-agent-secret": needs.map(
      ({ name, keys }) => `${hasKeyVariable(name)}: \${{ ${keys.map((key) => `secrets.${key} != ''`).join(" || ")} }}`,
    ),
    "check-agent-secret": needs.map(
      ({ name, keys }) =>
        `[ "$${hasKeyVariable(name)}" = true ] ||\n  missing "Set the secret ${keys.join(" or ")}, for ${name}."`,
    ),
    prepare: [template("workflow-prepare.yml")],
    "check-settings": hasSettings ? [template("workflow-settings.yml")] : [],
    tools: [
      ...tools.flatMap((tool) => TOOL_STEPS[tool] ?? []),
      ...installCommand(needs).map((command) => `- name: Install the agent\n  run: ${command}`),
    ],
    "agent-secrets": keysOf(needs).map((key) => `${key}: \${{ secrets.${key} }}`),
  });
}
