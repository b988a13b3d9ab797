/** docs/reference.md is written from the code. After a change to a command or a setting: `npm run docs`. */
import { format, resolveConfig } from "prettier";
import { expect, test } from "vitest";
import { commands } from "../../src/cli/commands/index.ts";
import { definitionOf } from "../../src/cli/help.ts";
import { AGENT_SETTINGS, type SettingDefinition, SETTINGS } from "../../src/config/settings.ts";

const code = (text: string) => `\`${text}\``;
const prose = (text: string) => text.replace(/^ +/gm, "").trim().replace(/[<*]/g, "\\$&");
const table = (...rows: string[][]) =>
  [rows[0]!, rows[0]!.map(() => "---"), ...rows.slice(1)].map((row) => `| ${row.join(" | ")} |`).join("\n");

function commandSection(command: (typeof commands)[number]) {
  const { path, usage, description = "", options, examples = [] } = definitionOf(command);
  // The definition has them wrapped for a terminal.
  const details = command.usage?.details ?? "";
  const flags = options
    .filter(({ nameSet }) => !nameSet.includes("--working-dir"))
    .map(({ nameSet, definition, description: about = "" }) => {
      const names = nameSet.toSorted((a, b) => a.length - b.length).join(", ");
      return [code(definition.includes("#") ? `${names} VALUE` : names), prose(about)];
    });
  return [
    `### ${path}`,
    `${code(usage.trim())}: ${description.trim()}.`,
    prose(details),
    flags.length > 0 ? table(["Flag", "Meaning"], ...flags) : "",
    `\`\`\`sh\n${examples.map(([about, line]) => `# ${about.trim()}\n${line}`).join("\n")}\n\`\`\``,
  ].join("\n\n");
}

const settingRows = (settings: Record<string, SettingDefinition>) =>
  Object.entries(settings).map(([key, setting]) => [
    `${code(key)}${setting.personal ? " †" : ""}`,
    "default" in setting ? code(JSON.stringify(setting.default)) : "",
    prose(setting.about),
  ]);

const page = `# Reference

## Commands

Results go to standard output and progress to standard error. Under \`--json\`, standard output holds JSON alone, with a
\`version\`. \`--flag=value\` and \`--flag value\` are the same. A command that works on a project also takes
\`-C, --working-dir FOLDER\`.

${table(
  ["Exit", "Meaning"],
  ["0", "Everything in scope is done. Only then does `run` print `<promise>COMPLETE</promise>`"],
  ["1", "An error: usage, configuration, credentials, a broken agent, GitHub out of reach"],
  ["2", "Stopped by `ralph stop`, or at a limit: iterations, time, cost, or `--once` with tasks left"],
  ["3", "All that is left waits for a person"],
  ["129, 130, 143", "Interrupted by SIGHUP, SIGINT or SIGTERM"],
)}

${commands.map(commandSection).join("\n\n")}

## Settings

Flags beat \`RALPH_<KEY>\` variables, which beat \`ralph.toml\`, which beats \`~/.config/ralph/config.toml\`: see
[Setting up](setup.md). A \`ralph.toml\` that git tracks cannot loosen the keys marked †.

${table(["Key", "Default", "Meaning"], ...settingRows(SETTINGS))}

In an \`[agents.<name>]\` table:

${table(["Key", "Meaning"], ...settingRows(AGENT_SETTINGS).map(([key, , about]) => [key!, about!]))}

## The JSON of \`ralph status\`

${table(
  ["Field", "Value"],
  ["`version`", "`1`"],
  ["`scope`, `target`", "What is covered, in words, and the branch that changes merge into"],
  ["`health`", "Where checks run on the target: its view, as in the [event](internals.md#events) `target-changed`"],
  ["`tasks[]`", "In the order of work: `key`, `id`, `name`, `title`, `url`, and the keys of its `dependencies`"],
  ["`tasks[].state`", "`ready`, `working`, `waiting`, `blocked`, `needs-person`, `done` or `ignored`"],
  ["`tasks[].startedBy`", "For an issue of a feature that is out of scope: the command that works on it"],
  ["`tasks[].step`, `.why`, `.next`", "The [next step](routing.md), its reason, and what a person can do"],
  [
    "`tasks[].change`",
    "`number`, `url`, `state`, `head`, `draft`, `review`, `checks`, and the `reversal` of a revert or restore",
  ],
  ["`feature`", "With `--label`: `branch`, `exists`, and its `pull` with `number`, `url` and `state`"],
  ["`plans[]`, `problems[]`", "For task files: each one's progress, and what is wrong with `path` and `line`"],
  ["`skipped[]`", "For task files: what is not read as a task, with `count`, `text`, `path` and `line`"],
)}
`;

test("the reference lists every command, flag and setting as the code has it", async () => {
  const filepath = "docs/reference.md";
  await expect(await format(page, { ...(await resolveConfig(filepath)), filepath })).toMatchFileSnapshot(
    `../../${filepath}`,
  );
});
