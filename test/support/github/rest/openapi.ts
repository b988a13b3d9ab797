/** Checks REST requests and replies against GitHub's published description. */
import { existsSync, readFileSync } from "node:fs";
import { Ajv, type ValidateFunction } from "ajv";
import type { Reply, Request } from "../request.ts";

const FILE = new URL("../../../../node_modules/@octokit/openapi/generated/api.github.com.json", import.meta.url);

/** The description's package takes 400 MB, so only `npm run openapi` installs it. Without it, nothing is checked. */
export const hasOpenApi = existsSync(FILE);

/** GitHub may give these on any route, and the description leaves them out of most. */
const GENERAL_STATUSES = [304, 401, 403, 404];

/**
 * A request must be whole. A reply may leave out fields, since the stand-in has only those that matter to Ralph.
 * Neither may have a field that GitHub does not describe.
 */
type Side = "request" | "reply";

class Description {
  readonly #document = JSON.parse(readFileSync(FILE, "utf8"));
  readonly #ajv = new Ajv({
    strict: false,
    validateSchema: false,
    meta: false,
    inlineRefs: false,
    validateFormats: false,
    code: { optimize: false },
  });
  readonly #validators = new Map<string, ValidateFunction>();
  readonly #named = new Set<string>();
  /** Fewer parameters come first, so that `/issues/comments` is not taken for `/issues/{issue_number}`. */
  readonly #paths = Object.keys(this.#document.paths)
    .map((template) => ({ template, pattern: new RegExp(`^${template.replace(/\{[^}]+\}/g, "([^/]+)")}$`) }))
    .sort((a, b) => a.template.split("{").length - b.template.split("{").length);

  problemsOf(request: Request, reply: Reply | undefined): string[] {
    const method = request.method.toLowerCase();
    const path = this.#paths.find(
      ({ template, pattern }) => this.#document.paths[template][method] && pattern.test(request.path),
    );
    if (!path) return ["there is no such route"];
    const operation = this.#document.paths[path.template][method];
    const names = [...path.template.matchAll(/\{([^}]+)\}/g)].map(([, name]) => name!);
    const inPath = path.pattern
      .exec(request.path)!
      .slice(1)
      .map((value, index) => [names[index]!, value] as const);
    return [
      ...this.#parameterProblems(operation, [...inPath, ...request.query]),
      ...this.#bodyProblems(operation, request),
      ...(reply ? this.#replyProblems(operation, reply) : []),
    ];
  }

  #parameterProblems(operation: any, given: (readonly [string, string])[]) {
    const parameters = (operation.parameters ?? []).map((parameter: object) => this.#resolve(parameter));
    return given.flatMap(([name, text]) => {
      const schema = parameters.find((parameter: any) => parameter.name === name)?.schema;
      if (!schema) return `there is no parameter ${name}`;
      const value = this.#resolve(schema).type === "integer" ? Number(text) : text;
      return this.#check(`${operation.operationId} ${name}`, schema, "request", value, name);
    });
  }

  #bodyProblems(operation: any, { json, raw }: Request) {
    const { required, content } = this.#resolve(operation.requestBody ?? {});
    if (raw.length === 0) return required ? ["the request needs a body"] : [];
    if (!content) return Object.keys(json).length > 0 ? ["the request takes no body"] : [];
    return this.#check(operation.operationId, content["application/json"].schema, "request", json, "request");
  }

  #replyProblems(operation: any, { status, body }: Reply) {
    const described = operation.responses[status];
    if (!described) return GENERAL_STATUSES.includes(status) ? [] : [`the status ${status} is not described`];
    const schema = this.#resolve(described).content?.["application/json"]?.schema;
    if (!schema) return [];
    const sent = JSON.parse(JSON.stringify(body ?? null));
    return this.#check(`${operation.operationId} ${status}`, schema, "reply", sent, "reply");
  }

  #check(key: string, schema: object, side: Side, value: unknown, subject: string): string[] {
    if (!this.#validators.has(key)) this.#validators.set(key, this.#ajv.compile(this.#toJsonSchema(schema, side)));
    const validate = this.#validators.get(key)!;
    if (validate(value)) return [];
    return validate.errors!.map(({ instancePath, message, params }) =>
      `${subject}${instancePath} ${message} ${params.additionalProperty ?? ""}`.trim(),
    );
  }

  #resolve(node: any): any {
    if (!node.$ref) return node;
    const [, , section, name] = node.$ref.split("/");
    return this.#resolve(this.#document.components[section][name]);
  }

  /** Converts only the schemas that this one refers to, which are a small part of the description. */
  #toJsonSchema(schema: any, side: Side): any {
    const convert = (part: object) => this.#toJsonSchema(part, side);
    if (schema.$ref) {
      const id = `${side}-${schema.$ref.split("/").at(-1)}`;
      if (!this.#named.has(id)) {
        this.#named.add(id);
        this.#ajv.addSchema(convert(this.#resolve(schema)), id);
      }
      return { $ref: id };
    }
    if (schema.allOf) {
      // Each part would refuse the others' fields, so they are merged.
      const parts = schema.allOf.map((part: object) => this.#resolve(part));
      const properties = Object.assign({}, ...parts.map((part: any) => part.properties));
      return convert({ type: "object", nullable: schema.nullable, properties });
    }
    const { type, enum: values, properties, additionalProperties, required, items, maxLength, nullable } = schema;
    const converted = {
      type,
      enum: values,
      maxLength,
      required: side === "request" ? required : undefined,
      items: items && convert(items),
      // Without `required`, a reply can fit several choices of a `oneOf`.
      anyOf: (schema.oneOf ?? schema.anyOf)?.map(convert),
      properties:
        properties &&
        Object.fromEntries(Object.entries<object>(properties).map(([name, part]) => [name, convert(part)])),
      additionalProperties: properties && Boolean(additionalProperties),
    };
    return nullable ? { anyOf: [{ type: "null" }, converted] } : converted;
  }
}

// The file holds 13 MB, so each process reads it once, and only if it serves a REST request.
let description: Description | undefined;

/** What the description does not allow in a request, and in its reply if one is given. */
export function problemsByOpenApi(request: Request, reply?: Reply) {
  const problems = (description ??= new Description()).problemsOf(request, reply);
  return problems.map((problem) => new Error(`GitHub's OpenAPI description disagrees on ${request.name}: ${problem}`));
}
