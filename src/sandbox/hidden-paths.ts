/** What no job may see unless it is allowed by name. */
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Project } from "../config/project.ts";
import { readOrEmpty } from "../files.ts";
import { existingPaths, homesOf } from "./paths.ts";

/** People's files, other disks (Windows' own, under WSL), and what running programs keep. */
const PRIVATE_FOLDERS = [
  "/home",
  "/root",
  "/Users",
  "/mnt",
  "/media",
  "/Volumes",
  "/tmp",
  "/var/tmp",
  "/run",
  "/var/run",
];

/** Root can read these without any capability. */
const ROOTS_SECRETS = ["shadow", "shadow-", "gshadow", "gshadow-", "ssh", "ssl/private"].map((name) => `/etc/${name}`);

/** Variables with which people move logins and settings out of their home. */
const RELOCATING_VARIABLES = [
  ["TMPDIR", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"],
  ["SSH_AUTH_SOCK", "GNUPGHOME", "GH_CONFIG_DIR", "GIT_CONFIG_GLOBAL", "NETRC", "DOCKER_CONFIG", "KUBECONFIG"],
  ["AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE", "AZURE_CONFIG_DIR", "CLOUDSDK_CONFIG"],
  ["GOOGLE_APPLICATION_CREDENTIALS", "CARGO_HOME", "NPM_CONFIG_USERCONFIG"],
  ["COPILOT_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"],
].flat();

export const privatePaths = (env: NodeJS.ProcessEnv): string[] =>
  existingPaths([
    ...PRIVATE_FOLDERS,
    ...ROOTS_SECRETS,
    ...homesOf(env),
    ...RELOCATING_VARIABLES.map((name) => env[name]),
  ]).filter((path) => path !== "/" && path !== "/dev/null");

/** The checkout, the main checkout if this is a linked worktree, and Ralph's worktrees and journals. */
export const projectPaths = ({ root, gitDir, stateDir }: Project): string[] =>
  existingPaths([root, gitDir, basename(gitDir) === ".git" ? dirname(gitDir) : undefined, stateDir]);

/** What a worktree's own `.git` refers to: the objects, those that they borrow, the submodules', and the hooks. */
export function sharedWithWorktrees(gitDir: string): string[] {
  const borrowed = readOrEmpty(join(gitDir, "objects/info/alternates")).split("\n");
  const owners = [gitDir, ...foldersIn(join(gitDir, "worktrees"))];
  const submodules = owners.flatMap((owner) => objectsUnder(join(owner, "modules")));
  return [join(gitDir, "objects"), join(gitDir, "hooks"), ...borrowed, ...submodules];
}

const foldersIn = (folder: string): string[] =>
  (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(folder, name));

/** The object folders of submodules, nested ones too. Their settings stay hidden, because they may hold a login. */
const objectsUnder = (modules: string): string[] =>
  foldersIn(modules).flatMap((folder) =>
    existsSync(join(folder, "HEAD"))
      ? [join(folder, "objects"), ...objectsUnder(join(folder, "modules"))]
      : objectsUnder(folder),
  );

/** The machine's Unix sockets. They must be hidden, because a read-only mount does not stop a job from connecting. */
export const listeningSockets = (): string[] =>
  existingPaths([...new Set(readOrEmpty("/proc/net/unix").match(/(?<=\d )\/.*$/gm))]);
