/** The commands that a project's top-level files call for. */
import * as z from "zod";
import { messageOf, UserError } from "../errors.ts";
import { tryToml } from "./toml.ts";

export interface GateCommands {
  setup?: string;
  build?: string;
  test?: string;
}

export type Tool =
  ("npm" | "pnpm" | "yarn" | "bun") | ("pip" | "uv" | "poetry") | ("cargo" | "go" | "maven" | "gradle" | "make");

export interface Toolchain extends GateCommands {
  tool: Tool;
}

export interface TopLevel {
  /** The files and folders that a worktree will have. */
  names: string[];
  /** The text of each of `MANIFESTS` that the project has. */
  texts: Record<string, string>;
}

const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];
export const MANIFESTS = ["package.json", "Cargo.toml", "pyproject.toml", ...MAKEFILES];
export const NODE_LOCKS = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
  "npm-shrinkwrap.json": "npm",
} as const;

const PackageJson = z.object({
  packageManager: z.string().catch(""),
  scripts: z.object({ build: z.string().catch(""), test: z.string().catch("") }).catch({ build: "", test: "" }),
});

function readPackage(text: string): z.infer<typeof PackageJson> {
  try {
    return PackageJson.parse(JSON.parse(text));
  } catch (error) {
    throw new UserError(
      `Cannot tell how to test this project, since package.json is broken: ${messageOf(error)}`,
      "Mend it, or set setup, build and test in ralph.toml.",
    );
  }
}

function node({ names, texts }: TopLevel): Toolchain | undefined {
  if (texts["package.json"] === undefined) return undefined;
  const { packageManager, scripts } = readPackage(texts["package.json"]);
  const locked = Object.entries(NODE_LOCKS).flatMap(([name, tool]) => (names.includes(name) ? [tool] : []));
  const tool = Object.values(NODE_LOCKS).find((name) => packageManager.startsWith(`${name}@`)) ?? locked[0] ?? "npm";
  const modernYarn = names.includes(".yarnrc.yml") || /^yarn@(?!1\.)/.test(packageManager);
  // Setup must write no lock file, or it would become part of every change.
  const [withLock, withoutLock] = {
    npm: ["npm ci", "npm install --no-package-lock"],
    pnpm: ["pnpm install --frozen-lockfile", "pnpm install --no-lockfile"],
    bun: ["bun install --frozen-lockfile", "bun install --no-save"],
    yarn: modernYarn
      ? ["yarn install --immutable", "yarn install"]
      : ["yarn install --frozen-lockfile", "yarn install --no-lockfile"],
  }[tool];
  const tested = scripts.test && !scripts.test.includes("no test specified");
  return {
    tool,
    setup: locked.includes(tool) ? withLock : withoutLock,
    build: scripts.build ? `${tool} run build` : undefined,
    // `bun test` is bun's own runner, not the script.
    test: tested ? `${tool === "bun" ? "bun run" : tool} test` : undefined,
  };
}

function cargo({ texts }: TopLevel): Toolchain | undefined {
  if (texts["Cargo.toml"] === undefined) return undefined;
  const scope = tryToml(texts["Cargo.toml"])?.workspace ? " --workspace" : "";
  return { tool: "cargo", setup: "cargo fetch", build: `cargo build${scope}`, test: `cargo test${scope}` };
}

const go = ({ names }: TopLevel): Toolchain | undefined =>
  names.includes("go.mod")
    ? { tool: "go", setup: "go mod download", build: "go build ./...", test: "go test ./..." }
    : undefined;

const PyProject = z.object({
  project: z.object({ "optional-dependencies": z.record(z.string(), z.unknown()).default({}) }).optional(),
});

function python({ names, texts }: TopLevel): Toolchain | undefined {
  const manifest = texts["pyproject.toml"];
  const requirements = names.filter((name) => /^((dev|test)[-_])?requirements([-_](dev|tests?))?\.txt$/.test(name));
  if (manifest === undefined && requirements.length === 0 && !names.includes("setup.py")) return undefined;
  const tested =
    manifest?.includes("pytest") || names.some((name) => /^(tests?|pytest\.ini|test_.*\.py|.*_test\.py)$/.test(name));
  const test = (command: string): string | undefined => (tested ? command : undefined);
  const project = PyProject.safeParse(tryToml(manifest ?? "")).data?.project;
  const extras = ["dev", "test", "tests"].filter((name) => project?.["optional-dependencies"][name]);

  if (names.includes("uv.lock")) {
    const setup = ["uv sync --locked", ...extras.map((name) => `--extra ${name}`)].join(" ");
    return { tool: "uv", setup, test: test(`uv run ${manifest?.includes("pytest") ? "" : "--with pytest "}pytest`) };
  }
  if (names.includes("poetry.lock") || manifest?.includes("[tool.poetry]")) {
    return { tool: "poetry", setup: "poetry install", test: test("poetry run pytest") };
  }
  const ownPackage =
    project || names.includes("setup.py") ? [extras.length ? `-e '.[${extras.join(",")}]'` : "-e ."] : [];
  const packages = [...requirements.map((name) => `-r ${name}`), ...ownPackage, "pytest"].join(" ");
  return {
    tool: "pip",
    setup: `python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install ${packages}`,
    test: test(".venv/bin/python -m pytest"),
  };
}

function maven({ names }: TopLevel): Toolchain | undefined {
  if (!names.includes("pom.xml")) return undefined;
  const mvn = names.includes("mvnw") ? "./mvnw" : "mvn";
  return { tool: "maven", build: `${mvn} -B compile`, test: `${mvn} -B test` };
}

function gradle({ names }: TopLevel): Toolchain | undefined {
  if (!names.some((name) => /^(build|settings)\.gradle(\.kts)?$/.test(name))) return undefined;
  const program = names.includes("gradlew") ? "./gradlew" : "gradle";
  return { tool: "gradle", build: `${program} assemble`, test: `${program} test` };
}

function make({ texts }: TopLevel): Toolchain | undefined {
  const text = MAKEFILES.map((name) => texts[name]).find((found) => found !== undefined);
  if (text === undefined) return undefined;
  const targets = [...text.matchAll(/^(\w[\w ./-]*)::?(?![:=])/gm)].flatMap(([, line = ""]) => line.split(" "));
  const first = (...wanted: string[]): string | undefined =>
    wanted.filter((name) => targets.includes(name)).map((name) => `make ${name}`)[0];
  return { tool: "make", build: first("build", "all"), test: first("test", "tests", "check") };
}

export const toolchainsOf = (top: TopLevel): Toolchain[] =>
  [node, cargo, go, python, maven, gradle, make].flatMap((detect) => detect(top) ?? []);

/** The first toolchain with tests decides, since many projects have a package.json only for their tools. */
export function commandsOf(toolchains: Toolchain[]): GateCommands {
  const [first] = toolchains;
  const main = toolchains.find(({ test }) => test) ?? first;
  // A Makefile has no setup command, so the first toolchain supplies that.
  return { setup: (main?.tool === "make" ? first : main)?.setup, build: main?.build, test: main?.test };
}
