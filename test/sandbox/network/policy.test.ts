/** Only decisions are tested here. Nothing is resolved or connected to. */
import { expect, test } from "vitest";
import { failedLocalPorts, unreachableHosts } from "../../../src/sandbox/network/direct-connections.ts";
import { policyFor, rememberTargetHost } from "../../../src/sandbox/network/open-hosts.ts";
import { accessTo, addressGuard, namesService, openLocalPorts } from "../../../src/sandbox/network/policy.ts";
import type { Job } from "../../../src/sandbox/sandbox.ts";
import { describeRefusal } from "../../../src/text/refused-hosts.ts";
import { writeFiles } from "../../support/scratch.ts";
import { scratchProject } from "../fixture.ts";

const NAMED = ["docs.example.com", "*.example.org", "api.example.net:8443", "localhost:5432", "10.1.2.3"];

test.each<[host: string, port: number, open: boolean]>([
  ["docs.example.com", 443, true],
  ["DOCS.example.com.", 80, true],
  ["example.com", 443, false],
  ["docs.example.com.example.net", 443, false],
  ["a.b.example.org", 443, true],
  ["example.org", 443, false],
  ["notexample.org", 443, false],
  ["api.example.net", 8443, true],
  ["api.example.net", 443, false],
  ["127.0.0.1", 5432, true],
  ["::1", 5432, true],
  ["localhost", 5433, false],
  ["10.1.2.3", 22, true],
  ["bad name.example.org", 443, false],
])("with hosts named, %s:%i is open: %s", (host, port, open) => {
  expect(accessTo({ named: NAMED, public: [] }, { host, port })).toBe(open ? "named" : undefined);
});

const INTERNET = { named: [], public: ["*"] };
const NOT_PUBLIC = [
  ["169.254.169.254", "fd00:ec2::254", "100.100.100.200", "168.63.129.16", "::ffff:169.254.169.254"],
  ["127.0.0.1", "127.0.0.53", "::1", "0.0.0.0", "10.0.0.1", "172.17.0.1", "192.168.1.1", "fe80::1"],
].flat();

test.each([
  ...NOT_PUBLIC,
  "2852039166",
  "0x7f.1",
  "localhost",
  "app.localhost",
  "metadata",
  "metadata.google.internal.",
])("the public internet does not include %s", (host) => expect(accessTo(INTERNET, { host, port: 80 })).toBeUndefined());

test.each(["example.com", "203.0.113.7"])("the public internet includes %s", (host) => {
  expect(accessTo(INTERNET, { host, port: 443 })).toBe("public");
});

test.each(NOT_PUBLIC)("a public name may not resolve to %s", (address) => {
  expect(addressGuard(INTERNET, "public").permits("example.com", address, 80)).toBe(false);
});

test("a named host may be on a private network, but not this machine or a metadata service", () => {
  const guard = addressGuard({ named: NAMED, public: [] }, "named");
  const permitted = ["10.250.9.9", "127.0.0.1", "169.254.169.254"].map((ip) =>
    guard.permits("docs.example.com", ip, 80),
  );
  expect(permitted).toEqual([true, false, false]);
});

test("only a name with a port of its own may lead to this machine", () => {
  const policy = {
    named: ["my-laptop:11434", "model.example.com:80", "*.example.org:8080", "example.net"],
    public: [],
  };
  const services = Object.entries({
    "my-laptop": 11434,
    "model.example.com": 80,
    "a.example.org": 8080,
    "example.net": 22,
  });
  expect(services.map(([host, port]) => namesService(policy, { host, port }))).toEqual([true, false, false, false]);
});

test("a metadata service is open once it is named, and is never suggested", () => {
  expect(accessTo({ named: ["169.254.169.254"], public: [] }, { host: "169.254.169.254", port: 80 })).toBe("named");
  expect(describeRefusal(["169.254.169.254:80", "metadata.google.internal:80"])).not.toContain("sandbox_allow");
  expect(describeRefusal(["metadata.example.com:443"])).toContain("sandbox_allow");
  expect(describeRefusal(["169.254.169.254:80", "example.com:443"])).toContain(
    'sandbox_allow.hosts = ["example.com:443"]',
  );
});

test("each job gets the registries, and only its own provider or its own command's hosts", () => {
  const { project, env, home } = scratchProject();
  writeFiles(home, {
    ".npmrc": "@acme:registry=https://user:pw@npm.example.com/\r\nregistry=http://localhost:4873/\r\n",
  });
  env.GOPROXY = "https://go.example.com|direct";
  const job = { argv: [], cwd: "/" };
  rememberTargetHost(project, { ...job, roles: ["setup"] }, "cdn.example.com:443");
  const hosts = [
    "registry.npmjs.org",
    "npm.example.com",
    "go.example.com",
    "model.example.com",
    "cdn.example.com",
    "github.com",
  ];
  const open = (changes: Partial<Job>) =>
    hosts.filter((host) => accessTo(policyFor(project, { ...job, ...changes }), { host, port: 443 }));

  const registries = hosts.slice(0, 3);
  const providers = [{ urls: ["https://model.example.com/v1"], keys: [] }];
  expect(open({ agent: { read: [], write: [], env: [], providers } })).toEqual([...registries, "model.example.com"]);
  expect(open({ roles: ["setup"] })).toEqual([...registries, "cdn.example.com"]);
  expect(open({ roles: ["test"] })).toEqual(registries);
  expect(open({ bareTarget: true })).toEqual(hosts);
  expect(openLocalPorts(policyFor(project, job))).toEqual([4873]);
});

test.each([
  ["Error: connect ECONNREFUSED 127.0.0.1:5432", [5432]],
  ['connection to server at "localhost" (::1), port 5432 failed: Connection refused', [5432]],
  ["curl: (7) Failed to connect to 127.0.0.1 port 8080 after 0 ms: Couldn't connect to server", [8080]],
  ["dial tcp [::1]:6379: connect: connection refused", [6379]],
  ["stream disconnected: error sending request for url (http://localhost:11434/v1/responses)", [11434]],
  ["Listening on http://localhost:3000", []],
])("the ports that failed in %j", (output, ports) => {
  expect(failedLocalPorts(output)).toEqual(ports);
});

test.each([
  ["Error: getaddrinfo EAI_AGAIN db.example.com\n  at getaddrinfo EAI_AGAIN db.example.com", ["db.example.com"]],
  ["ssh: Could not resolve hostname git.example.com: Temporary failure in name resolution", ["git.example.com"]],
  ['psql: error: could not translate host name "db" to address', ["db"]],
  ["Error: connect ENETUNREACH 10.0.0.7:5432 - Local (0.0.0.0:0)", ["10.0.0.7"]],
  ["Could not resolve dependency: react", []],
])("the hosts that were tried without the proxy in %j", (output, hosts) => {
  expect(unreachableHosts(output)).toEqual(hosts);
});
