/** Has the profile for macOS written, on any system. Only macOS can show that it is enforced. */
import { expect, test } from "vitest";
import { seatbelt } from "../../src/sandbox/seatbelt.ts";
import { scratch } from "../support/scratch.ts";
import { startService } from "../support/servers.ts";
import { sandboxProject } from "./fixture.ts";

async function profileFor({ readOnly = false, ports = [] as number[] } = {}) {
  const user = sandboxProject();
  const folder = scratch();
  const backend = await seatbelt(user.project, "/private/var/folders/ab/cd/T");
  const { command } = await backend.wrap(
    { argv: ["true"], cwd: user.cwd, readOnly },
    { env: {}, ports, folder, terminal: false },
  );
  const text = command.argv.join(" ");
  const rules = (start: string) =>
    text
      .split(/^(?=\()/m)
      .filter((rule) => rule.startsWith(`(${start}`))
      .join("");
  return { ...user, folder, text, rules };
}

test.each([false, true])("the profile hides home and checkout (read-only: %s)", async (readOnly) => {
  const { rules, cwd, home, root } = await profileFor({ readOnly });
  for (const hidden of [home, root]) expect(rules("deny file-read*")).toContain(`(subpath "${hidden}")`);
  expect(rules("allow file-read*")).toContain(`(subpath "${cwd}")`);
  expect(rules("allow file-write*").includes(`(subpath "${cwd}")`)).toBe(!readOnly);
  expect(rules("allow file-write*")).not.toContain(root);
  expect(rules("deny file-write-unlink")).toContain(`(${readOnly ? "subpath" : "literal"} "${cwd}")`);
});

test("the network is loopback, less the machine's closed ports, and Unix sockets in the job's own folders", async () => {
  const [closed, open] = [await startService(), await startService()];
  const { text, rules, cwd, folder, project } = await profileFor({ ports: [open.port] });
  expect(text).not.toContain("(allow network*)");
  expect([...rules("allow network-outbound").matchAll(/"(.*)"/g)].map(([, place]) => place!).sort()).toEqual(
    ["localhost:*", cwd, `${folder}/tmp`, `${project.stateDir}/sandbox/host/gate`].sort(),
  );
  expect(text.indexOf(`(deny network-outbound (remote ip "localhost:${closed.port}"))`)).toBeGreaterThan(
    text.lastIndexOf("(allow network-outbound"),
  );
  expect(text).not.toContain(`"localhost:${open.port}"`);
});

test("tools get their temporary folders, links, parent folders and system services", async () => {
  const { text, rules, folder, home } = await profileFor();
  for (const name of ["TMPDIR", "CLAUDE_CODE_TMPDIR", "TMPPREFIX", "xcrun_db", "java.io.tmpdir"]) {
    expect(text).toMatch(new RegExp(`${name}=['"]*${folder}/tmp`));
  }
  expect(text).toContain(`-Duser.home=${home}/`);
  expect(rules("deny file-write*")).not.toContain(`(subpath "${folder}")`);
  expect(rules("allow file-read* file-write*")).toContain("^/private/var/folders/ab/cd/T/tmp");
  expect(rules("allow file-read-metadata")).toContain("SYMLINK");
  expect(rules("allow file-read-data")).toContain(`(literal "${home}")`);
  expect(rules("allow mach-lookup")).toMatch(/configd[^]*DNSConfiguration[^]*FSEvents/);
});
