/** How an issue's number appears in keys and branches. */
export const keyOf = (number: number): string => `issue-${number}`;
export const branchOf = (number: number): string => `ralph/${keyOf(number)}`;

/** GraphQL takes no larger number. */
export const isIssueNumber = (number: number): boolean => Number.isInteger(number) && number > 0 && number < 2 ** 31;

export function numberOfKey(key: string): number | undefined {
  const number = Number(/^issue-([1-9]\d*)$/.exec(key)?.[1]);
  return isIssueNumber(number) ? number : undefined;
}

/** The issue that a pull request is Ralph's change for. Anyone can give a fork's branch the same name. */
export const issueOfHead = (pull: { headRefName: string; isCrossRepository: boolean }): number | undefined =>
  pull.isCrossRepository || !pull.headRefName.startsWith("ralph/")
    ? undefined
    : numberOfKey(pull.headRefName.slice("ralph/".length));

/** An issue or pull request. `repo` is missing for the repository at hand. */
export interface IssueLink {
  repo?: string;
  number: number;
}

export const linkTo = (repo: string | undefined, number: number, home: string): IssueLink =>
  repo === undefined || repo.toLowerCase() === home.toLowerCase() ? { number } : { repo: repo.toLowerCase(), number };

/** `#12`, `acme/lib#12`. */
export const nameOf = ({ repo = "", number }: IssueLink): string => `${repo}#${number}`;
