import { expect, test } from "vitest";
import { Outage } from "../../../src/errors.ts";
import { fixedToken } from "../../../src/git/token-source.ts";
import { Client } from "../../../src/providers/github/client/client.ts";
import { Refusal } from "../../../src/providers/github/client/faults.ts";
import { Labels } from "../../../src/providers/github/graphql/operations.ts";
import { badCredentials, badGateway, lostReply, primaryLimit, secondaryLimit } from "../../support/github/faults.ts";
import type { Interceptor } from "../../support/github/request.ts";
import { startGitHub } from "./support.ts";

const at = { owner: "acme", repo: "app" };
const total = (sleeps: number[]) => sleeps.reduce((sum, ms) => sum + ms, 0);

async function setUp() {
  const stage = await startGitHub();
  const { github, surroundings } = stage;
  const issue = github.createRepository().openIssue();
  const client = new Client({ apiUrl: github.url, tokens: fixedToken(github.tokenOf("owner")) }, surroundings);
  const comment = () =>
    client.write<unknown>(
      ({ rest }) =>
        rest("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", { ...at, issue_number: 1, body: "Hello" }),
      async () => issue.comments.length > 0 || undefined,
    );
  return { ...stage, issue, client, comment, read: () => client.query(Labels, at) };
}

const json = { "content-type": "application/json" };

test.for<[string, Interceptor]>([
  ["a bad gateway", badGateway],
  ["a dropped connection", lostReply],
  ["a reply that breaks off", () => ({ status: 200, headers: json, body: '{"data":{"repos' })],
  ["a reply without data", () => ({ status: 200, body: {} })],
  ["GraphQL's own failure", () => ({ status: 200, body: { errors: [{ message: "Something went wrong" }] } })],
])("a read is repeated after %s, with growing pauses", async ([, fault]) => {
  const { github, clock, read } = await setUp();
  github.intercept(/./, fault, 3);
  expect(await read()).toHaveProperty("repository.labels");
  expect(clock.sleeps).toEqual([1000, 2000, 4000]);
});

test("an outage is ridden out for ten minutes", async () => {
  const { github, clock, read } = await setUp();
  github.intercept(/./, badGateway, Infinity);
  await expect(read()).rejects.toBeInstanceOf(Outage);
  expect(total(clock.sleeps) / 60_000).toBeCloseTo(10, 0);
});

test.for<[string, Interceptor, number]>([
  ["retry-after", secondaryLimit(90), 90],
  ["the primary limit's reset, though it is longer than an outage", primaryLimit(1800), 1800],
  [
    "a minute where no time is named",
    () => ({ status: 200, body: { errors: [{ type: "RATE_LIMIT", message: "" }] } }),
    60,
  ],
])("a rate limit is waited out by %s", async ([, limit, seconds]) => {
  const { github, clock, read } = await setUp();
  github.intercept(/./, limit);
  await read();
  expect(clock.sleeps).toHaveLength(1);
  expect(total(clock.sleeps) / 1000).toBeGreaterThanOrEqual(seconds - 1);
  expect(total(clock.sleeps) / 1000).toBeLessThan(seconds + 5);
});

test("a lone 401 is ridden out, by a write too", async () => {
  const { github, issue, read, comment } = await setUp();
  github.intercept(/./, badCredentials);
  await read();
  github.intercept(/./, badCredentials, 5);
  await comment();
  expect(issue.comments).toHaveLength(1);
});

test.for([
  ["never worked", 3, false],
  ["has worked", 61, true],
] as const)("a token that %s is given up after %i seconds", async ([, seconds, proven]) => {
  const { github, clock, read } = await setUp();
  if (proven) await read();
  github.intercept(/./, badCredentials, Infinity);
  await expect(read()).rejects.toThrow("does not accept the token");
  expect(total(clock.sleeps)).toBe(seconds * 1000);
});

test.for([403, 404, 405, 409, 422])("a refusal with %i is not repeated", async (status) => {
  const { github, comment } = await setUp();
  github.intercept(/./, () => ({ status, body: { message: "No" } }));
  await expect(comment()).rejects.toSatisfy((error) => error instanceof Refusal && error.status === status);
  expect(github.requests).toHaveLength(1);
});

test.for<[string, Interceptor, number]>([
  ["took effect is not sent again", lostReply, 1],
  ["had no effect is", badGateway, 2],
])("a failed write that %s", async ([, fault, sent]) => {
  const { github, issue, comment } = await setUp();
  github.intercept(/./, fault);
  await comment();
  expect([github.writes.length, issue.comments.length]).toEqual([sent, 1]);
});

test("a write that shows only some seconds after its gateway failed is not sent again", async () => {
  const { github, clock, issue, comment } = await setUp();
  const late = clock.now() + 4000;
  github.intercept(/./, badGateway);
  const sleep = clock.sleep.bind(clock);
  clock.sleep = async (ms) => {
    await sleep(ms);
    if (clock.now() >= late) issue.comment("Hello");
  };
  await comment();
  expect([github.writes.length, issue.comments.length]).toEqual([1, 1]);
});

test("a reply that breaks off after a creation is a lost one", async () => {
  const { github, comment } = await setUp();
  github.intercept(/./, async (_request, serve) => ({ ...(await serve()), headers: json, body: '{"id":' }));
  expect(await comment()).toBe(true);
});

test("writes wait only at 80 a minute and 500 an hour", async () => {
  const { client, clock } = await setUp();
  const start = clock.now();
  const times: number[] = [];
  await Promise.all(
    Array.from({ length: 501 }, () => client.write(async () => times.push((clock.now() - start) / 60_000))),
  );
  expect([times[79], times[80], times[499], times[500]]).toEqual([0, 1, 6, 60]);
});
