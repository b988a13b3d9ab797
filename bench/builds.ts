import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";

export const RELEASE = "fa12c7f";

/** A built Ralph. */
export interface Build {
  main: string;
  /** Its sandbox has a closed network, so the stand-in agent's port must be allowed. */
  closesNetwork: boolean;
  /** The module, beside `main`, whose one class spaces out writes to GitHub. */
  writeThrottle: string;
}

const root = resolve(import.meta.dirname, "..");

export const current: Build = {
  main: join(root, "dist/main.js"),
  closesNetwork: true,
  writeThrottle: "providers/github/client/write-throttle.js",
};

/** The release that is built in `folder`. Without one, it is built from git's history, once. */
export async function release(folder?: string): Promise<Build> {
  const main = resolve(folder ?? (await buildRelease()), "dist/main.js");
  if (!existsSync(main)) throw new Error(`There is no ${main}. Run \`npm ci\` in a checkout of ${RELEASE}.`);
  return { main, closesNetwork: false, writeThrottle: "github/client/pace.js" };
}

async function buildRelease(): Promise<string> {
  const folder = join(homedir(), ".cache/ralph-bench", RELEASE);
  const built = join(folder, ".built");
  if (existsSync(built)) return folder;
  console.error(`Building ${RELEASE} in ${folder}.`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await execa("git", ["archive", RELEASE], { cwd: root, buffer: { stdout: false } }).pipe("tar", ["-x", "-C", folder]);
  await execa("npm", ["ci", "--ignore-scripts"], { cwd: folder });
  await execa("npm", ["run", "build"], { cwd: folder });
  writeFileSync(built, "");
  return folder;
}
