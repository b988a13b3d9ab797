/** An issue or pull request. `repo` is missing for the repository at hand. */
export interface IssueLink {
  repo?: string;
  number: number;
}

export const linkTo = (repo: string | undefined, number: number, home: string): IssueLink =>
  repo === undefined || repo.toLowerCase() === home.toLowerCase() ? { number } : { repo: repo.toLowerCase(), number };

/** `#12`, `acme/lib#12`. */
export const nameOf = ({ repo = "", number }: IssueLink): string => `${repo}#${number}`;

/** GraphQL takes no larger number. */
export const isIssueNumber = (number: number): boolean => Number.isInteger(number) && number > 0 && number < 2 ** 31;
