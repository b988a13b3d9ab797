import { randomUUID } from "node:crypto";
import { execa } from "execa";
import type { Project } from "../config/project.ts";
import { UserError } from "../errors.ts";
import { findProgram } from "../process/find-program.ts";
import { oneLine } from "../text/bound.ts";
import type { SandboxBackend } from "./backend.ts";
import { makeMountPoints } from "./home.ts";
import { homeInside, fileViewFor } from "./layout.ts";
import { relayFailed, withRelay } from "./network/relay.ts";
import { realPath } from "./paths.ts";
import type { Job } from "./sandbox.ts";
import { isBindMount, type Mount } from "./file-view.ts";

const ENGINE_TIMEOUT_MS = 60_000;
/** What the engine's own client needs of the user's environment. */
const CLIENT_VARIABLE = /^(PATH|HOME|DBUS_SESSION_BUS_ADDRESS|SSH_AUTH_SOCK|(DOCKER|CONTAINERS?|PODMAN|XDG)_\w+)$/;
/** The client may need the company's proxy to fetch the image, while the job gets the sandbox's. */
const PROXY_VARIABLE = /^(HTTPS?|NO)_PROXY$/i;
const OR_USE_DEFAULT_SANDBOX = 'Or choose sandbox = "on", which needs no container.';

interface ContainerRun {
  name: string;
  image: string;
  /** The flags under which files made inside belong to the user. */
  user: string[];
  mounts: Mount[];
  home: string;
  /** Mostly names only: the client takes the values from its environment, where other users cannot read them. */
  variables: string[];
  terminal: boolean;
}

export async function container(project: Project): Promise<SandboxBackend> {
  const { image } = project.config;
  if (!image) {
    throw new UserError(
      'sandbox = "container" needs an image.',
      "Set image to one that holds Node, your agent and your tools.",
    );
  }
  const client = Object.fromEntries(
    Object.entries(project.env).flatMap(([name, value]) =>
      value && (CLIENT_VARIABLE.test(name) || PROXY_VARIABLE.test(name)) ? [[name, value]] : [],
    ),
  );
  const { engine, user } = await findEngine(client);

  return {
    remedy: `Check that \`${engine} run --rm ${image} node --version\` works. ${OR_USE_DEFAULT_SANDBOX}`,
    privateLoopback: true,
    async wrap(job, { env, ports, folder, terminal }) {
      const view = fileViewFor(project, job, []);
      view.show("read", [folder]);
      view.dropHidden();
      // The engine would create the mount points as root, and the user could not remove them.
      makeMountPoints(view);
      const name = `ralph-${randomUUID()}`;
      const entries = Object.entries(env).filter(([variable]) => variable !== "HOME");
      const variables = entries.map(([variable, value]) =>
        PROXY_VARIABLE.test(variable) ? `${variable}=${value}` : variable,
      );
      const values = Object.fromEntries(entries.filter(([variable]) => !PROXY_VARIABLE.test(variable)));
      const run = { name, image, user, mounts: view.mounts, home: homeInside(project.env), variables, terminal };
      // A container outlives its client.
      const removal = ["rm", "--force", "--volumes", name];
      return {
        command: {
          argv: [engine, ...runArguments({ ...job, argv: withRelay("node", { folder, ports }, job.argv) }, run)],
          cwd: job.cwd,
          env: { ...values, ...client },
          ifOrphaned: { argv: [engine, ...removal], env: client },
        },
        failedToStart: (result) => result.exitCode === 125 || relayFailed(result),
        cleanUp: () => runEngine(engine, removal, client),
      };
    },
  };
}

function runArguments(job: Job, run: ContainerRun): string[] {
  const [program = "", ...args] = job.argv;
  return [
    ["run", "--rm", "--interactive", "--init", "--name", run.name, ...(run.terminal ? ["--tty"] : []), ...run.user],
    ["--network", "none", "--cap-drop", "ALL", "--security-opt", "no-new-privileges"],
    // Under SELinux, the alternative is to relabel the user's files.
    ["--security-opt", "label=disable"],
    ...run.mounts.filter(isBindMount).flatMap(({ kind, source, path }) => {
      const fields = ["type=bind", `source=${source}`, `target=${path}`, ...(kind === "read" ? ["readonly"] : [])];
      return ["--mount", fields.map(csvField).join(",")];
    }),
    ...[`HOME=${run.home}`, ...run.variables].flatMap((variable) => ["--env", variable]),
    ["--workdir", realPath(job.cwd) ?? job.cwd, "--entrypoint", program, "--", run.image, ...args],
  ].flat();
}

const csvField = (field: string): string => (/[",\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field);

/** Reads the engine's `info`. Rootless Docker maps the container's root to the user, and Podman has a flag for it. */
export function userFlags(info: string, uid: number, gid: number): string[] {
  if (/^\s*rootless: true$/m.test(info)) return ["--userns=keep-id"];
  return /^\s*rootless$/m.test(info) ? ["--user", "0:0"] : ["--user", `${uid}:${gid}`];
}

async function findEngine(env: Record<string, string>): Promise<{ engine: string; user: string[] }> {
  const failures: string[] = [];
  for (const engine of ["docker", "podman"].flatMap((name) => findProgram(name, env.PATH) ?? [])) {
    const { failed, stdout, stderr } = await runEngine(engine, ["info"], env);
    if (!failed) return { engine, user: userFlags(stdout, process.getuid?.() ?? 0, process.getgid?.() ?? 0) };
    failures.push(`${engine}: ${oneLine(stderr, 300) || "no answer"}`);
  }
  throw failures.length > 0
    ? new UserError(`No container engine is running. ${failures.join("; ")}`, `Start it. ${OR_USE_DEFAULT_SANDBOX}`)
    : new UserError('sandbox = "container" needs Docker or Podman.', `Install one of them. ${OR_USE_DEFAULT_SANDBOX}`);
}

const runEngine = (
  engine: string,
  args: string[],
  env: Record<string, string>,
): Promise<{ failed: boolean; stdout: string; stderr: string }> =>
  // Detached, so that Ctrl-C does not cut off a removal.
  execa(engine, args, { env, extendEnv: false, input: "", detached: true, reject: false, timeout: ENGINE_TIMEOUT_MS });
