import { expect, test } from "vitest";
import { describeResolution } from "../../src/engine/steps/resolution.ts";
import { Git } from "../../src/git/git.ts";
import { GitRepository } from "../../src/git/repository.ts";
import type { Night } from "../simulation/night.ts";
import { scratchCheckout } from "../support/scratch.ts";
import { closed, eventsOf, nightOf, rules } from "./nights.ts";
import { change, verdict } from "./situation.ts";

const callsIn = (night: Night, mode: string) => eventsOf(night, "call-started").filter((call) => call.mode === mode);
const allInOneFile = (ci: "none" | "prompt", jitter: number) =>
  nightOf(5, { lanes: 5, inOneFile: ["t0", "t1", "t2", "t3", "t4"], rules: { ...rules, ci }, jitter });

test.each([1, 2, 3, 4, 5, 6])("five changes to one file need four resolutions (timing %i)", async (jitter) => {
  const night = allInOneFile(jitter % 2 ? "none" : "prompt", jitter);
  expect(await night.until(night.runner().run())).toMatchObject({ outcome: "complete" });
  expect(night.audit.violations).toEqual([]);
  expect(callsIn(night, "merge")).toHaveLength(4);
  expect(callsIn(night, "review").length).toBeLessThanOrEqual(9);
});

test("a change that stops for a person holds up no conflict behind it", async () => {
  const night = allInOneFile("prompt", 1);
  night.authors.push(...Array(5).fill("honest"), "blocked");
  expect(await night.until(night.runner().run())).toMatchObject({ outcome: "needs-person" });
  expect(closed(night).filter(Boolean)).toHaveLength(4);
});

test("a run that reaches its limit ends although conflicts wait", async () => {
  const night = allInOneFile("prompt", 1);
  expect(await night.until(night.runner().run({ limits: { iterations: 11 } }))).toMatchObject({ outcome: "limit" });
});

test("the review is shown how each conflict was resolved, and nothing that merged cleanly", async () => {
  const checkout = scratchCheckout();
  const { git, commit } = checkout;
  const start = commit({ "shared.txt": "start\n" });
  const target = commit({ "shared.txt": "theirs\n", "target.txt": "new\n" });
  git("checkout", "--detach", start);
  const reviewed = commit({ "shared.txt": "ours\n", "own.txt": "new\n" });
  const fixed = commit({ "own.txt": "fixed\n" });
  git("checkout", "--detach", reviewed);
  git("merge", "--strategy-option=ours", "--no-edit", target);
  const describe = (head: string, seen = reviewed) =>
    describeResolution(
      new GitRepository(new Git(checkout)),
      { ...change, head, notes: [verdict(true, { commit: seen })] },
      target,
    );

  const resolution = await describe(git("rev-parse", "HEAD"));
  expect(resolution).toMatch(/^-<{7}.*\n ours\n-={7}\n-theirs\n->{7}/m);
  expect(resolution).not.toMatch(/own\.txt|target\.txt/);
  expect([await describe(fixed), await describe(fixed, "1".repeat(40))]).toEqual([undefined, undefined]);
});
