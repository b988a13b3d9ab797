/** Installs this working tree in each way that the README offers, and takes an issue to a merge with the result. */
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { execa } from "execa";
import { stringify } from "smol-toml";
import { afterAll, beforeAll, describe, expect } from "vitest";
import { parse } from "yaml";
import { ADAPTERS, npmInstallCommand } from "../../src/agents/registry.ts";
import { sandboxIfPossible } from "../support/bubblewrap.ts";
import { expectLanded } from "../support/landed.ts";
import { writeFiles } from "../support/scratch.ts";
import { test } from "../support/world.ts";
import type { World } from "../support/world/world.ts";
import { handOver, type Newcomer, newcomer, NODE_FOLDERS } from "./newcomer.ts";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const folder = realpathSync(mkdtempSync(join(tmpdir(), "ralph-install-")));
const [source, packing] = [join(folder, "source"), join(folder, "packing")];
let tarball: string;
let packed: string[];

beforeAll(async () => {
  const filter = (path: string) => !/^(\.git|node_modules|dist)$/.test(relative(".", path));
  cpSync(".", source, { recursive: true, filter });
  cpSync(source, packing, { recursive: true });
  symlinkSync(resolve("node_modules"), join(packing, "node_modules"));
  writeFiles(packing, { "dist/removed.js": "// Built from a file that is gone.\n" });
  const { stdout } = await execa("npm", ["pack", "--json", "--silent"], { cwd: packing });
  // npm 12 prints an object by package name, and earlier versions a list.
  const [{ filename, files }] = Object.values<any>(JSON.parse(stdout));
  tarball = join(packing, filename);
  packed = files.map(({ path }: { path: string }) => path);

  handOver(folder);
  const { sh } = await newcomer(folder, NODE_FOLDERS[0]!);
  await sh(`cd '${source}'; git init --initial-branch=main; git add --all; git commit --message Ralph`);
});

afterAll(() => rmSync(folder, { recursive: true, force: true }));

async function mergesAnIssue({ sh }: Newcomer, { github, agent }: World) {
  const repo = github.createRepository({ files: { Makefile: "test:\n\ttest -d src\n", "src/a.txt": "" } });
  const issue = repo.openIssue();
  const settings = stringify({
    test: "test -d src",
    agent: "scripted",
    sandbox: sandboxIfPossible(),
    sandbox_allow: agent.sandboxAllow,
    poll: "1s",
    agents: { scripted: { command: agent.command.with(0, "node") } },
  });
  const output = await sh(
    `git clone --quiet "$AUTHORISED" ~/app; cd ~/app; git remote set-url origin "$ORIGIN"
    printf %s "$SETTINGS" > ralph.toml
    test "$(id -u)" != 0
    ralph init --yes --modes --actions --devcontainer
    ralph doctor
    ralph run
    ralph ui --out ~/run.html`,
    {
      AUTHORISED: `${repo.url}.git`.replace("//", `//owner:${github.tokenOf("owner")}@`),
      ORIGIN: `${repo.url}.git`,
      SETTINGS: settings,
      GH_TOKEN: github.tokenOf("owner"),
      GITHUB_API_URL: github.url,
    },
  );
  expect(output).toContain("<promise>COMPLETE</promise>");
  expectLanded(issue);
}

test("the package holds only what runs", () => {
  const filesIn = (name: string) =>
    readdirSync(join(source, name), { recursive: true, encoding: "utf8" })
      .filter((path) => /\.\w+$/.test(path))
      .map((path) => join(name, path));
  const built = packed.filter((path) => /^dist\/.*\.js$/.test(path));
  expect(built).toContain(manifest.bin.ralph);
  expect(built).not.toContain("dist/removed.js");
  const described = ["LICENSE", "README.md", "package.json"].filter((name) => existsSync(name));
  expect(packed.sort()).toEqual([...described, ...built, ...["assets", "modes", "templates"].flatMap(filesIn)].sort());

  const code = filesIn("src")
    .map((path) => readFileSync(join(source, path), "utf8"))
    .join("\n");
  const unused = Object.keys(manifest.dependencies).filter((name) => !new RegExp(`"${name}["/]`).test(code));
  expect(unused).toEqual([]);
});

/** Each Node with its own npm, and the last one with npm 12, which refuses git URLs and install scripts by default. */
const TOOLCHAINS = [
  ...NODE_FOLDERS.map((nodeFolder) => ({ nodeFolder, npm: "bundled" })),
  { nodeFolder: NODE_FOLDERS.at(-1)!, npm: "12" },
];

describe.for(TOOLCHAINS)("on the Node in $nodeFolder with npm $npm", ({ nodeFolder, npm }) => {
  async function newUser() {
    const user = await newcomer(folder, nodeFolder);
    if (npm === "bundled") return user;
    await user.sh(`npm install --global --force npm@${npm}`);
    expect(await user.sh("npm --version")).toMatch(new RegExp(`^${npm}\\.`));
    return user;
  }

  test("an agent that needs its install script, as the Actions workflow installs it", async () => {
    const user = await newUser();
    await user.sh(npmInstallCommand([ADAPTERS.get("claude")!.package]));
    expect(await user.sh("claude --version")).toContain("Claude Code");
  });

  test("from the tarball", async ({ world }) => {
    const user = await newUser();
    await user.sh(`npm install --global '${tarball}'`);
    await mergesAnIssue(user, world);

    // Commands load their modules on demand, so one run would not show a dependency that is missing.
    const modules = packed.filter((path) => path.startsWith("dist/") && !path.endsWith("/main.js"));
    await user.sh(`cd ~/.local/lib/node_modules/ralph; node --input-type=module --eval "$SCRIPT"`, {
      SCRIPT: modules.map((path) => `import "./${path}";`).join("\n"),
    });
  });

  test("from a git URL, as the Actions workflow does", async ({ world }) => {
    const steps: { name?: string; run: string }[] = parse(readFileSync("templates/workflow-prepare.yml", "utf8"));
    const user = await newUser();
    await user.sh(steps.find(({ name }) => name === "Install Ralph")!.run, {
      RALPH_SOURCE: `file://${source}`,
      TMPDIR: user.home,
    });
    await mergesAnIssue(user, world);
  });

  test("with install.sh, which upgrades after git pull", async ({ world }) => {
    const user = await newUser();
    await user.sh(`git clone --quiet '${source}' ~/upstream; git clone --quiet ~/upstream ~/ralph; ~/ralph/install.sh`);
    expect(await user.sh("ralph --version")).toBe(`ralph ${manifest.version}`);

    await user.sh(`cd ~/upstream
      echo 'console.log("Upgraded");' >> src/main.ts; git commit --all --message Upgrade
      cd ~/ralph; git pull --quiet; ./install.sh`);
    expect(await user.sh("ralph --version")).toContain("Upgraded");
    expect(await user.sh("git -C ~/ralph status --short")).toBe("");
    await mergesAnIssue(user, world);
  });
});
