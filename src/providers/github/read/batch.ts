/** Builds one query for many fields of a repository, such as a batch of issues. */
import type { GraphqlError } from "../client/client.ts";
import type { Connection } from "../connect.ts";
import { isDenial } from "../graphql/denials.ts";
import { operation } from "../graphql/operation.ts";

/** Whether the error only says that no issue has the number asked for. A missing repository is still an error. */
const isMissing = ({ type, path = [] }: GraphqlError): boolean => type === "NOT_FOUND" && path.length === 2;

export interface Batch {
  name: string;
  /** Selections on the `Repository` type. */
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
