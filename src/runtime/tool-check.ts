/** Finds out whether the gate's tools are there, in the versions that the project asks for. */
import type { Project } from "../config/project.ts";
import { readTopLevel } from "../config/detect-toolchains.ts";
import { isMet, type Language, requiredVersions, VERSION_FILES, versionIn } from "../config/required-versions.ts";
import type { GateCommands } from "../config/toolchains.ts";
import { findProgram } from "../process/find-program.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";

export interface ToolProblem {
  /** A missing tool fails the gate for certain. Another version may well pass it. */
  kind: "missing" | "version";
  problem: string;
  fix: string;
}

const PROBE_MS = 30_000;

/** The tools that a project cannot bring along, with where to get them. Any other program shows when the gate runs. */
const TOOLS: Record<string, string> = {
  node: "https://nodejs.org",
  npm: "https://nodejs.org",
  npx: "https://nodejs.org",
  pnpm: "npm install --global pnpm",
  yarn: "npm install --global yarn",
  bun: "https://bun.sh",
  deno: "https://deno.com",
  python3: "https://www.python.org",
  uv: "https://docs.astral.sh/uv",
  uvx: "https://docs.astral.sh/uv",
  poetry: "https://python-poetry.org",
  cargo: "https://rustup.rs",
  go: "https://go.dev/dl",
  java: "https://adoptium.net",
  mvn: "https://maven.apache.org",
  gradle: "https://gradle.org",
  make: "your system's package manager",
};

const VERSION_COMMANDS: Record<Language, string> = {
  node: "node --version",
  python: "python3 --version",
  go: "go version",
  rust: "rustc --version",
  java: "java -version",
};

/** The first word of each simple command in a shell line. */
export const programsIn = (line: string): string[] =>
  line
    .replace(/"[^"]*"|'[^']*'/g, "''")
    .split(/[;&|()\n]+/)
    .flatMap((command) => /^\s*(?:\w+=\S*\s+)*(\S+)/.exec(command)?.[1] ?? []);

/** The known tools that the commands start, each with the first command that does, unless `setup` installs it. */
export function toolsNeeded({ setup = "", build = "", test = "" }: GateCommands): Map<string, string> {
  const needed = new Map<string, string>();
  for (const [role, line] of Object.entries({ setup, build, test })) {
    for (const program of programsIn(line)) {
      const tool = /^\.\/(mvnw|gradlew)$/.test(program) ? "java" : program;
      const isInstalled = new RegExp(`\\bcorepack\\b|\\b(install|add|i)\\b[^;&|]* ${tool.replace(/\W/g, "")}\\b`).test(
        setup,
      );
      if (Object.hasOwn(TOOLS, tool) && !isInstalled && !needed.has(tool)) needed.set(tool, role);
    }
  }
  return needed;
}

/**
 * Asks in the sandbox, since that is where the gate runs, and since a version manager may run what the project names.
 * Without a sandbox it runs nothing, and so only looks for the tools.
 */
export async function findToolProblems(project: Project, sandbox: Sandbox | undefined): Promise<ToolProblem[]> {
  const { root, env, config } = project;
  const ask = async (line: string): Promise<string | undefined> => {
    const job = { argv: ["sh", "-c", line], cwd: root, readOnly: true };
    const ended = await sandbox?.run(job, { signal: new AbortController().signal, timeoutMs: PROBE_MS });
    return ended?.exitCode === 0 ? ended.output : undefined;
  };

  const missing = [...toolsNeeded(config)].map(async ([tool, role]): Promise<ToolProblem[]> => {
    const onMachine = findProgram(tool, env.PATH);
    if (sandbox ? await ask(`command -v ${tool}`) : onMachine) return [];
    const problem = `The ${role} command needs ${tool}, which is ${onMachine ? "out of reach in the sandbox" : "not installed"}.`;
    const inSandbox =
      config.sandbox === "container" ? "Use an image that has it." : "Add its folder to sandbox_allow.read.";
    return [{ kind: "missing", problem, fix: onMachine ? inSandbox : `Install ${tool}: ${TOOLS[tool]}` }];
  });

  // uv fetches the Python that a project asks for.
  const required = requiredVersions(await readTopLevel(root, VERSION_FILES)).filter(
    ({ language }) => language !== "python" || !toolsNeeded(config).has("uv"),
  );
  const outdated = required.map(async (wanted): Promise<ToolProblem[]> => {
    const { language, file, written } = wanted;
    const found = versionIn((await ask(VERSION_COMMANDS[language])) ?? "");
    if (found === undefined || isMet(wanted, found)) return [];
    const problem = `${file} asks for ${language} ${written}, and the gate would get ${found}.`;
    return [
      { kind: "version", problem, fix: `Put ${language} ${written} first on the PATH that you start Ralph with.` },
    ];
  });
  return (await Promise.all([...missing, ...outdated])).flat();
}
