import type { Project } from "../../config/project.ts";
import type { Commit } from "../../model/task.ts";
import type { ClientOptions } from "./client/retry.ts";
import { connect } from "./connect.ts";
import { baseIn, missingBranch } from "./feature/feature.ts";

/** The branch that issues merge into, freshly fetched, for a command that reads no issues. */
export async function readTarget(project: Project, options: ClientOptions): Promise<{ name: string; head: Commit }> {
  const connection = await connect(project, options);
  const name = baseIn(connection, connection.repository);
  const head = await connection.refs.read(`refs/heads/${name}`);
  if (!head) throw missingBranch(connection.repository, name);
  return { name, head };
}
