import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import type { TargetView } from "../../src/events.ts";
import { scratch } from "../support/scratch.ts";
import { changed, ended, night, reported, started } from "../ui/night.ts";

const env = { PATH: process.env.PATH };

async function startWebhook(answer = (response: ServerResponse): unknown => response.end("ok")) {
  const texts: string[] = [];
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      texts.push((body as { text: string }).text);
      answer(response);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { webhook: `http://127.0.0.1:${(server.address() as AddressInfo).port}/private-path`, texts };
}

test("the command reads JSON when a task needs a person and when the run ends, and a title stays text", async () => {
  const root = scratch();
  const title = "$(touch ran) `touch ran`";

  await reported(root, night(title), { env, notify: { command: "cat >> told" } });

  const told = readFileSync(join(root, "told"), "utf8").trimEnd().split("\n");
  expect(told.map((line) => JSON.parse(line))).toMatchObject([
    { version: 1, event: "needs-person", project: "acme/app", task: { name: "#2", title } },
    { version: 1, event: "run-ended", outcome: "needs-person", done: 1, total: 3, needsPerson: [{ name: "#2" }] },
  ]);
  expect(existsSync(join(root, "ran"))).toBe(false);
});

test("each revert is told, and once each that the target needs a person and is green again", async () => {
  const root = scratch();
  const target = (state: TargetView["state"]) =>
    ({ type: "target-changed", target: { name: "main", state, why: "Checks fail.", failingAlready: [] } }) as const;
  const reverted = { type: "reverted", task: "issue-1", commit: "abc", target: "main", why: "It broke e2e." } as const;
  const states = ["green", "red", "needs-person", "red", "needs-person", "green"] as const;

  await reported(root, [started, reverted, ...states.map(target)], { env, notify: { command: "cat >> told" } });

  const told = readFileSync(join(root, "told"), "utf8").trimEnd().split("\n");
  expect(told.map((line) => JSON.parse(line))).toMatchObject([
    { event: "reverted", why: "It broke e2e." },
    { event: "target-changed", text: expect.stringContaining("main needs you") },
    { event: "target-changed", text: expect.stringContaining("main is green") },
  ]);
});

test("the webhook gets Slack's markup, in which a title calls nobody", async () => {
  const { webhook, texts } = await startWebhook();

  await reported(scratch(), night("<!channel> & @here"), { notify: { webhook } });

  const link = "<https://github.com/acme/app/issues/2|#2 &lt;!channel&gt; &amp; @\u2060here>";
  expect(texts).toEqual([
    `Ralph in acme/app: Needs you: ${link}
The agent is blocked.
Which rate applies to &lt;!channel&gt; &amp; @\u2060here?
Next: Answer it, then remove \`blocked\`.`,
    `Ralph in acme/app: Waiting for you · 1 of 3 tasks done · 1 needs you · 41s · at least $0.75
All that is left waits for a person.
• ${link}: The agent is blocked.`,
  ]);
});

test("a task is announced once, and not if it needed a person before the run", async () => {
  const { webhook, texts } = await startWebhook();
  const needy = (number: number) => changed(number, { state: "needs-person" });
  const events = [started, needy(1), changed(2), needy(2), changed(2, { state: "waiting" }), needy(2)];

  await reported(scratch(), events, { notify: { webhook } });

  expect(texts).toEqual([expect.stringContaining("#2 Task 2")]);
});

test.each([
  ["exit 3", "exit code 3"],
  ["no-such-notifier", "not found"],
])("a command that fails is a warning: %s", async (command, why) => {
  const { stdout, stderr } = await reported(scratch(), night(), { env, notify: { command } });

  expect(stderr).toMatch(new RegExp(`The notify command failed: .*${why}`));
  expect(stdout).toContain("Waiting for you");
});

test.each<[string, (response: ServerResponse) => unknown]>([
  ["it answered with status 500", (response) => response.writeHead(500).end()],
  ["it answered with status 307", (response) => response.writeHead(307, { location: "/elsewhere" }).end()],
  ["it did not answer", (response) => response.destroy()],
])("a webhook that fails is a warning without its address: %s", async (why, answer) => {
  const { webhook, texts } = await startWebhook(answer);

  const { stderr } = await reported(scratch(), [started, ended], { notify: { webhook } });

  expect(stderr).toContain(`The notify webhook failed: ${why}`);
  expect(stderr).not.toContain("private-path");
  expect(texts).toHaveLength(1);
});

test("the end of a run does not wait for ever on channels that hang", async () => {
  const asked = new EventTarget();
  const { webhook } = await startWebhook(() => asked.dispatchEvent(new Event("asked")));
  const graceOver = once(asked, "asked").then(() => {});
  const clock = { now: Date.now, wallTime: Date.now, sleep: () => graceOver };

  const { stderr } = await reported(scratch(), night(), { env, clock, notify: { webhook, command: "sleep 600" } });

  expect(stderr).toContain("The notify command failed: it took too long");
  expect(stderr).toContain("The notify webhook failed: it did not answer");
});
