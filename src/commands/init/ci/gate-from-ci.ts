/** Chooses, from the commands that CI runs, those that belong in the gate. */
import type { GateCommands, Tool } from "../../../config/toolchains.ts";
import { programsIn } from "../../../runtime/tool-check.ts";
import type { CiCommand } from "./workflow-commands.ts";

export interface ProjectFacts {
  inferred: GateCommands;
  /** The tool of the inferred commands. */
  tool?: Tool;
  /** The scripts in package.json. */
  scripts: Record<string, string>;
  isInstalled(program: string): boolean;
}

export interface OfferedGate {
  commands: GateCommands;
  /** The lines that came from CI. */
  taken: string[];
  /** The checks of CI that the gate goes without, each with a clause that says why. */
  leftOut: { line: string; why: string }[];
}

type Purpose = "lint" | "types" | "test";
const ORDER: Purpose[] = ["lint", "types", "test"];

/** Commands that prepare, publish or rewrite, although they may name a checker. */
const NO_CHECK = [
  /^(\w+=\S* )*(sudo|echo|printf|export|git|curl|wget|mkdir|cp|mv|rm|cat|ls|test|\[|apt|brew|docker|rustup|pip3?)\b/,
  /[\s:](install|uninstall|sync|add|get|download|publish|deploy|release|upload|report|xml|combine|version|fix|watch|docs?)(\s|$)/,
  /\s--(fix|write|watch|version)(\s|$)|^\S+ (ci|i|rm)(\s|$)|\b(coveralls|codecov)\b/,
];
const NO_UNIT_TEST = /(\b|_)(e2e|integration|browser|playwright|cypress|fuzz|bench\w*|codspeed|smoke)\b/i;
const PURPOSES: [Purpose, RegExp][] = [
  ["types", /\b(type-?check|check[-:]types?|types?|tsc|tsd|mypy|pyright)\b/],
  [
    "lint",
    /lint\b|\b(clippy|vet|staticcheck|flake8|ruff check|biome (ci|check))\b|(fmt|format|prettier|black|isort)\b.*(check|-c\b)/,
  ],
  ["test", /\b(tests?|pytest|vitest|jest|mocha|ava|unittest|unit|specs?|nextest|tox|nox|verify|coverage|cover)\b/],
  ["lint", /(?<!-)\bcheck$/],
];
const PYTHON_TOOLS = /^(?:python3? -m )?(pytest|unittest|mypy|pyright|ruff|flake8|pylint|black|isort|coverage)\b/;
const SCRIPT_CALL = /(?:^|[\s&;(])(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)?(?: -\S+)* ([\w:.-]+)/g;

const purposeOf = (line: string): Purpose | undefined =>
  NO_CHECK.some((pattern) => pattern.test(line)) ? undefined : PURPOSES.find(([, pattern]) => pattern.test(line))?.[0];

const scriptsCalledBy = (line: string): string[] => [...line.matchAll(SCRIPT_CALL)].map(([, name = ""]) => name);

/** The scripts that run as a part of the script that `line` calls. */
function scriptsWithin(line: string, scripts: Record<string, string>): Set<string> {
  const callsOf = (name: string): string[] => [`pre${name}`, `post${name}`, ...scriptsCalledBy(scripts[name] ?? "")];
  const within = new Set(scriptsCalledBy(line).flatMap(callsOf));
  for (const name of within) if (scripts[name]) for (const inner of callsOf(name)) within.add(inner);
  return within;
}

/** CI installs Python's tools for the whole machine. Under Ralph they are in the project's own environment. */
function inProjectEnvironment(line: string, tool: Tool | undefined): { line: string; pipPackage?: string } {
  const [call, name] = PYTHON_TOOLS.exec(line) ?? [];
  if (!call || !name) return { line };
  const asModule = `python -m ${name}${line.slice(call.length)}`;
  if (tool === "pip") return { line: `.venv/bin/${asModule}`, pipPackage: name === "unittest" ? undefined : name };
  return { line: tool === "uv" || tool === "poetry" ? `${tool} run ${asModule}` : line };
}

function obstacleTo({ line, folder, obstacle }: CiCommand, facts: ProjectFacts): string | undefined {
  if (obstacle) return obstacle;
  if (NO_UNIT_TEST.test(line)) return "it is no unit test";
  if (/\b(tox|nox)\b/.test(line)) return "it sets up environments of its own";
  if (folder && !/^\.\/?$/.test(folder)) return `it runs in ${folder}, which setup may not prepare`;
  const inferredPrograms = programsIn(Object.values(facts.inferred).join("\n"));
  const missing = programsIn(inProjectEnvironment(line, facts.tool).line).find(
    (program) => !program.includes("/") && !inferredPrograms.includes(program) && !facts.isInstalled(program),
  );
  return missing && `${missing} is not installed`;
}

/** CI often runs one command twice, with and without coverage or with other output. This makes the two equal. */
const withoutReportOptions = (line: string): string =>
  line
    .replace(/^(\w+=\S* )*/, "")
    .replace(/ (run(-script)?|exec|--|-v+|-race|--?(cov|verbose|report|color|ci)\S*)(?= |$)/g, "")
    .replace(/[-:](ci|cov|coverage)$/, "");

/** The inferred `setup` and `build` stay. The inferred `test` stays too, unless CI has a test command that can run here. */
export function gateFromCi(ci: readonly CiCommand[], facts: ProjectFacts): OfferedGate {
  const { inferred, scripts, tool } = facts;
  const checks = ci.flatMap((command) => {
    const purpose = purposeOf(command.line);
    return purpose
      ? { ...inProjectEnvironment(command.line, tool), purpose, why: obstacleTo(command, facts), written: command.line }
      : [];
  });
  const runnable = checks
    .filter(({ why }) => !why)
    .filter(
      ({ line }, index, all) =>
        all.findIndex((other) => withoutReportOptions(other.line) === withoutReportOptions(line)) === index,
    )
    .sort((a, b) => ORDER.indexOf(a.purpose) - ORDER.indexOf(b.purpose));
  const ciHasTest = runnable.some(({ purpose }) => purpose === "test");
  const inferredTest = ciHasTest ? [] : [inferred.test ?? []].flat();
  const lines = [...runnable.map(({ line }) => line), ...inferredTest];
  const repeated = new Set(lines.flatMap((line) => [...scriptsWithin(line, scripts)]));
  const needed = lines.filter((line) => !scriptsCalledBy(line).some((name) => repeated.has(name)));

  const hasTest = needed.length > 0 && (inferredTest.length > 0 || ciHasTest);
  const packages = runnable.flatMap(({ pipPackage }) => (pipPackage && pipPackage !== "pytest" ? pipPackage : []));
  const setup = inferred.setup && [inferred.setup, ...new Set(packages)].join(" ");
  const leftOut = new Map(checks.flatMap(({ written, why }) => (why ? [[written, why] as const] : [])));
  return {
    // A linter alone must not pass for a test command, which would let changes merge untested.
    commands: hasTest
      ? { ...inferred, setup, test: needed.join(" && ") }
      : { ...inferred, setup, build: [inferred.build ?? [], needed].flat().join(" && ") || undefined },
    taken: needed.filter((line) => !inferredTest.includes(line)),
    leftOut: [...leftOut].map(([line, why]) => ({ line, why })),
  };
}
