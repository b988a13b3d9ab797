import { readFileSync } from "node:fs";
import {
  buildClientSchema,
  type DocumentNode,
  executeSync,
  type GraphQLError,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  getOperationAST,
  parse,
  validate,
} from "graphql";
import { Refusal, type Site, Unsupported } from "../model/site.ts";
import type { Reply, Request } from "../request.ts";
import { mutations } from "./mutations.ts";
import { queries } from "./repository.ts";

// Building the schema and validating against it are slow, and their results never change.
let schema: GraphQLSchema | undefined;
const documents = new Map<string, DocumentNode>();

export function publishedSchema() {
  const file = new URL("../../../../node_modules/@octokit/graphql-schema/schema.json", import.meta.url);
  return (schema ??= buildClientSchema(JSON.parse(readFileSync(file, "utf8")), { assumeValid: true }));
}

function documentOf(source: string) {
  if (!documents.has(source)) {
    const document = parse(source);
    const [error] = validate(publishedSchema(), document);
    if (error) throw error;
    documents.set(source, document);
  }
  return documents.get(source)!;
}

export function describeOperation(source: string) {
  const { name, operation } = getOperationAST(documentOf(source))!;
  return { name: name?.value ?? operation, write: operation === "mutation" };
}

/** A view is an object with a value or a function for each field. Functions get the arguments, then the viewer. */
const fieldResolver: GraphQLFieldResolver<any, string> = (view, args, viewer, { fieldName, parentType }) => {
  if (!(fieldName in view)) throw new Unsupported(`${parentType.name}.${fieldName}`);
  return typeof view[fieldName] === "function" ? view[fieldName](args, viewer) : view[fieldName];
};

const errorTypes: Record<number, string> = { 403: "FORBIDDEN", 404: "NOT_FOUND" };

function describeError(error: GraphQLError) {
  const { originalError: cause, path } = error;
  if (!(cause instanceof Refusal)) throw error;
  const detail = cause.errors?.[0] as { message?: string } | undefined;
  return { type: errorTypes[cause.status] ?? "UNPROCESSABLE", path, message: detail?.message ?? cause.message };
}

export function serveGraphql(site: Site, { json, login, write }: Request): Reply {
  const { data, errors } = executeSync({
    schema: publishedSchema(),
    document: documentOf(json.query),
    variableValues: json.variables,
    rootValue: write ? mutations(site, login!) : queries(site, login!),
    contextValue: login,
    fieldResolver,
  });
  return { status: 200, body: { data, errors: errors?.map(describeError) } };
}
