/** Asks for each setting, and returns the keys that must change in ralph.toml. */
import { type SettingDefinition, SETTINGS, type SettingValues } from "../../config/settings.ts";
import type { Asker, Choice } from "../../ui/ask.ts";
import type { KeyChanges } from "./toml-edit.ts";

export interface CurrentSettings {
  /** What ralph.toml holds. */
  written: SettingValues;
  /** What would apply without ralph.toml: the detected values and the user's own file. */
  suggested: SettingValues;
  agents: Choice<string>[];
}

const QUESTIONS = {
  repo: ["GitHub repository that holds the issues", "owner/name, or empty to use task files"],
  upstream: ["If that is a fork, the repository that features go to", "none"],
  setup: ["Command that prepares a fresh checkout", "none"],
  build: ["Command that builds", "none"],
  test: ["Command that tests", "none"],
} as const;

async function askText(
  asker: Asker,
  key: keyof typeof QUESTIONS,
  { written, suggested }: CurrentSettings,
): Promise<KeyChanges> {
  const [message, placeholder] = QUESTIONS[key];
  const { type }: SettingDefinition = SETTINGS[key];
  const current = (written[key] ?? suggested[key]) || "";
  // A command of several lines is left as it is, since the one-line editor would join them.
  if (current.includes("\n")) return {};
  const answer = await asker.text({
    message,
    placeholder,
    flag: "--yes",
    initial: current,
    check: (text) => (!text || type.schema.safeParse(text).success ? undefined : `It must be ${type.expects}.`),
  });
  if (answer) return answer === written[key] ? {} : { [key]: answer };
  // A cleared value is written as false, since a missing key would be inferred again.
  return current ? { [key]: false } : {};
}

async function askAgent(asker: Asker, { written, suggested, agents }: CurrentSettings): Promise<KeyChanges> {
  const chain = written.agent ?? suggested.agent;
  const initial = chain?.join(", ");
  const offered = initial === undefined || agents.some(({ value }) => value === initial);
  const choices = offered ? agents : [{ value: initial, hint: "as set now" }, ...agents];
  const agent = await asker.select({ message: "Agent that writes the code", flag: "--yes", choices, initial });
  return agent === initial ? {} : { agent };
}

export async function askForSettings(asker: Asker, settings: CurrentSettings): Promise<KeyChanges> {
  const changes = await askText(asker, "repo", settings);
  const onGitHub = changes.repo ?? settings.written.repo;
  for (const key of [...(onGitHub ? (["upstream"] as const) : []), "setup", "build", "test"] as const) {
    Object.assign(changes, await askText(asker, key, settings));
  }
  return { ...changes, ...(await askAgent(asker, settings)) };
}

/** For `--yes`: every question gets its default answer. */
export const acceptDefaults: Asker = {
  interactive: false,
  text: async ({ initial = "" }) => initial,
  confirm: async ({ initial = true }) => initial,
  select: async ({ initial, choices: [first] }) => {
    const answer = initial ?? first?.value;
    if (answer === undefined) throw new Error("A question has no choices.");
    return answer;
  },
  note: () => {},
};
