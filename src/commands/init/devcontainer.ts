import type { Config } from "../../config/config.ts";
import type { Tool } from "../../config/toolchains.ts";
import { agentNeeds, installCommand, keysOf } from "./agent-needs.ts";

export const DEVCONTAINER_FILE = ".devcontainer/devcontainer.json";

type DevcontainerFeatures = Record<string, Record<string, unknown>>;

const feature = (name: string, options = {}): DevcontainerFeatures => ({
  [`ghcr.io/devcontainers/features/${name}:1`]: options,
});
const java = (tools: Tool[]): DevcontainerFeatures =>
  feature("java", { version: "21", installMaven: tools.includes("maven"), installGradle: tools.includes("gradle") });

/** The dev container features that install each tool. The base image already has make and a C compiler. */
const FEATURES: Partial<Record<Tool, (tools: Tool[]) => DevcontainerFeatures>> = {
  cargo: () => feature("rust"),
  go: () => feature("go"),
  pip: () => feature("python"),
  uv: () => feature("python"),
  poetry: () => feature("python"),
  maven: java,
  gradle: java,
};

const INSTALLS: Partial<Record<Tool, string>> = {
  pnpm: "corepack enable",
  yarn: "corepack enable",
  bun: "curl -fsSL https://bun.sh/install | sudo BUN_INSTALL=/usr/local bash",
  uv: "pipx install uv",
  poetry: "pipx install poetry",
};

const INSTALL_RALPH =
  'if [ -n "$RALPH_SOURCE" ]; then cd "$(mktemp -d)" && npm pack --allow-git=all "git+${RALPH_SOURCE#git+}" && npm install --global ./*.tgz; ' +
  'else echo "Ralph was not installed. Set RALPH_SOURCE to its git URL and rebuild the container."; fi';

export const insideDevcontainer = (env: NodeJS.ProcessEnv): boolean =>
  [env.REMOTE_CONTAINERS, env.CODESPACES, env.DEVCONTAINER].some((value) => value && value !== "false");

export function devcontainer(name: string, config: Config, tools: Tool[]): string {
  const needs = agentNeeds(config);
  const features = [
    feature("node", { version: "24" }),
    ...(config.repo ? [feature("github-cli")] : []),
    ...tools.map((tool) => FEATURES[tool]?.(tools) ?? {}),
  ];
  const definition = {
    name,
    image: "mcr.microsoft.com/devcontainers/base:ubuntu-24.04",
    features: Object.fromEntries(features.flatMap((each) => Object.entries(each))),
    containerEnv: { DEVCONTAINER: "true" },
    remoteEnv: Object.fromEntries(["RALPH_SOURCE", ...keysOf(needs)].map((key) => [key, `\${localEnv:${key}}`])),
    postCreateCommand: [...tools.flatMap((tool) => INSTALLS[tool] ?? []), ...installCommand(needs), INSTALL_RALPH].join(
      " && ",
    ),
  };
  return `${JSON.stringify(definition, undefined, 2)}\n`;
}
