/** Every setting, by its key in ralph.toml. The schema, the variables and the checks on the docs come from here. */
import * as z from "zod";
import { MOST_LANES } from "./config.ts";
import {
  argumentList,
  duration,
  hostList,
  type ValueType,
  list,
  oneOf,
  repository,
  shellCommand,
  text,
  wholeNumber,
  yesOrNo,
} from "./value-types.ts";

export interface SettingDefinition<T = unknown> {
  type: ValueType<T>;
  about: string;
  /** The default, as it would be written in a file. */
  default?: string | number | boolean | string[];
  /** Any value but the default reaches outside the sandbox, so a file that git tracks cannot set it. */
  personal?: true;
}

const agentChain = list(
  "an agent's name or a list of them. An agent's own table is [agents.<name>]",
  z.string().toLowerCase(),
  1,
);
const modelName = text("a model's name in quotes");
const paths = list("a list of paths");
const insideCheckout = z.string().refine((path) => !/^[/~]|(^|\/)(\.\.|\.git)(\/|$)/i.test(path));
const login = z.string().transform((name) => name.replace(/^@/, ""));

export const SETTINGS = {
  repo: { type: repository, about: "The GitHub repository that holds the issues. Default: from the origin remote." },
  upstream: { type: repository, about: "The repository that the feature pull request goes to. Default: repo." },
  base: {
    type: text("a branch's name", /^(?!-|.*\.\.)[^\s\p{Cc}~^:?*[\\]+$/u),
    about: "The branch that work starts from and merges into. Default: the default branch.",
  },
  require_label: {
    type: text("a label's name in quotes"),
    about: "Take only issues with this label. Default: every trusted issue.",
  },
  skip_labels: {
    type: list("a list of labels' names"),
    about: "Leave issues with these labels alone, unless they are labelled ralph or named with --issue.",
    default: ["question", "discussion", "wontfix", "duplicate", "invalid", "needs-info", "needs-triage"],
  },
  setup: { type: shellCommand, about: "Prepares a worktree. Default: inferred from the project." },
  build: { type: shellCommand, about: "The first half of the gate. Default: inferred from the project." },
  test: { type: shellCommand, about: "The second half of the gate. Default: inferred from the project." },
  test_files: {
    type: list("a list of path patterns"),
    about: "Further patterns for tests and the runner's settings, beside those inferred. A leading ! marks source.",
    default: [],
  },
  copy: {
    type: list("a list of paths within the checkout, and outside .git", insideCheckout),
    about: "Ignored files to copy into each worktree, beside those in .worktreeinclude.",
    default: [],
  },
  agent: { type: agentChain, about: "The agent that writes code, or a fallback chain.", default: "copilot" },
  model: { type: modelName, about: "The agent's model. Default: the agent's own." },
  reviewer: { type: agentChain, about: "The agent that reviews, or a fallback chain. Default: agent." },
  reviewer_model: { type: modelName, about: "The reviewer's model. Default: the reviewer's own." },
  review: {
    type: oneOf("auto", "comments", "copilot"),
    about: 'Who reviews: "comments" is the reviewer agent, "copilot" is Copilot on GitHub, "auto" tries Copilot first.',
    default: "auto",
  },
  merge: { type: yesOrNo, about: "With false, a person merges every change.", default: true },
  revert: { type: yesOrNo, about: "With false, a merge that turns the target red is left to a person.", default: true },
  signoff: {
    type: yesOrNo,
    about: "Adds Signed-off-by to commits. Default: git's format.signOff, or true where the project asks for it.",
  },
  protect: {
    type: list("a list of path patterns"),
    about: "A person merges changes to these paths.",
    default: [".github/workflows/**", "ralph.toml", "ralph/modes/**"],
  },
  max_fix_rounds: { type: wholeNumber(0, 1000), about: "Rounds of fixes before a task is escalated.", default: 10 },
  parallel: { type: wholeNumber(1, MOST_LANES), about: `Agent calls at once, at most ${MOST_LANES}.`, default: 1 },
  poll: { type: duration, about: "The longest pause between looks at GitHub while waiting.", default: "15s" },
  agent_timeout: { type: duration, about: "The longest that one agent call may take.", default: "60m" },
  silence_timeout: { type: duration, about: "The longest that a built-in agent may print nothing.", default: "15m" },
  gate_timeout: { type: duration, about: "The longest that setup, build or test may take.", default: "30m" },
  checks_timeout: { type: duration, about: "The longest wait for a pull request's checks.", default: "60m" },
  ignore_checks: { type: list("a list of checks' names"), about: "Checks that may fail.", default: [] },
  trusted: {
    type: list("a list of GitHub accounts", login),
    about: "Accounts that count as maintainers without write permission.",
    default: [],
  },
  sandbox: {
    type: oneOf("on", "off", "container"),
    about: 'Where the agent and the gate run: "on", "off" or "container".',
    default: "on",
    personal: true,
  },
  image: {
    type: text("a container image's name", /^\w\S*$/),
    about: 'The image for sandbox = "container".',
    personal: true,
  },
  "sandbox_allow.read": { type: paths, about: "Further paths to read in the sandbox.", default: [], personal: true },
  "sandbox_allow.write": { type: paths, about: "Further paths to write in the sandbox.", default: [], personal: true },
  "sandbox_allow.env": {
    type: list("a list of variables' names", z.string().regex(/^\w*\*?$/)),
    about: "Further variables to pass into the sandbox. A final * matches any ending.",
    default: [],
    personal: true,
  },
  "sandbox_allow.hosts": {
    type: hostList,
    about:
      'Further hosts to reach from the sandbox, such as "*.example.org" or "localhost:5432". "*" is the public internet.',
    default: [],
    personal: true,
  },
  "notify.command": { type: shellCommand, about: "A command that gets each notification.", personal: true },
  "notify.webhook": {
    type: text("an http or https address", /^https?:\/\/\S+$/i),
    about: "An address that each notification is posted to.",
    personal: true,
  },
} satisfies Record<string, SettingDefinition>;

/** The keys of an `[agents.<name>]` table. */
export const AGENT_SETTINGS = {
  command: {
    type: argumentList('["my-agent", "--yes"]', 1),
    about: "Makes any program an agent. It reads the prompt from standard input and prints its answer.",
  },
  args: { type: argumentList('["--verbose"]', 0), about: "Further arguments for this agent." },
  model: { type: modelName, about: "This agent's model." },
} satisfies Record<string, SettingDefinition>;

export type Key = keyof typeof SETTINGS;

type ValueOf<S> = S extends SettingDefinition<infer T> ? T : never;

export type SettingValues<Table = typeof SETTINGS> = { [K in keyof Table]?: ValueOf<Table[K]> };

/** The settings from one source: a file or a variable. */
export interface Layer {
  values: SettingValues;
  agents: Map<string, SettingValues<typeof AGENT_SETTINGS>>;
}

type Defaulted = { [K in Key]: (typeof SETTINGS)[K] extends { default: unknown } ? K : never }[Key];

export const DEFAULTS = Object.fromEntries(
  Object.entries<SettingDefinition>(SETTINGS)
    .filter(([, setting]) => "default" in setting)
    .map(([key, setting]) => [key, setting.type.schema.parse(setting.default)]),
) as Required<Pick<SettingValues, Defaulted>>;

/** `notify.command` is `RALPH_NOTIFY_COMMAND`. */
export const variableOf = (key: string): string => `RALPH_${key.replaceAll(".", "_").toUpperCase()}`;
