import { expect, test } from "vitest";
import { isMet, requiredVersions, versionIn } from "../../src/config/required-versions.ts";
import { toolsNeeded } from "../../src/runtime/tool-check.ts";

test.each([
  [".nvmrc", "v22.1.0\r\n", "v22.14.0", "v20.20.2"],
  ["package.json", '{"engines":{"node":"^18.18 || >=22"}}', "v23.0.0", "v20.20.2"],
  [".python-version", "3.12.1", "Python 3.12.9", "Python 3.11.7"],
  ["pyproject.toml", '[project]\nrequires-python = ">=3.12, !=3.13.0, <4"', "Python 3.14.0", "Python 3.11.7"],
  ["pyproject.toml", '[project]\nrequires-python = "~=3.12.0"', "Python 3.12.4", "Python 3.13.0"],
  ["go.mod", "module a\n\ngo 1.22.3\n", "go version go1.23.0 linux/amd64", "go version go1.22.1 linux/amd64"],
  ["rust-toolchain.toml", '[toolchain]\nchannel = "1.80.0"', "rustc 1.80.1 (3f5fd8dd4 2024-08-06)", "rustc 1.79.0"],
  [".tool-versions", "ruby 3\njava temurin-21.0.2+13", 'openjdk version "21" 2023-09-19', 'openjdk version "17.0.9"'],
])("%s with %j", (file, text, fitting, other) => {
  const [required] = requiredVersions({ names: [file], texts: { [file]: text } });
  expect([fitting, other].map((output) => isMet(required!, versionIn(output)!))).toEqual([true, false]);
});

test("a name in place of a version asks for nothing", () => {
  expect(requiredVersions({ names: [], texts: { ".nvmrc": "lts/*", "rust-toolchain": "nightly-2024-01-01" } })).toEqual(
    [],
  );
});

test.each([
  [{ setup: "pnpm install", test: "CI=1 pnpm test && (cd a; cargo test)" }, ["pnpm", "cargo"]],
  [{ setup: "npm install --global pnpm && pnpm install" }, ["npm"]],
  [{ test: "./gradlew test | node -e 'a; go'" }, ["java", "node"]],
])("%j needs %j", (commands, tools) => {
  expect([...toolsNeeded(commands).keys()]).toEqual(tools);
});
