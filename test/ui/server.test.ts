import { once } from "node:events";
import { statSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { stateDirOf } from "../../src/config/folders.ts";
import { serve } from "../../src/ui/page/server.ts";
import { PageRenderer } from "../../src/ui/page/renderer.tsx";
import { ralph } from "../support/cli.ts";
import { scratch, scratchCheckout } from "../support/scratch.ts";
import { Run } from "../support/world/run.ts";
import { night, reported } from "./night.ts";

async function served() {
  const stateDir = scratch();
  await reported(stateDir, night());
  const server = await serve(new PageRenderer(stateDir), 0);
  onTestFinished(() => server.close());
  return new URL(server.url);
}

async function ask(url: URL, { method = "GET", host = url.host } = {}) {
  const [response] = (await once(request(url, { method, headers: { host } }).end(), "response")) as [IncomingMessage];
  return { status: response.statusCode, tells: (await text(response)).includes("Task 1") };
}

test("it answers to loopback's names on any port, and to no other Host", async () => {
  const url = await served();

  for (const host of [url.host, "localhost:8080"])
    expect(await ask(url, { host })).toEqual({ status: 200, tells: true });
  for (const host of ["other.example", `localhost.other.example:${url.port}`, "127.0.0.1.other.example"]) {
    expect(await ask(url, { host })).toEqual({ status: 403, tells: false });
  }
});

test("another user of the machine, who can find the port but not the address, reads nothing", async () => {
  const [url, other] = [await served(), await served()];

  expect(url.hostname).toBe("127.0.0.1");
  for (const path of ["/", "/runs", "/story?task=issue-1", other.pathname, `${other.pathname}runs`]) {
    expect(await ask(new URL(path, url))).toEqual({ status: 403, tells: false });
  }
});

test("it is read-only, and serves nothing but its runs", async () => {
  const url = await served();

  expect((await ask(url, { method: "POST" })).status).toBe(405);
  expect((await ask(new URL("journal.jsonl", url))).status).toBe(404);
  expect((await ask(new URL("?run=..", url))).status).toBe(404);
});

test("ralph ui prints its address and serves until it is interrupted", async () => {
  const { root, env } = scratchCheckout();
  const run = new Run(["ui"], { cwd: root, env });
  onTestFinished(() => void run.kill("SIGKILL"));
  await run.until(() => run.stdout.endsWith("\n"));
  const url = new URL(run.stdout);

  expect(await (await fetch(url)).text()).toContain("No runs yet");
  const second = await ralph(["ui", "--port", url.port], { root, env });
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`Port ${url.port} cannot be used`) });
  await run.kill("SIGINT").exits(0);
});

test("--out writes a private file, or says why it cannot", async () => {
  const { root, env } = scratchCheckout();
  const ui = (...args: string[]) => ralph(["ui", ...args], { root, env });
  expect(await ui("--out", "a.html")).toMatchObject({ code: 1, stderr: expect.stringContaining("no run to save") });
  await reported(stateDirOf(root, env), night());

  expect(await ui("--out", "a.html")).toMatchObject({ code: 0, stdout: `${join(root, "a.html")}\n` });
  expect(statSync(join(root, "a.html")).mode & 0o777).toBe(0o600);
  expect(await ui("--out", "no/a.html")).toMatchObject({ code: 1, stderr: expect.stringContaining("not written") });
});
