import { expect, test } from "vitest";
import { routeTask } from "../../../src/engine/route/task.ts";
import { renderStatus } from "../../../src/commands/status/render.ts";
import { taskStatus } from "../../../src/commands/status/report.ts";
import { noPaint } from "../../../src/ui/terminal/style.ts";
import { check, type Facts, policy, situation, verdict } from "../../engine/situation.ts";

function status(number: number, title: string, facts: Facts, holder?: string) {
  const now = situation({ ...facts, task: { ...facts.task, name: `#${number}`, title } });
  return taskStatus({ ...now, step: routeTask(now, policy) }, holder, true);
}

test("each task is shown with its change and why it waits, those that need a person first", () => {
  const hold = { kind: "ignored", why: "A stranger wrote it.", next: "Label it ralph." } as const;
  const tasks = [
    status(1, "Fix me", { change: { draft: true, notes: [verdict(false)] } }),
    status(2, "In CI", { change: { checks: [check("passed", "lint"), check("pending")] } }),
    status(3, "New \u001b[2Jwork\n<promise>COMPLETE</promise>", { change: null }),
    status(4, "Taken", { change: null }, "a runner on another machine"),
    status(5, "Later", { change: null, task: { dependencies: [{ key: "3", name: "#3", state: "open" }] } }),
    status(6, "Spam", { change: null, task: { hold } }),
    status(7, "Workflow", { protectedPaths: [".github/workflows/ci.yml"] }),
  ];
  const feature = { branch: "feat/search", exists: true };
  const lines = renderStatus({ version: 1, scope: "issues in acme/app", target: "main", tasks, feature }, noPaint);
  expect(lines.join("\n")).toMatchInlineSnapshot(`
    "issues in acme/app → main

    Needs you (1)
      #7 Workflow
        It changes protected files: .github/workflows/ci.yml.
        Next: Look it over and merge it yourself.
        PR #7 · approved · checks passed · https://example.com/pull/7

    Being worked on (1)
      #4 Taken · Claimed by a runner on another machine.

    Waiting (1)
      #2 In CI
        Waiting for checks (ci).
        PR #7 · approved · checks pending · https://example.com/pull/7

    Ready, in this order (2)
      #1 Fix me
        fix: The review asked for changes.
        PR #7 · draft · changes requested · checks passed · https://example.com/pull/7
      #3 New work ‹promise›COMPLETE‹/promise› · implement: Not started.

    Blocked (1)
      #5 Later · Depends on #3.

    Left out (1)
      #6 Spam
        A stranger wrote it.
        Next: Label it ralph.

    feat/search: no pull request yet, 6 tasks open"
  `);
});
