/** The permissions that Ralph needs as a GitHub App. For any other token, GitHub does not list them. */
import { UserError } from "../../../errors.ts";
import type { Installation } from "./installation.ts";

interface Permission {
  key: string;
  /** As the App's settings name it. */
  name: string;
  level: "read" | "write";
}

const REQUIRED: Permission[] = [
  { key: "contents", name: "Contents", level: "write" },
  { key: "issues", name: "Issues", level: "write" },
  { key: "pull_requests", name: "Pull requests", level: "write" },
  { key: "actions", name: "Actions", level: "read" },
  { key: "checks", name: "Checks", level: "read" },
  { key: "statuses", name: "Commit statuses", level: "read" },
];

const OPTIONAL: (Permission & { neededTo: string })[] = [
  { key: "actions", name: "Actions", level: "write", neededTo: "re-run a failed job" },
  { key: "workflows", name: "Workflows", level: "write", neededTo: "push a change to .github/workflows" },
];

const lacking = <P extends Permission>(wanted: P[], { permissions }: Installation): P[] =>
  wanted.filter(({ key, level }) => permissions[key] !== "write" && permissions[key] !== level);

const describe = ({ name, level }: Permission): string => `${level} ${name}`;

export const howToGrant = ({ url }: Installation): string =>
  `Grant that in the App's settings, and then accept the change at ${url}`;

export function requirePermissions(installation: Installation): void {
  const missing = lacking(REQUIRED, installation);
  if (missing.length === 0) return;
  throw new UserError(`${installation.login} may not ${missing.map(describe).join(", ")}.`, howToGrant(installation));
}

/** One sentence for each optional permission that the App lacks. */
export const limitsOf = (installation: Installation): string[] =>
  lacking(OPTIONAL, installation).map((each) => `The App may not ${describe(each)}, so it cannot ${each.neededTo}.`);
