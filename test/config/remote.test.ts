import { expect, test } from "vitest";
import { repositoryOf } from "../../src/config/remote.ts";

test.each([
  ["https://github.com/acme/app", {}],
  ["https://user:p@ss@GitHub.com/acme/app.git/", {}],
  ["git@github.com:acme/app.git", {}],
  ["git@github.com-work:acme/app.git", {}],
  ["github-work:acme/app", {}],
  ["github.com:/acme/app", {}],
  ["ssh://git@ssh.github.com:443/acme/app.git", {}],
  ["git://github.com/acme/app.git\n", {}],
  ["git@code.example:acme/app.git", { GH_HOST: "code.example" }],
  ["https://code.example/acme/app", { GITHUB_API_URL: "https://code.example/api/v3" }],
  ["acme@acme.ghe.com:acme/app.git", { GITHUB_API_URL: "https://api.acme.ghe.com" }],
  ["http://127.0.0.1:8080/acme/app.git", { GITHUB_API_URL: "http://127.0.0.1:8080/api/v3" }],
])("%s is acme/app", (url, env) => {
  expect(repositoryOf(url, env)).toBe("acme/app");
});

test.each([
  "git@gitlab.com:acme/app.git",
  "https://github.com.example/acme/app",
  "https://github.com@code.example/acme/app",
  "git@github.com-work.example:acme/app",
  "https://github.com/acme",
  "/srv/github.com/acme/app",
  "file:///acme/app",
  "origin",
  "",
])("%j is not on GitHub", (url) => {
  expect(repositoryOf(url, {})).toBeUndefined();
});
