import { expect } from "vitest";
import type { Issue } from "./github/model/issue.ts";

/** The issue is closed, the scripted agent's file for it is on the branch, and one pull request put it there. */
export function expectLanded(issue: Issue, branch = issue.repo.defaultBranch) {
  expect(issue.repo.read(`src/task-${issue.number}.txt`, branch), `the work for #${issue.number}`).toBeDefined();
  expect(issue.pulls.filter((pull) => pull.state !== "closed").map((pull) => pull.state)).toEqual(["merged"]);
  expect(issue.state).toBe("closed");
}

export function expectNotLanded(issue: Issue, branch = issue.repo.defaultBranch) {
  expect(issue.repo.read(`src/task-${issue.number}.txt`, branch), `the work for #${issue.number}`).toBeUndefined();
  expect(issue.state).toBe("open");
}

/** The markers that Ralph's comments open with, such as `REVIEW: APPROVED`. */
export const markersOn = ({ comments }: Pick<Issue, "comments">) =>
  comments.flatMap(({ body }) => /^<!-- RALPH-(.+?) -->/.exec(body)?.[1] ?? []);
