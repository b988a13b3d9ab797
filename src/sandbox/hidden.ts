/** What no job may see unless it is granted. */
import { basename, dirname, join } from "node:path";
import type { Project } from "../config/project.ts";
import { systemFile } from "../process/table.ts";
import { existing, homesOf } from "./paths.ts";

/** People's files, other disks (Windows' own, under WSL), and what running programs keep. */
const PLACES = ["/home", "/root", "/Users", "/mnt", "/media", "/Volumes", "/tmp", "/var/tmp", "/run", "/var/run"];

/** Root can read these without any capability. */
const ROOTS_SECRETS = ["shadow", "shadow-", "gshadow", "gshadow-", "ssh", "ssl/private"].map((name) => `/etc/${name}`);

/** Variables with which people move such things out of their home. */
const MOVED = [
  ...["TMPDIR", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"],
  ...["SSH_AUTH_SOCK", "GNUPGHOME", "GH_CONFIG_DIR", "GIT_CONFIG_GLOBAL", "NETRC", "DOCKER_CONFIG", "KUBECONFIG"],
  ...["AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE", "AZURE_CONFIG_DIR", "CLOUDSDK_CONFIG"],
  ...["GOOGLE_APPLICATION_CREDENTIALS", "CARGO_HOME", "NPM_CONFIG_USERCONFIG"],
  ...["COPILOT_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"],
];

export const privatePlaces = (env: NodeJS.ProcessEnv): string[] =>
  existing([...PLACES, ...ROOTS_SECRETS, ...homesOf(env), ...MOVED.map((name) => env[name])]).filter(
    (path) => path !== "/" && path !== "/dev/null",
  );

/** The checkout, the main one if that is another, and Ralph's worktrees and journals. */
export const projectPlaces = ({ root, gitDir, stateDir }: Project): string[] =>
  existing([root, gitDir, basename(gitDir) === ".git" ? dirname(gitDir) : undefined, stateDir]);

/** What a worktree's own `.git` refers to: the objects, those that they in turn borrow, and the hooks. */
export function sharedWithWorktrees(gitDir: string): string[] {
  const borrowed = systemFile(join(gitDir, "objects/info/alternates")).split("\n");
  return [join(gitDir, "objects"), join(gitDir, "hooks"), ...borrowed];
}

/** A read-only mount does not keep anyone from talking to a socket on it. */
export const listeningSockets = (): string[] =>
  existing([...new Set(systemFile("/proc/net/unix").match(/(?<=\d )\/.*$/gm))]);
