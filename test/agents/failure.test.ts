import { expect, test } from "vitest";
import { classify, limit, retryGraceMs } from "../../src/agents/failure.ts";

test.each([
  ["Anything", 429, "limit"],
  ["Anything", 402, "limit"],
  ["Your credit balance is too low", 400, "limit"],
  ["You've hit your usage limit.", undefined, "limit"],
  ["Quota exceeded", 403, "limit"],
  ["Anything", 401, "login"],
  ["API key not valid. Please pass a valid API key.", 400, "login"],
  ["Not logged in · Please run /login", undefined, "login"],
  ["The model `x` does not exist", 403, "model"],
  ["The quota service is down", 503, "transient"],
  ["API Error: Connection refused", undefined, "transient"],
  ["Prompt is too long", 400, "crash"],
  ["Disk quota exceeded", undefined, "crash"],
])("%s (%s) is a %s", (message, status, kind) => {
  expect(classify(message, status).kind).toBe(kind);
});

test.each([
  ["Wait for your limit to reset in 2 hours and 5 minutes.", 7_500_000, 0],
  ["Quota exceeded. Please retry in 20.5s.", 20_500, 120_000],
  ["Rate limit reached. Try again in 1m30s.", 90_000, 120_000],
  ["Quota exceeded.", undefined, 0],
  ["Try again in 5 different ways.", undefined, 120_000],
])("%s", (message, resetsIn, patience) => {
  expect(limit(message)).toMatchObject({ resetsIn });
  expect(retryGraceMs(limit(message))).toBe(patience);
});
