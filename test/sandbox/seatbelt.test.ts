/** Has the library write the profile for macOS, on any system. Only macOS could show that it is enforced. */
import { expect, onTestFinished, test } from "vitest";
import { seatbelt } from "../../src/sandbox/seatbelt.ts";
import { sandboxProject, TOKEN } from "./fixture.ts";

test.each([false, true])("the profile hides home and checkout (read-only: %s)", async (readOnly) => {
  const { project, cwd, home, root } = sandboxProject();
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "darwin" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
  const { command, cleanUp } = await (await seatbelt(project)).wrap({ argv: ["true"], cwd, readOnly }, false);
  await cleanUp?.();
  const rules = command.argv.join(" ").split(/^(?=\()/m);
  const paths = (rule: string) => rules.filter((text) => text.startsWith(`(${rule}`)).join("");
  for (const hidden of [home, root]) expect(paths("deny file-read*")).toContain(`(subpath "${hidden}")`);
  expect(paths("allow file-read*")).toContain(`(subpath "${cwd}")`);
  expect(paths("allow file-write*").includes(`(subpath "${cwd}")`)).toBe(!readOnly);
  expect(paths("allow file-write*")).not.toContain(root);
  expect(paths("deny file-write-unlink")).toContain(`(${readOnly ? "subpath" : "literal"} "${cwd}")`);
  expect(JSON.stringify(command)).not.toContain(TOKEN);
});
