import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { commands } from "../../src/cli/commands/index.ts";
import { definitionOf, commandName } from "../../src/cli/help.ts";
import { VARIABLES } from "../../src/prompts/variables.ts";

const guides = readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
const pages = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...guides];
const read = (path: string) => readFileSync(path, "utf8");
const anchors = (path: string) =>
  [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(pages)("the links of %s lead somewhere", (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor && !anchors(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each(pages)("the commands and flags in %s exist", (page) => {
  const flags = new Map(
    commands.map((command) => [commandName(command), definitionOf(command).options.flatMap(({ nameSet }) => nameSet)]),
  );
  const uses = [...read(page).matchAll(/(?:^|`)ralph ([a-z]+)([^`#|&\n]*)/gm)].filter(([, name]) => name !== "help");
  const wrong = uses.filter(([, name, rest]) => {
    const used = rest!.replace(/"[^"]*"| -- .*/g, "").match(/(?<= )--?[a-z][\w-]*/gi) ?? [];
    return !flags.has(name!) || used.some((flag) => flag !== "--help" && !flags.get(name!)!.includes(flag));
  });
  expect(wrong.map(([use]) => use)).toEqual([]);
});

test("the README lists every page", () => {
  expect(guides.filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test("every name that a mode may use is described", () => {
  expect(VARIABLES.filter((name) => !read("docs/modes.md").includes(`\`${name}\``))).toEqual([]);
});
