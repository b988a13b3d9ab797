import { expect, test } from "vitest";
import { commandsOf, toolchainsOf } from "../../src/config/toolchains.ts";

const pkg = (fields = {}) => ({
  "package.json": JSON.stringify({ scripts: { build: "tsc", test: "vitest" }, ...fields }),
});
const VENV = "python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install";

test.each<[Record<string, string>, ...(string | undefined)[]]>([
  [{}],
  [{ ...pkg(), "package-lock.json": "" }, "npm ci", "npm run build", "npm test"],
  [pkg({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }), "npm install --no-package-lock"],
  [{ ...pkg(), "pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile", "pnpm run build", "pnpm test"],
  [{ ...pkg(), "yarn.lock": "" }, "yarn install --frozen-lockfile", "yarn run build", "yarn test"],
  [
    { ...pkg({ packageManager: "yarn@4.1.0" }), "yarn.lock": "", "pnpm-lock.yaml": "" },
    "yarn install --immutable",
    "yarn run build",
    "yarn test",
  ],
  [{ ...pkg(), "bun.lock": "" }, "bun install --frozen-lockfile", "bun run build", "bun run test"],
  [{ "Cargo.toml": "[workspace]" }, "cargo fetch", "cargo build --workspace", "cargo test --workspace"],
  [{ ...pkg({ scripts: undefined }), "go.mod": "" }, "go mod download", "go build ./...", "go test ./..."],
  [{ "pyproject.toml": "[tool.pytest]", "uv.lock": "" }, "uv sync --locked", undefined, "uv run pytest"],
  [{ "pyproject.toml": "[tool.poetry]", tests: "" }, "poetry install", undefined, "poetry run pytest"],
  [{ "requirements.txt": "" }, `${VENV} -r requirements.txt pytest`],
  [
    { "pyproject.toml": '[project]\noptional-dependencies = { test = ["pytest"], docs = [] }' },
    `${VENV} -e '.[test]' pytest`,
    undefined,
    ".venv/bin/python -m pytest",
  ],
  [{ "pom.xml": "", mvnw: "" }, undefined, "./mvnw -B compile", "./mvnw -B test"],
  [{ "build.gradle.kts": "" }, undefined, "gradle assemble", "gradle test"],
  [{ Makefile: "test := 1\r\nall: app\r\nlint check: all\r\n" }, undefined, "make all", "make check"],
  [{ ...pkg({ scripts: {} }), "package-lock.json": "", Makefile: "test:" }, "npm ci", undefined, "make test"],
])("%j", (texts, ...[setup, build, tests]) => {
  expect(commandsOf(toolchainsOf({ names: Object.keys(texts), texts }))).toEqual({ setup, build, test: tests });
});

test("a broken package.json is not taken for a project without tests", () => {
  expect(() => toolchainsOf({ names: ["package.json"], texts: { "package.json": "{" } })).toThrow(
    "package.json is broken",
  );
});
