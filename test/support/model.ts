/** A scripted model on loopback, for the real agent CLIs. The demo uses it too, so it must not import vitest. */
import { delimiter, join } from "node:path";
import { type ChatCompletionRequest, type ChatMessage, type FixtureResponse, LLMock } from "@copilotkit/aimock";

/** What the model does with one prompt: it writes the files, runs the commands, then says its final message. */
export interface Turn {
  /** By their path in the agent's folder. */
  files?: Record<string, string>;
  shell?: string[];
  /** Calls of the CLI's own tools, made before the rest. */
  tools?: { name: string; input: object }[];
  say: string;
}

/** In place of a turn, the provider may refuse the request or never answer it. */
export type Reply = Turn | { status: number; message: string; code?: string; retryAfter?: number } | "hang";

/** Called once for each prompt. `system` is the system prompt. */
export type Script = (prompt: string, request: { system: string; model: string }) => Reply | Promise<Reply>;

const SHELL_TOOLS: Record<string, (command: string) => object> = {
  bash: (command) => ({ command, description: "Run a command" }),
  Bash: (command) => ({ command }),
  exec_command: (cmd) => ({ cmd }),
  run_shell_command: (command) => ({ command }),
};
const usage = {
  prompt_tokens: 100,
  completion_tokens: 20,
  input_tokens: 100,
  output_tokens: 20,
  promptTokenCount: 100,
  candidatesTokenCount: 20,
};

const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
const write = ([path, text]: [string, string]) =>
  `mkdir -p ${quote(join(path, ".."))} && printf %s ${quote(text)} > ${quote(path)}`;

const textOf = (messages: ChatMessage[], role: ChatMessage["role"]) =>
  messages
    .filter((message) => message.role === role)
    .flatMap(({ content }) =>
      typeof content === "string" ? [content] : (content ?? []).map((part) => part.text ?? ""),
    )
    .join("\n");

function toolCalls(turn: Turn, request: ChatCompletionRequest) {
  // Where the CLI offers no shell, the model asks for one all the same, as a wayward one would.
  const name = request.tools?.map((tool) => tool.function.name).find((offered) => offered in SHELL_TOOLS) ?? "bash";
  const commands = [...Object.entries(turn.files ?? {}).map(write), ...(turn.shell ?? [])];
  return [...(turn.tools ?? []), ...commands.map((command) => ({ name, input: SHELL_TOOLS[name]!(command) }))];
}

export async function startModel(script: Script) {
  const mock = new LLMock({ host: "127.0.0.1", port: 0, chunkSize: 4096 });
  const turns: Turn[] = [];
  const results: string[] = [];

  async function respond(request: ChatCompletionRequest): Promise<FixtureResponse> {
    const { messages, model } = request;
    // Requests without tools are a CLI's own errands, such as naming the session.
    if (!request.tools?.length) return { content: "Work" };
    // A tool call's id names its turn, so that conversations may run side by side.
    const made = messages.flatMap((message) => message.tool_calls ?? []);
    let index = Number(/turn(\d+)step/.exec(made.at(-1)?.id ?? "")?.[1] ?? turns.length - 1);
    if (made.length === 0) {
      const reply = await script(textOf(messages, "user"), { system: textOf(messages, "system"), model });
      if (reply === "hang") return new Promise(() => {});
      if ("status" in reply) {
        const { status, retryAfter, message, code } = reply;
        return { status, retryAfter, error: { message, code, type: code } };
      }
      index = turns.push(reply) - 1;
    } else {
      results.push(textOf(messages.filter(({ role }) => role === "tool").slice(-1), "tool"));
    }
    const turn = turns[index]!;
    const next = toolCalls(turn, request)[made.length];
    if (!next) return { content: turn.say, usage };
    const id = `call_turn${index}step${made.length}`;
    return { toolCalls: [{ id, name: next.name, arguments: JSON.stringify(next.input) }], usage };
  }

  mock.addFixture({ match: { predicate: () => true }, response: respond });
  const url = await mock.start();
  return {
    url,
    /** What the CLI answered to each tool call. */
    results,
    /** Add these to Ralph's environment: they put the real Copilot CLI on the PATH and point it at this model. */
    env: {
      PATH: [join(import.meta.dirname, "../../node_modules/.bin"), process.env.PATH].join(delimiter),
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "gpt-4.1",
    },
    stop: () => mock.stop(),
  };
}

export type Model = Awaited<ReturnType<typeof startModel>>;
