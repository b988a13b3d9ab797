import type { Task } from "../../../model/task.ts";
import { readMarker } from "../../shared/markers.ts";
import type { IssueCache } from "../backlog/issue-cache.ts";
import type { AssessedIssue } from "../backlog/issue-to-task.ts";
import type { Connection } from "../connect.ts";

/** Comments on a task's issue or pull request, unless the note is there. `body` opens with the marker of note `id`. */
export function postOnce(
  connection: Connection,
  cache: IssueCache,
  task: Task,
  { id, ...comment }: { id: string; number: number; body: string },
): Promise<void> {
  const isPosted = ({ history, pull, trust }: AssessedIssue): boolean =>
    [...(history?.comments ?? []), ...(pull?.comments ?? [])].some(
      (each) => trust.acceptsMarker(each) && readMarker(each)?.id === id,
    );
  return postUnless(connection, cache, task, comment, isPosted);
}

/** Comments unless `isPosted`, which is asked again before a request whose outcome is unknown is repeated. */
export async function postUnless(
  { client, repository }: Connection,
  cache: IssueCache,
  task: Task,
  { number, body }: { number: number; body: string },
  isPosted: (entry: AssessedIssue) => boolean,
): Promise<void> {
  if (isPosted(await cache.detailsOf(task))) return;
  const comment = { ...repository.at, issue_number: number, body };
  await client.write<unknown>(
    ({ rest }) => rest("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", comment),
    async () => {
      const entry = await cache.readNow(task);
      return !entry || isPosted(entry) ? true : undefined;
    },
  );
  cache.expectWrite(task, isPosted);
}
