import { expect, test } from "vitest";
import { setKeys } from "../../../src/commands/init/toml-edit.ts";

test.each([
  ["", 'test = "new"\n'],
  ["merge = false", 'merge = false\ntest = "new"\n'],
  ['# Why\n  Test="a # b"  # kept\nmerge = false\n', '# Why\n  Test="new"  # kept\nmerge = false\n'],
  ['\uFEFFtest = ""\r\n# end\r\n', '\uFEFFtest = "new"\r\n# end\r\n'],
  ['test = """\n# a\n[b]\n""" # kept\n', 'test = "new" # kept\n'],
  ['build = """\ntest = 1\n"""\n', 'build = """\ntest = 1\n"""\ntest = "new"\n'],
  ["copy = [\r\n]\r\n\r\n[a]\r\ntest = 1\r\n", 'copy = [\r\n]\r\ntest = "new"\r\n\r\n[a]\r\ntest = 1\r\n'],
  ["\uFEFF# Mine\n[agents.a]\n", '\uFEFFtest = "new"\n# Mine\n[agents.a]\n'],
])("sets a key in %j", (before, after) => {
  expect(setKeys(before, { test: "new" })).toBe(after);
});

test("writes any text as TOML", () => {
  expect(setKeys("", { test: 'a "$&" \\', build: false })).toBe('test = "a \\"$&\\" \\\\"\nbuild = false\n');
});
