/** Finds where programs are installed, so that they work inside while the logins beside them stay hidden. */
import { existsSync, readdirSync, readlinkSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import type { Project } from "../config/project.ts";
import { isProgram } from "../process/find-program.ts";
import { TOOL_LOCATIONS } from "./environment.ts";
import { homesOf, realPath, folderHolds } from "./paths.ts";

/** Version managers, whose shims on the PATH need these folders. */
const VERSION_MANAGERS = [
  [".nvm", ".fnm", ".local/share/fnm", ".volta/tools", ".bun/install/global", ".local/share/pnpm"],
  [".asdf", ".tool-versions", ".local/share/mise", ".sdkman", ".rbenv", ".rustup"],
  [".pyenv", ".local/share/uv/python"],
].flat();

/** Folders that many programs share, or that hold logins. None is shown whole for the sake of one tool. */
const SHARED_FOLDERS = [
  ".local",
  ".local/share",
  ".local/state",
  ".config",
  ".cache",
  ".cargo",
  ".ssh",
  ".gnupg",
  "Library",
];

/** A folder that holds one of these is nothing but an installation: of Python, conda, Homebrew, Go or Java. */
const INSTALLATION_MARKERS = ["pyvenv.cfg", "conda-meta", "Cellar", "pkg/tool", "lib/jvm.cfg"];
/** Of any other folder with a `bin` in it, only these are shown. */
const INSTALLATION_PARTS = ["bin", "lib", "lib64", "libexec", "include", "share"];

/** Not searched for links: they hold many, and all lead to the system's own files. */
const SYSTEM_BIN_FOLDERS = ["/usr/bin", "/usr/sbin", "/bin", "/sbin"];

/** All that the user's PATH and toolchain variables lead to. */
export function installedTools(project: Project): string[] {
  const { env } = project;
  const folders = (env.PATH ?? "").split(delimiter).flatMap((entry) => (isAbsolute(entry) ? resolve(entry) : []));
  const searched = [...new Set(folders)].filter((folder) => !SYSTEM_BIN_FOLDERS.includes(folder));
  return safeToShow(project, [
    ...homesOf(env).flatMap((home) => VERSION_MANAGERS.map((manager) => join(home, manager))),
    ...TOOL_LOCATIONS.flatMap((name) => env[name] ?? []),
    ...(env.VOLTA_HOME ? [join(env.VOLTA_HOME, "tools")] : []),
    ...searched.flatMap((folder) => [folder, ...installationAround(folder)]),
    ...searched.flatMap(linksIn).flatMap((link) => filesNeededBy(link, project.root)),
  ]);
}

/** The files and folders that one program needs in order to run. */
export const installationOf = (project: Project, program: string): string[] =>
  safeToShow(project, filesNeededBy(program, project.root));

function filesNeededBy(program: string, checkout: string): string[] {
  if (!isProgram(program)) return [];
  const around = installationAround(dirname(program));
  // An agent may have written the checkout's links, so they do not get to choose what is shown.
  const target = folderHolds(checkout, program) ? undefined : targetOf(program);
  return [...(around.length > 0 ? around : [program]), ...(target ? filesNeededBy(target, checkout) : [])];
}

function installationAround(folder: string): string[] {
  const packages = /^.*?\/node_modules(?=\/|$)/.exec(folder);
  if (packages) return [packages[0]];
  if (basename(folder) !== "bin") return [];
  const prefix = dirname(folder);
  const whole = INSTALLATION_MARKERS.some((sign) => existsSync(join(prefix, sign)));
  return [...(whole ? [prefix] : []), ...INSTALLATION_PARTS.map((part) => join(prefix, part))];
}

function safeToShow({ env, root }: Project, paths: string[]): string[] {
  const shared = homesOf(env).flatMap((home) => [
    home,
    ...SHARED_FOLDERS.map((folder) => realPath(join(home, folder))),
  ]);
  return [...new Set(paths)].filter((path) => {
    const target = realPath(path);
    return target && !shared.includes(target) && (!folderHolds(root, path) || folderHolds(root, target));
  });
}

function linksIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}

function targetOf(path: string): string | undefined {
  try {
    return resolve(realPath(dirname(path)) ?? dirname(path), readlinkSync(path));
  } catch {
    return undefined;
  }
}
