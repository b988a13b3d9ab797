/** Real jobs against servers on loopback. Every name that looks public ends at the stand-in for a company's proxy. */
import dns from "node:dns";
import { syncBuiltinESMExports } from "node:module";
import { expect, onTestFinished, test, vi } from "vitest";
import { onLinux } from "../../../src/process/process-list.ts";
import { targetHosts } from "../../../src/sandbox/network/open-hosts.ts";
import { openSandbox } from "../../../src/sandbox/open.ts";
import type { Job } from "../../../src/sandbox/sandbox.ts";
import { PROXY_PASSWORD, startCompanyProxy, startService } from "../../support/servers.ts";
import { sandboxProject, withSandbox } from "../fixture.ts";

const KEY = "sk-ant-api03-dummy-provider-key";
const CURL = "curl --silent --show-error --fail --max-time 60";

async function behindProxy(ports: Record<string, number> = {}, hosts: string[] = []) {
  const user = sandboxProject({ sandboxAllow: { read: [], write: [], env: [], hosts } });
  const proxy = await startCompanyProxy(ports);
  Object.assign(user.env, proxy.env, { MODEL_KEY: KEY, COPY_OF_IT: `key=${KEY}` });
  const sandbox = await openSandbox(user.project);
  return { ...user, proxy, run: (script: string, job?: Partial<Job>) => user.sh(sandbox, script, job) };
}

const agentOf = (...urls: string[]) => ({
  agent: { read: [], write: [], env: ["COPY_OF_IT"], providers: [{ urls, keys: ["MODEL_KEY"] }] },
});

withSandbox("the network of a job", () => {
  test("a service of this machine is out of reach, directly and through the proxy, and is named", async () => {
    const [direct, proxied] = [await startService(), await startService()];
    const { run } = await behindProxy({}, ["*"]);
    const { refusedHosts } = await run(
      `${CURL} --noproxy '' http://127.0.0.1:${proxied.port}; ${CURL} http://127.0.0.1:${direct.port}`,
      { bareTarget: true },
    );
    expect([direct.requests, proxied.requests]).toEqual([[], []]);
    expect(refusedHosts).toEqual([`localhost:${proxied.port}`, `localhost:${direct.port}`]);
  });

  test("a name that the target uses is not recorded if it leads to this machine", async () => {
    const { port, requests } = await startService();
    const lookup = vi
      .spyOn(dns, "lookup")
      .mockImplementation(((_name: string, _options: object, done: (...answer: unknown[]) => void) =>
        done(null, [{ address: "127.0.0.1", family: 4 }])) as never);
    syncBuiltinESMExports();
    onTestFinished(() => (lookup.mockRestore(), syncBuiltinESMExports()));
    const { project, sh } = sandboxProject();
    const job = { bareTarget: true, roles: ["test"] } as const;
    const { refusedHosts } = await sh(await openSandbox(project), `${CURL} http://cache.example.test:${port}`, job);
    expect([requests, refusedHosts, targetHosts(project, "test")]).toEqual([[], [`cache.example.test:${port}`], []]);
  });

  test("a named port answers any TCP client at its own address, also one that has stopped sending", async () => {
    const { port } = await startService();
    const { run } = await behindProxy({}, [`localhost:${port}`]);
    const client = `net.connect(${port}, "localhost").end("GET / HTTP/1.0\\r\\n\\r\\n").pipe(process.stdout)`;
    expect(await run(`node -e '${client}'`)).toMatchObject({
      stdout: expect.stringContaining("reached"),
      refusedHosts: [],
    });
  });

  test.runIf(onLinux)("a job may listen on a port that is taken outside", async () => {
    const { port } = await startService();
    const { run } = await behindProxy();
    expect((await run(`node -e 'net.createServer().listen(${port}, "127.0.0.1", process.exit)'`)).exitCode).toBe(0);
  });

  test("a named host is reached through the company's proxy, whose password stays outside", async () => {
    const { port } = await startService();
    const { run, proxy } = await behindProxy({ "docs.example.test": port, "other.example.test": port }, [
      "docs.example.test",
    ]);
    const { stdout, refusedHosts } = await run(
      `env; ${CURL} http://docs.example.test; ${CURL} https://other.example.test`,
    );
    expect(stdout).toContain("reached");
    expect(stdout).not.toContain(PROXY_PASSWORD);
    expect([proxy.asked, refusedHosts]).toEqual([["docs.example.test"], ["other.example.test:443"]]);
  });

  test.each([
    ["HTTPS behind a company's proxy", "https://model.example.test", ""],
    ["HTTP behind a company's proxy", "http://model.example.test:8000", ""],
    ["HTTP in a tunnel", "http://model.example.test:8000", "--proxytunnel"],
    ["HTTP on this machine", "http://127.0.0.1:PORT", ""],
    ["HTTPS on this machine", "https://localhost:PORT", ""],
  ])("the provider gets the key and the job does not: %s", async (_name, address, flags) => {
    const provider = await startService({ tlsName: /^https:\/\/([^:]+)/.exec(address)?.[1] });
    const url = address.replace("PORT", String(provider.port));
    const { run, env } = await behindProxy({ "model.example.test": provider.port });
    env.SSL_CERT_FILE = provider.caFile;
    const headers = '-H "x-api-key: $MODEL_KEY" -H "Authorization: Bearer $MODEL_KEY" -H "x-note: $MODEL_KEY"';
    const { output } = await run(`env; ${CURL} ${flags} ${headers} --data hello ${url}/one ${url}/two`, agentOf(url));

    expect(output).toMatch(/MODEL_KEY=sk-ant-api03-RalphStandIn[^]*reached\nreached/);
    expect(output).not.toContain(KEY);
    expect(provider.requests[1]).toMatchObject({
      url: "/two",
      headers: {
        host: new URL(url).host,
        "x-api-key": KEY,
        authorization: `Bearer ${KEY}`,
        "x-note": expect.stringContaining("StandIn"),
      },
    });
  });

  test("no other open host gets the key, and neither does the provider's name without TLS", async () => {
    const { port, requests } = await startService();
    const { run } = await behindProxy({ "docs.example.test": port, "model.example.test": port }, ["*.example.test"]);
    const urls = "http://docs.example.test http://model.example.test http://model.example.test:443";
    await run(`${CURL} -H "x-api-key: $MODEL_KEY" ${urls}`, agentOf("https://model.example.test"));
    expect(requests.map(({ headers }) => headers["x-api-key"])).toEqual(
      Array(3).fill(expect.stringContaining("StandIn")),
    );
  });

  test("a provider whose certificate the user does not trust gets nothing", async () => {
    const provider = await startService({ tlsName: "model.example.test" });
    const { run } = await behindProxy({ "model.example.test": provider.port });
    const url = "https://model.example.test";
    const { stderr } = await run(`${CURL} -H "x-api-key: $MODEL_KEY" ${url}`, agentOf(url));
    expect([stderr, provider.requests]).toEqual([expect.stringContaining("502"), []]);
  });
});

test("with the sandbox off and parallel = 1, the project's commands take turns", async () => {
  const { project, sh } = sandboxProject({ sandbox: "off", parallel: 1 });
  const sandbox = await openSandbox(project);
  const results = await Promise.all([1, 2, 3].map(() => sh(sandbox, "mkdir port && sleep 0.1 && rmdir port")));
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
});
