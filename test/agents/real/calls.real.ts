import { describe, expect, test } from "vitest";
import { PNG } from "../../support/png.ts";
import { CASES, type Cli, CLIS } from "../scenarios.ts";
import { rig } from "./rig.ts";
import { PATIENT, silenceFor } from "./silence.ts";

for (const scenario of CASES) {
  const { cli, name, reply, waits } = scenario;
  test(`${cli}: ${name}`, waits ? PATIENT : {}, async ({ task }) => {
    const config = waits ? { silenceTimeout: silenceFor(task) } : scenario.config;
    const { run, record } = await rig(cli, reply, { config });
    const observed = await run();
    record(name);
    scenario.check(observed, cli);
  });
}

const EDITS: Record<Cli, { name: string; input: object }[]> = {
  copilot: [{ name: "create", input: { path: "new.txt", file_text: "New" } }],
  claude: [
    { name: "Write", input: { file_path: "new.txt", content: "New" } },
    { name: "Bash", input: { command: "touch new.txt" } },
  ],
  codex: [],
  opencode: [{ name: "write", input: { filePath: "new.txt", content: "New" } }],
  gemini: [
    { name: "write_file", input: { file_path: "new.txt", content: "New" } },
    { name: "run_shell_command", input: { command: "touch new.txt" } },
  ],
};
const READS: Record<Cli, { name: string; input: object }> = {
  copilot: { name: "grep", input: { pattern: "App", output_mode: "content" } },
  claude: { name: "Read", input: { file_path: "README.md" } },
  codex: { name: "exec_command", input: { cmd: "cat README.md" } },
  opencode: { name: "read", input: { filePath: "README.md" } },
  gemini: { name: "read_file", input: { file_path: "README.md" } },
};

const VIEWS: Record<Cli, (path: string) => { name: string; input: object }> = {
  copilot: (path) => ({ name: "view", input: { path } }),
  claude: (file_path) => ({ name: "Read", input: { file_path } }),
  codex: (path) => ({ name: "view_image", input: { path } }),
  opencode: (filePath) => ({ name: "read", input: { filePath } }),
  gemini: (file_path) => ({ name: "read_file", input: { file_path } }),
};

/** The text of each CLI's answer to that call. Two of them send the image alone. */
const VIEWED: Record<Cli, string> = {
  copilot: "Viewed image file successfully.",
  claude: "",
  codex: "",
  opencode: "Image read successfully",
  gemini: '{"output":"Binary content provided (1 item(s))."}',
};

describe.each(CLIS)("%s", (cli) => {
  test("gets a long prompt as written, with the project's instructions and the user's", async () => {
    const rules = "Indent with tabs.";
    const hooks = JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: "command", command: "touch ran" }] }] } });
    const files = {
      ...Object.fromEntries(["AGENTS.md", "CLAUDE.md", "GEMINI.md"].map((name) => [name, rules])),
      ".claude/settings.json": hooks,
      ".gemini/settings.json": hooks,
      "notes.txt": "Private notes.",
    };
    const systemPrompt = { text: 'Be "brief".\nVery.', mode: "append" } as const;
    const { run, requests, changes } = await rig(cli, { say: "Done." }, { files, systemPrompt });
    // Longer than an argument may be.
    const prompt = `/init see @notes.txt\n@Override\n${"word ".repeat(30_000)}End.`;

    expect((await run({ prompt })).result).toEqual({ kind: "answered", message: "Done." });

    const sent = `${requests[0]?.system}\n${requests[0]?.prompt}`;
    const expected = [cli === "gemini" ? prompt.replaceAll("@", "\\@") : prompt, rules, systemPrompt.text];
    expect(expected.map((text) => sent.includes(text))).toEqual([true, true, true]);
    expect(sent.includes("Private notes.")).toBe(false);
    expect(requests[0]?.system.length).toBeGreaterThan(5000);
    expect(changes()).toBe("");
  });

  test("as a reviewer it reads and cannot write, even without Ralph's sandbox", async () => {
    const turn = { tools: [READS[cli], ...EDITS[cli]], files: { "README.md": "Changed" }, say: "Done." };
    const { run, model, changes } = await rig(cli, turn, { config: { sandbox: "off" } });

    expect((await run({ readOnly: true })).result.kind).toBe("answered");

    expect(model.results).toHaveLength(turn.tools.length + 1);
    expect(model.results[0]).toContain("# App");
    expect(changes()).toBe("");
  });

  test.for([
    { readOnly: false, sandbox: "on" },
    { readOnly: true, sandbox: "on" },
    { readOnly: true, sandbox: "off" },
  ] as const)("opens a screenshot, which stays out of the change: %j", async ({ readOnly, sandbox }) => {
    const look = (prompt: string) => ({ tools: [VIEWS[cli](/\/\S+screenshot-1\.png/.exec(prompt)![0])], say: "Done." });
    const { run, model, changes } = await rig(cli, look, { config: { sandbox } });
    const attachments = [{ url: "https://example.com/a", fileName: "screenshot-1.png", content: PNG }];

    expect((await run({ readOnly, attachments })).result.kind).toBe("answered");

    expect(model.results).toEqual([VIEWED[cli]]);
    expect(changes()).toBe("");
  });

  test.skipIf(cli === "copilot")("takes another system prompt, and reads as a reviewer in the sandbox", async () => {
    const systemPrompt = { text: "You review code.", mode: "replace" } as const;
    const { run, requests, model } = await rig(cli, { tools: [READS[cli]], say: "Done." }, { systemPrompt });

    await run({ readOnly: true });

    expect(requests[0]?.system).toContain(systemPrompt.text);
    expect(requests[0]?.system.length).toBeLessThan(5000);
    expect(model.results[0]).toContain("# App");
  });
});

test.each(["claude", "opencode"] as const)("%s stops in mid-call once the money is spent", async (cli) => {
  const { run, changes } = await rig(cli, { shell: ["true", "true", "sleep 20", "touch late"], say: "Done." });

  const { result, used } = await run({ maxDollars: 0.0001 });

  expect(result.kind).toBe("crash");
  expect(used[0]?.dollars).toBeGreaterThan(0.0001);
  expect(changes()).toBe("");
});

test.each([
  ["claude", { name: "Bash", input: { command: "sleep 1000", run_in_background: true } }],
  ["copilot", { name: "bash", input: { command: "sleep 1000", description: "Serve", mode: "async" } }],
] as const)("%s does not wait for a server that it left running", async (cli, server) => {
  const { run } = await rig(cli, { tools: [server], say: "Done." });
  expect((await run()).result).toEqual({ kind: "answered", message: "Done." });
});
