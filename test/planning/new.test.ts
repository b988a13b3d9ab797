import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { test } from "../support/world.ts";
import { AGREE, CTRL_C, DOWN, draft, ENTER, json, prd, PRD_FILE, ralph, succeeds, task } from "./support.ts";

const questions = json({
  notes: "Widgets live in src/shared.txt.",
  questions: [
    { question: "Which shape?", options: ["Round", "Square"] },
    { question: "Which colour?", options: ["Red"] },
  ],
});
const NEW = ["new", "widget", "--context", "Show widgets"];

describe("consent", () => {
  test("with no terminal and no flag, it fails before any call", async ({ world, agent }) => {
    const { code, stderr } = await ralph(world.local(), NEW);

    expect([code, agent.calls]).toEqual([1, []]);
    expect(stderr).toMatch(/no terminal[^]*--dry-run.*--yes/);
  });

  test("--dry-run writes nothing, and --yes then files the draft that it showed", async ({ world, agent }) => {
    const user = world.local();
    agent.on("new", draft(prd()));

    const { stdout } = await succeeds(user, [...NEW, "--dry-run"]);

    expect(stdout).toMatch(/A Build A \(urgent\)[^]*B Build B \(after A\)[^]*would file 1 PRD with 2 tasks/);
    expect(user.git("status", "--porcelain")).toBe("");

    await succeeds(user, [...NEW, "--yes"]);

    expect(agent.calls).toHaveLength(1);
    expect(user.read(PRD_FILE)).toContain("depends_on: [T-001]");
  });

  test("feedback gets a new draft, and 'not now' writes nothing", async ({ world, agent }) => {
    const user = world.local();
    agent.on("new", draft(prd()), draft(prd({ title: "Square widgets" })));

    await succeeds(user, NEW, [
      ["Shall Ralph", DOWN + ENTER],
      ["What should change", `Make them square${ENTER}`],
      ["Square widgets", DOWN + DOWN + ENTER],
    ]);

    expect(agent.calls[1]!.prompt).toMatch(/Round widgets[^]*wants this changed[^]*Make them square/);
    expect(user.git("status", "--porcelain")).toBe("");
  });

  test("another --context, or --fresh, gets another draft", async ({ world, agent }) => {
    const user = world.local();
    agent.on("new", draft(prd()));

    await succeeds(user, [...NEW, "--dry-run"]);
    await succeeds(user, ["new", "widget", "--context", "Hide widgets", "--dry-run"]);
    await succeeds(user, ["new", "widget", "--fresh", "--dry-run"]);

    expect(agent.calls.map(({ prompt }) => /\w+ widgets/.exec(prompt)?.[0])).toEqual([
      "Show widgets",
      "Hide widgets",
      undefined,
    ]);
  });
});

describe("the interview", () => {
  test("answers survive an interruption and a crash of the agent", async ({ world, agent }) => {
    const user = world.local();
    agent.on("new", questions, () => ({ message: "Out of memory", code: 1 }), draft(prd()));

    const first = await ralph(user, NEW, [
      ["Which shape?", DOWN + ENTER],
      ["Which colour?", CTRL_C],
    ]);
    const second = await ralph(
      user,
      ["new", "widget"],
      [
        ["Which colour?", DOWN + ENTER],
        ["Your answer", `Teal${ENTER}`],
      ],
    );
    await succeeds(user, ["new", "widget"], [AGREE]);

    expect([first.code, second.code]).toEqual([130, 1]);
    expect(agent.calls[2]!.prompt).toMatch(/Show widgets[^]*live in src[^]*A: Square[^]*A: Teal/);
  });

  test("it ends after three rounds, or when the user has had enough", async ({ world, agent }) => {
    const one = json({ questions: [{ question: "More?", options: ["Yes"] }] });
    agent.on("new", ({ prompt }) => (prompt.includes("## Ask or draft") ? one : draft(prd())));

    await succeeds(world.local(), NEW, [["More?", ENTER], ["More?", ENTER], ["More?", ENTER], AGREE]);
    await succeeds(world.local(), NEW, [["More?", DOWN + DOWN + ENTER], AGREE]);

    expect(agent.calls).toHaveLength(4 + 2);
  });

  test("notes of version 1 are read", async ({ world, agent }) => {
    const user = world.local();
    agent.on("new", draft(prd()));
    await succeeds(user, [...NEW, "--dry-run"]);
    const state = join(user.home, ".local/state");
    const file = join(
      state,
      readdirSync(state, { recursive: true, encoding: "utf8" }).find((name) => /planning.new-/.test(name))!,
    );

    user.write({
      [file]: '{"version":1,"place":"ralph/prds","brief":"Old idea","answers":[{"question":"Size?","answer":"Tiny"}]}',
    });
    await succeeds(user, ["new", "widget", "--dry-run"]);
    user.write({ [file]: "{" });

    expect(agent.calls[1]!.prompt).toMatch(/Old idea[^]*A: Tiny/);
    expect((await ralph(user, [...NEW, "--yes"])).stderr).toMatch(/cannot be read[^]*--fresh/);
  });
});

