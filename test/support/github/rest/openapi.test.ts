import { expect, test as anyTest } from "vitest";
import type { Reply, Request } from "../request.ts";
import { hasOpenApi, problemsByOpenApi } from "./openapi.ts";

if (!hasOpenApi) console.warn("REST traffic is not checked against GitHub's OpenAPI description. Run: npm run openapi");
const test = anyTest.skipIf(!hasOpenApi);

function problems(route: string, json: object | undefined, reply?: Reply) {
  const [method, target] = route.split(" ");
  const { pathname: path, searchParams: query } = new URL(`http://localhost/repos/acme/app${target}`);
  const request = { name: route, method, path, query, json, raw: Buffer.from(JSON.stringify(json) ?? "") };
  return problemsByOpenApi(request as Request, reply).join("\n");
}

test("a sound request with a part of a reply passes", () => {
  expect(problems("POST /labels", { name: "bug" }, { status: 201, body: { name: "bug", description: null } })).toBe("");
});

test.for<[string, object | undefined, Reply | undefined, string]>([
  ["GET /apps", undefined, undefined, "no such route"],
  ["GET /labels?name=bug", undefined, undefined, "no parameter name"],
  ["GET /pulls?state=merged", undefined, undefined, "state must be equal to one of"],
  ["GET /pulls/latest", undefined, undefined, "pull_number must be integer"],
  ["POST /labels", undefined, undefined, "needs a body"],
  ["POST /labels", { color: "ffffff" }, undefined, "required property 'name'"],
  ["PATCH /pulls/1", { draft: true }, undefined, "additional properties draft"],
  ["GET /labels", undefined, { status: 201, body: [] }, "status 201 is not described"],
  ["GET /labels", undefined, { status: 200, body: [{ colour: "ffffff" }] }, "additional properties colour"],
  ["GET /labels", undefined, { status: 200, body: [{ id: "1" }] }, "reply/0/id must be integer"],
])("%s with %j and the reply %j is caught: %s", ([route, json, reply, expected]) => {
  expect(problems(route, json, reply)).toContain(expected);
});
