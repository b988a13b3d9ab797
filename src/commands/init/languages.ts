import type { Tool, Toolchain } from "../../config/toolchains.ts";
import { UserError } from "../../errors.ts";
import { oneLine } from "../../text/bound.ts";

/** Setup runs before the first task has written a manifest, and must not fail for want of one. */
const ifExists = (manifest: string, command: string): string => `test ! -f ${manifest} || ${command}`;

const node = (tool: Tool, build?: string): Toolchain => ({
  tool,
  setup: ifExists("package.json", `${tool} install`),
  build,
  test: `${tool} test`,
});

/** `names` are what --language accepts. A detected tool of the `family` is preferred to the `starter`. */
const STARTERS: { names: string[]; family: Tool[]; starter: Toolchain }[] = [
  {
    names: ["node", "javascript", "typescript", "js", "ts"],
    family: ["npm", "pnpm", "yarn", "bun"],
    starter: node("npm", "npm run build --if-present"),
  },
  { names: ["pnpm"], family: ["pnpm"], starter: node("pnpm", "pnpm run --if-present build") },
  { names: ["yarn"], family: ["yarn"], starter: node("yarn") },
  { names: ["bun"], family: ["bun"], starter: node("bun") },
  { names: ["rust"], family: ["cargo"], starter: { tool: "cargo", build: "cargo build", test: "cargo test" } },
  { names: ["go", "golang"], family: ["go"], starter: { tool: "go", build: "go build ./...", test: "go test ./..." } },
  {
    names: ["python"],
    family: ["pip", "uv", "poetry"],
    starter: {
      tool: "pip",
      // The install of pytest comes last, because the packages that CI's checks need are appended to this command.
      setup: [
        "python3 -m venv .venv && echo '*' > .venv/.gitignore",
        `(${ifExists("requirements.txt", ".venv/bin/pip install -r requirements.txt")})`,
        `(${ifExists("pyproject.toml", ".venv/bin/pip install -e .")})`,
        ".venv/bin/pip install pytest",
      ].join(" && "),
      test: ".venv/bin/python -m pytest",
    },
  },
  {
    names: ["java"],
    family: ["maven", "gradle"],
    starter: { tool: "maven", build: "mvn -B compile", test: "mvn -B test" },
  },
  {
    names: ["gradle", "kotlin"],
    family: ["gradle"],
    starter: { tool: "gradle", build: "gradle assemble", test: "gradle test" },
  },
  { names: ["make", "c", "c++"], family: ["make"], starter: { tool: "make", build: "make", test: "make test" } },
];

/** The toolchain for `--language`: the one that was detected in the project, or else a starter for that language. */
export function toolchainFor(language: string, detected: Toolchain[]): Toolchain {
  const word = language.trim().toLowerCase();
  const match = STARTERS.find(({ names, starter }) => names.includes(word) || starter.tool === word);
  if (!match) {
    throw new UserError(
      `--language cannot be "${oneLine(language, 60)}".`,
      `It must be one of ${STARTERS.map(({ names }) => names[0]).join(", ")}.`,
    );
  }
  const inUse = detected.find(({ tool }) => match.family.includes(tool));
  return inUse
    ? { ...inUse, test: inUse.test ?? (inUse.tool === match.starter.tool ? match.starter.test : undefined) }
    : match.starter;
}