describe("the agent", () => {
  test("gets the constitution and the mode's override, and its edits are dropped", async ({ world, agent }) => {
    const files = { "ralph/constitution.md": "No globals.", "ralph/modes/cutting.md": "Cut thin, for {{TEST_CMD}}." };
    const user = world.local({ files });
    agent.on("new", async (call) => (await call.write({ "src/shared.txt": "Edited" }), draft(prd())));

    await succeeds(user, [...NEW, "--dry-run"]);

    expect(agent.calls[0]!.prompt).toMatch(/No globals\.[^]*Cut thin, for sh test\.sh\./);
    expect(user.git("status", "--porcelain")).toBe("");
  });

  test("gets one more try, and is told what was wrong", async ({ world, agent }) => {
    const user = world.local();
    agent.on("new", "I would rather chat.", draft(prd({ tasks: [task("A", ["B"]), task("B", ["A"])] })));

    const { code, stderr } = await ralph(user, [...NEW, "--yes"]);

    expect([code, agent.calls.length]).toEqual([1, 2]);
    expect(agent.calls[1]!.prompt).toMatch(/I would rather chat[^]*no JSON object/);
    expect(stderr).toContain("cycle: A, B");
    expect(user.git("status", "--porcelain")).toBe("");
  });

  test("reads an empty folder where there is no commit yet", async ({ world, agent }) => {
    const user = world.local();
    user.git("update-ref", "-d", "HEAD");
    agent.on("vision", async (call) => draft(`# Vision\n\nFiles: [${(await call.sh("ls")).output}]`));

    await succeeds(user, ["new", "--vision"], [["What are you building", `A shop${ENTER}`], AGREE]);

    expect(agent.calls[0]!.prompt).toContain("A shop");
    expect(user.read("ralph/vision.md")).toBe("# Vision\n\nFiles: []\n");
  });
});

describe("local PRDs", () => {
  test("an archived PRD keeps its number and its slug, and can be built on", async ({ world, agent }) => {
    const user = world.local({
      files: { "ralph/prds/archive/PRD-0007-login.md": "---\nid: PRD-0007\nstatus: done\n---\n" },
    });
    agent.on("new", draft(prd({ after: ["login"] })));

    expect((await ralph(user, ["new", "login", "--yes"])).stderr).toContain('"login" is taken by PRD-0007');
    await succeeds(user, [...NEW, "--yes"]);

    expect(user.read("ralph/prds/PRD-0008-widget.md")).toContain("depends_on: [PRD-0007]");
  });

  test("nothing is written through a link that leaves the project", async ({ world, agent }) => {
    const user = world.local();
    mkdirSync(join(user.home, "elsewhere"));
    symlinkSync("../elsewhere", join(user.root, "ralph"));
    agent.on("new", draft(prd()));

    expect((await ralph(user, [...NEW, "--yes"])).stderr).toContain("outside the project");
    expect(readdirSync(join(user.home, "elsewhere"))).toEqual([]);
  });
});

test("--template lists, writes, and overwrites only with --force", async ({ world }) => {
  const user = world.local();
  const names = (await succeeds(user, ["new", "--template"])).stdout.match(/^\S+/gm)!;
  expect(names).toEqual(["feature-spec", "bug-fix", "refactor", "test", "quick"]);
  for (const name of names)
    expect((await succeeds(user, ["new", `--template=${name}`, "--dry-run"])).stdout).toMatch(/^# /);

  await succeeds(user, ["new", "--template", "bug-fix"]);
  expect((await ralph(user, ["new", "--template", "refactor"])).stderr).toContain("--force");
  expect(user.read("PROMPT.md")).toMatch(/^# Fix/);
  await succeeds(user, ["new", "--template", "refactor", "--force"]);
  expect(user.read("PROMPT.md")).toMatch(/^# Refactor/);
});

test("bad command lines name their remedy", async ({ world }) => {
  const user = world.local({ files: { "empty.md": "\n", "huge.md": "word ".repeat(30_000) } });
  const cases: [string[], RegExp][] = [
    [["new"], /one of a name/],
    [["new", "Dark Mode!"], /such as dark-mode/],
    [["new", "x", "--vision"], /one of a name/],
    [["new", "--template", "bugfix"], /Did you mean bug-fix/],
    [["plan", "--yes"], /ralph new --vision/],
    [["plan", "emtpy.md", "--yes"], /Did you mean empty\.md/],
    [["plan", "empty.md", "--yes"], /is empty/],
    [["plan", "huge.md", "--yes"], /150,000 characters/],
    [["plan", "--issue", "3", "--yes"], /needs GitHub/],
    [["suggest", "--pick", "6"], /from 1 to 5/],
    [["edit", "constitution", "Be kind", "--yes"], /ralph bootstrap/],
    [["edit", "PRD-0001", "Be kind", "--yes"], /no PRD or task/],
    [["review", "--yes"], /No feature branch/],
  ];
  for (const [args, remedy] of cases) {
    expect(await ralph(user, args), args.join(" ")).toMatchObject({ code: 1, stderr: expect.stringMatching(remedy) });
  }
});
