import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";

/** One call of the agent. Its methods act from inside the agent's process, and so from inside the sandbox. */
export interface Call {
  mode: string;
  /** `RALPH_TASK`. */
  task: string;
  prompt: string;
  cwd: string;
  env: Record<string, string>;
  sh(command: string, input?: string): Promise<{ code: number; output: string }>;
  write(files: Record<string, string>): Promise<void>;
  /** Never answers, as an agent that is still at work when it is stopped. */
  hang(): Promise<never>;
  readonly running: boolean;
}

/** The final message, alone or with an exit code. */
export type Answer = string | { message: string; code: number };
export type Behaviour = (call: Call) => Answer | Promise<Answer>;

export const complete = (text = "Done.") => `${text}\n\n<promise>COMPLETE</promise>`;
export const blocked = (why: string) => `${why}\n\n<promise>BLOCKED</promise>`;
export const approved = (text = "No defects.") => `${text}\n\n<verdict>APPROVED</verdict>`;
export const changesRequested = (findings: string) => `${findings}\n\n<verdict>REQUEST_CHANGES</verdict>`;

/** Writes the files and says that it is done. */
export const writes =
  (files: Record<string, string>, text?: string): Behaviour =>
  async (call) => {
    await call.write(files);
    return complete(text);
  };

/** A behaviour for each call in turn. The last one serves all later calls. */
function inTurn(...turns: (Behaviour | string)[]): Behaviour {
  let calls = 0;
  return (call) => {
    const turn = turns[Math.min(calls++, turns.length - 1)]!;
    return typeof turn === "string" ? turn : turn(call);
  };
}

export const implement: Behaviour = (call) =>
  writes({ [`src/task-${call.task}.txt`]: `Task ${call.task}\n` }, `Add the file for task ${call.task}`)(call);

export const fix: Behaviour = async (call) => {
  await call.sh(`mkdir -p src && echo Fixed >> src/task-${call.task}.txt`);
  return complete("Fix what was found");
};

/** Passed as text, because the sandbox may hide the folder that this file is in. */
const relay = `
const { env, stdout } = process;
const socket = require("net").connect(process.argv[1], "127.0.0.1").setNoDelay();
const send = (message) => socket.write(JSON.stringify(message) + "\\n");
send({ mode: env.RALPH_MODE, task: env.RALPH_TASK, prompt: require("fs").readFileSync(0, "utf8"), cwd: process.cwd(), env });
require("readline").createInterface({ input: socket }).on("line", (line) => {
  const { command, input, message, code } = JSON.parse(line);
  if (command === undefined) return stdout.write(message, () => process.exit(code));
  const result = require("child_process").spawnSync("sh", ["-c", command], { input, encoding: "utf8" });
  send({ code: result.status, output: result.stdout + result.stderr });
});`;

/** A `command` agent: a real process that asks the test what to do. */
export class ScriptedAgent {
  /** What it does in each mode. A call in any other mode fails the test. */
  readonly modes: Record<string, Behaviour> = {
    implement,
    review: () => approved(),
    fix,
    "fix-bot": fix,
    "feature-pr": () => "Adds the feature.",
  };
  readonly calls: Call[] = [];
  /** What behaviours threw. */
  readonly problems: unknown[] = [];
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer({ noDelay: true }, (socket) => void this.#serve(socket));

  static async start() {
    const agent = new ScriptedAgent();
    await once(agent.#server.listen(0, "127.0.0.1"), "listening");
    return agent;
  }

  get command() {
    return [process.execPath, "--eval", relay, String((this.#server.address() as AddressInfo).port)];
  }

  /** The setting that lets the command reach this process from inside the sandbox. */
  get sandboxAllow() {
    return { hosts: [`localhost:${this.command.at(-1)}`] };
  }

  /** The calls so far, such as `implement 1`. */
  get story() {
    return this.calls.map(({ mode, task }) => `${mode} ${task}`.trim());
  }

  on(mode: string, ...turns: (Behaviour | string)[]) {
    this.modes[mode] = inTurn(...turns);
  }

  callsIn(mode: string, task?: string | number) {
    return this.calls.filter((call) => call.mode === mode && (task === undefined || call.task === String(task)));
  }

  close() {
    for (const socket of this.#sockets) socket.destroy();
    this.#server.close();
  }

  async #serve(socket: Socket) {
    this.#sockets.add(socket);
    // Ralph may kill the agent at any moment, which resets the connection.
    const lines = createInterface({ input: socket }).on("error", () => {});
    const receive = () => new Promise<any>((resolve) => lines.once("line", (line) => resolve(JSON.parse(line))));
    const send = (message: object) => socket.write(`${JSON.stringify(message)}\n`);
    const call: Call = {
      task: "",
      ...(await receive()),
      sh(command, input = "") {
        send({ command, input });
        return receive();
      },
      async write(files) {
        for (const [path, text] of Object.entries(files)) {
          const { code, output } = await call.sh(`mkdir -p "$(dirname '${path}')" && cat > '${path}'`, text);
          if (code !== 0) throw new Error(`The agent could not write ${path}: ${output}`);
        }
      },
      hang: () => new Promise(() => {}),
      get running() {
        return !socket.destroyed;
      },
    };
    this.calls.push(call);
    try {
      const behaviour = this.modes[call.mode];
      if (!behaviour) throw new Error(`The agent has no behaviour for the mode "${call.mode}".`);
      const answer = await behaviour(call);
      send(typeof answer === "string" ? { message: answer, code: 0 } : answer);
    } catch (error) {
      this.problems.push(error);
      send({ message: String(error), code: 1 });
    }
  }
}
