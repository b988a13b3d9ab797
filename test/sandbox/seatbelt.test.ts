import { expect, test } from "vitest";
import { layOut } from "../../src/sandbox/layout.ts";
import { fileRules } from "../../src/sandbox/seatbelt.ts";
import { sandboxProject } from "./fixture.ts";

test.each([false, true])("the rules for macOS hide home and checkout (read-only: %s)", (readOnly) => {
  const { project, cwd, home, root } = sandboxProject();
  const rules = fileRules(layOut(project, { argv: [], cwd, readOnly }, []), [home]);
  expect(rules.denyRead).toEqual(expect.arrayContaining([home, root]));
  expect(rules.allowRead).toEqual(expect.arrayContaining([cwd, `${root}/.git/objects`]));
  const outside = rules.allowWrite.filter((path) => !path.startsWith(`${project.stateDir}/sandbox/`));
  expect(outside).toEqual(readOnly ? [] : [cwd]);
});
