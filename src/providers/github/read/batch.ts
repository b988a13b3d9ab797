/** Asks for many numbered things in one query. */
import type { GraphqlError } from "../client/client.ts";
import type { Connection } from "../connect.ts";
import { isDenial } from "../graphql/denials.ts";
import { operation } from "../graphql/operation.ts";

/** A number that names nothing. A repository that is gone is another matter. */
const isMissing = ({ type, path = [] }: GraphqlError): boolean => type === "NOT_FOUND" && path.length === 2;

export interface Batch {
  name: string;
  /** Of the repository. */
  fields: string[];
  variables: Record<string, string | number>;
}

export async function queryRepository<Fields>(
  { client, unsupportedFragments }: Connection,
  at: { owner: string; repo: string },
  batch: Batch,
): Promise<{ fields: Fields; errors: GraphqlError[] }> {
  const variables = { ...at, ...batch.variables };
  const types = Object.entries(variables).map(
    ([name, value]) => `$${name}: ${typeof value === "number" ? "Int" : "String"}!`,
  );
  const query = operation<{ repository: Fields }, typeof variables>(
    `query ${batch.name}(${types.join(", ")}) { repository(owner: $owner, name: $repo) { ${batch.fields.join(" ")} } }`,
    unsupportedFragments,
  );
  const { data, errors } = await client.queryAllowingErrors(
    query,
    variables,
    (error) => isMissing(error) || isDenial(error),
  );
  return { fields: data.repository, errors };
}
