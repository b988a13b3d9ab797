/** How an issue's number appears in keys and branches. */
import { isIssueNumber } from "../shared/issue-links.ts";

export const keyOf = (number: number): string => `issue-${number}`;
export const branchOf = (number: number): string => `ralph/${keyOf(number)}`;

export function numberOfKey(key: string): number | undefined {
  const number = Number(/^issue-([1-9]\d*)$/.exec(key)?.[1]);
  return isIssueNumber(number) ? number : undefined;
}

/** The issue that one of Ralph's pull requests is for. A fork's branch never counts, as anyone can name one so. */
export const issueOfHead = (pull: { headRefName: string; isCrossRepository: boolean }): number | undefined =>
  pull.isCrossRepository || !pull.headRefName.startsWith("ralph/")
    ? undefined
    : numberOfKey(pull.headRefName.slice("ralph/".length));
