/** Builds queries for many fields of a repository, such as a batch of issues. */
import { allowingErrors, type Api, type GraphqlError } from "../client/client.ts";
import type { Connection } from "../connect.ts";
import { isDenial } from "../graphql/denials.ts";
import { operation } from "../graphql/operation.ts";

/** Whether the error only says that no issue has the number asked for. A missing repository is still an error. */
const isMissing = ({ type, path = [] }: GraphqlError): boolean => type === "NOT_FOUND" && path.length === 2;

type RepositoryName = { owner: string; repo: string };
type Reply<Fields> = { fields: Fields; errors: GraphqlError[] };

interface Selection {
  /** Selections on the `Repository` type. */
  fields: string[];
  variables: Record<string, string | number>;
}

export function queryRepository<Fields>(
  connection: Connection,
  at: RepositoryName,
  query: Selection & { name: string },
): Promise<Reply<Fields>> {
  return connection.client.read((api) => send<Fields>(api, connection, at, query));
}

/**
 * Asks about `numbers` in batches of `size`, or in smaller ones where GitHub finds that too heavy. It sends at least one
 * query, even for no numbers.
 */
export async function* queryInBatches<Fields>(
  connection: Connection,
  at: RepositoryName,
  numbers: readonly number[],
  { name, size, select }: { name: string; size: number; select: (batch: number[]) => Selection },
): AsyncGenerator<Reply<Fields> & { batch: number[] }> {
  let done = 0;
  do {
    const reply = await connection.client.read(async (api) => {
      const batch = numbers.slice(done, done + api.batchSize(name, size));
      return { batch, ...(await send<Fields>(api, connection, at, { name, ...select(batch) })) };
    });
    done += reply.batch.length;
    yield reply;
  } while (done < numbers.length);
}

async function send<Fields>(
  { graphql }: Api,
  { unsupportedFragments }: Connection,
  at: RepositoryName,
  { name, fields, variables: own }: Selection & { name: string },
): Promise<Reply<Fields>> {
  const variables = { ...at, ...own };
  const types = Object.entries(variables).map(
    ([variable, value]) => `$${variable}: ${typeof value === "number" ? "Int" : "String"}!`,
  );
  const query = operation<{ repository: Fields }, typeof variables>(
    `query ${name}(${types.join(", ")}) { repository(owner: $owner, name: $repo) { ${fields.join(" ")} } }`,
    unsupportedFragments,
  );
  const isExpected = (error: GraphqlError): boolean => isMissing(error) || isDenial(error);
  const { data, errors } = await allowingErrors(graphql(query, variables), isExpected);
  return { fields: data.repository, errors };
}
