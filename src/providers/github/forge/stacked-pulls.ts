import { isRefusal } from "../client/faults.ts";
import type { Connection } from "../connect.ts";

/**
 * Gives the open pull requests that are based on one branch another base, since deleting their base would close them.
 * Returns why one could not be moved, if there is such a one.
 */
export async function retargetPulls(
  { client, repository }: Connection,
  from: string,
  base: string,
): Promise<string | undefined> {
  const filter = { ...repository.at, base: from, state: "open" } as const;
  const pulls = await client.pages(
    async (rest, page) => (await rest("GET /repos/{owner}/{repo}/pulls", { ...filter, ...page })).data,
  );
  let refusal: string | undefined;
  for (const { number } of pulls) {
    try {
      await client.send("PATCH /repos/{owner}/{repo}/pulls/{pull_number}", {
        ...repository.at,
        pull_number: number,
        base,
      });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      refusal = `${from} is kept: #${number} is based on it, and GitHub refused to move that to ${base}: ${error.reason}`;
    }
  }
  return refusal;
}
