import { expect, test } from "vitest";
import type { Config } from "../../src/config/config.ts";
import { jobEnvironment } from "../../src/sandbox/environment.ts";

const TOKEN = "dummy-github-token-0123456789";

test.each<[name: string, value: string, allowed: string[], passes: boolean]>([
  ["LC_ALL", "C", [], true],
  ["HTTPS_PROXY", "http://user:password@proxy.example.com", [], false],
  ["GOPROXY", "https://user:password@go.example.com", [], false],
  ["GOFLAGS", `-ldflags=-X=token=${TOKEN}`, [], false],
  ["CARGO_REGISTRY_TOKEN", "dummy", [], false],
  ["NODE_OPTIONS", "--max-old-space-size=4096", [], true],
  ["NODE_OPTIONS", "--require /home/user/.editor/debugger.js", [], false],
  ["GH_TOKEN", TOKEN, ["GH_*"], false],
  ["GH_TOKEN", TOKEN, ["GH_TOKEN"], true],
  ["RALPH_APP_PRIVATE_KEY", "dummy", ["RALPH_APP_PRIVATE_KEY"], false],
])("%s=%s, with %j allowed, passes: %s", (name, value, allowed, passes) => {
  const config = { sandbox: "on", sandboxAllow: { env: allowed } } as Config;
  const env = jobEnvironment({ env: { GH_TOKEN: TOKEN, [name]: value }, config }, { argv: [], cwd: "/" });
  expect(name in env).toBe(passes);
});
