import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/world.ts";
import { AGREE, DOWN, draft, ENTER, json, prd, ralph, succeeds } from "./support.ts";

const files = { "ralph/vision.md": "# Shop\n\n- [ ] Sell things\n" };
const area = (slug: string, more = {}) => json({ covered: false, prd: prd({ slug, title: `Area ${slug}`, ...more }) });
const covered = json({ covered: true });
const prdsOf = ({ root }: { root: string }) =>
  readdirSync(join(root, "ralph/prds")).filter((name) => name.startsWith("PRD"));

test("areas are planned until the vision is covered, and the fifth iteration tidies up", async ({ world, agent }) => {
  const user = world.local({ files });
  agent.on("plan-area", area("a"), area("b"), area("c"), area("d"), covered);
  const revise = [
    { slug: "a", after: ["d"], drop: ["B"] },
    { slug: "b", drop: ["A", "B"] },
  ];
  agent.on("plan-tidy", json({ revise, order: ["c", "a", "d"] }));

  await succeeds(user, ["plan", "--yes"]);

  expect(agent.calls.map(({ mode }) => mode.slice(5)).join()).toBe("area,area,area,area,tidy,area");
  expect(agent.calls[1]!.prompt).toMatch(/Sell things[^]*Area a \(a\)/);
  expect(prdsOf(user)).toEqual(["PRD-0001-c.md", "PRD-0002-d.md", "PRD-0003-a.md"]);
  expect(user.read("ralph/prds/PRD-0003-a.md")).toContain("depends_on: [PRD-0002]");
  expect(user.read("ralph/prds/PRD-0003-a.md")).not.toContain("Build B");
});

test("--max stops with 2, drafts outlast it, and a later plan knows what is filed", async ({ world, agent }) => {
  const user = world.local({ files });
  agent.on("plan-area", area("a"), area("b"), area("a"), covered);

  expect((await ralph(user, ["plan", "--max", "1", "--dry-run"])).code).toBe(2);
  expect((await ralph(user, ["plan", "--max", "2", "--yes"])).code).toBe(2);
  const { stdout } = await succeeds(user, ["plan", "--yes"]);

  expect(prdsOf(user)).toEqual(["PRD-0001-a.md", "PRD-0002-b.md"]);
  expect(agent.calls[3]!.prompt).toMatch(/PRD-0002 Area b \(b\)[^]*Another PRD has the slug "a"/);
  expect(stdout).toContain("nothing to add");
});

test("feedback on a plan revises its drafts", async ({ world, agent }) => {
  const user = world.local({ files });
  agent.on("plan-area", area("a"), covered);
  agent.on("plan-tidy", json({ revise: [{ slug: "a", title: "Renamed" }] }));

  await succeeds(user, ["plan"], [["Shall Ralph", DOWN + ENTER], ["What should change", `Rename it${ENTER}`], AGREE]);

  expect(agent.calls[2]!.prompt).toContain("Rename it");
  expect(user.read("ralph/prds/PRD-0001-a.md")).toContain("title: Renamed");
});

test("a draft that clashes with what was filed since is tidied up", async ({ world, agent }) => {
  const user = world.local({ files });
  agent.on("plan-area", area("a"), area("b"), covered);
  agent.on("plan-tidy", json({ revise: [{ slug: "a", drop: ["A", "B"] }] }));
  await succeeds(user, ["plan", "--dry-run"]);
  user.write({ "ralph/prds/PRD-0001-a.md": "---\nid: PRD-0001\n---\n" });

  await succeeds(user, ["plan", "--yes"]);

  expect(prdsOf(user)).toEqual(["PRD-0001-a.md", "PRD-0002-b.md"]);
});

test("a checklist becomes a PRD with no call, unless it is to be planned", async ({ world, agent }) => {
  const user = world.local({
    files: {
      "TODO.md": "\uFEFF# Chores\r\n\r\n- [x] Sweep\r\n- [ ] Dust\r\n\r\n## High priority\r\n\r\n- [ ] Cook\r\n",
    },
  });
  agent.on("plan-area", covered);

  await succeeds(user, ["plan", "TODO.md", "--label", "chores", "--yes"]);
  expect(agent.calls).toEqual([]);
  await succeeds(user, ["plan", "TODO.md", "--as-document", "--yes"]);

  expect(user.read("ralph/prds/PRD-0001-chores.md")!.match(/title: .*/g)).toEqual([
    "title: Chores",
    "title: Cook",
    "title: Dust",
  ]);
  expect(agent.calls).toHaveLength(1);
});

test("bootstrap writes what the project lacks, and nothing that it has", async ({ world, agent }) => {
  const user = world.local({ files: { "AGENTS.md": "Mine\n" } });
  agent.on("bootstrap", draft({ constitution: "1. No globals.", guide: "Theirs", prds: [prd({ slug: "tests" })] }));

  await succeeds(user, ["bootstrap"], [["write ralph/constitution.md and file 1 PRD", ENTER]]);

  expect([user.read("ralph/constitution.md"), user.read("AGENTS.md")]).toEqual(["1. No globals.\n", "Mine\n"]);
  expect(prdsOf(user)).toEqual(["PRD-0001-tests.md"]);
});

test("suggest takes only proposals that point to real files, and the chosen one goes on", async ({ world, agent }) => {
  const user = world.local();
  const proposals = (path: string) =>
    json({
      suggestions: [1, 2, 3, 4, 5].map((n) => ({
        slug: `idea-${n}`,
        title: `Idea ${n}`,
        why: `Reason ${n}`,
        evidence: [path],
        size: "small",
      })),
    });
  agent.on("suggest", proposals("src/invented.ts"), proposals("src/shared.txt:1"));
  agent.on("new", draft(prd()));

  expect((await succeeds(user, ["suggest", "--dry-run"])).stdout).toContain("5. Idea 5");
  await succeeds(user, ["suggest"], [["Which one", DOWN + ENTER], AGREE]);

  expect(agent.story).toEqual(["suggest suggest", "suggest suggest", "new idea-2"]);
  expect(agent.calls[2]!.prompt).toMatch(/Reason 2[^]*src\/shared\.txt:1/);
  expect(prdsOf(user)).toEqual(["PRD-0001-idea-2.md"]);
});
