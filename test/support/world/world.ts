import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GitHub } from "../github/github.ts";
import type { Repository, RepositoryOptions } from "../github/model/repository.ts";
import { ScriptedAgent } from "./agent.ts";
import { type Settings, User } from "./user.ts";

/** A project whose tests fail while a file under src/ holds the word BROKEN. */
const project = {
  "src/shared.txt": "Start\n",
  "test.sh": 'if grep -r BROKEN src; then echo "A test failed."; exit 1; fi\n',
};

/** All that Ralph meets: GitHub, an agent, and users with checkouts. */
export class World {
  readonly users: User[] = [];
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), "ralph-world-")));

  static async start() {
    return new World(await GitHub.start(), await ScriptedAgent.start());
  }

  private constructor(
    readonly github: GitHub,
    readonly agent: ScriptedAgent,
  ) {}

  /** A user whose checkout has no remote. */
  local({ files = {} as Record<string, string>, settings = {} as Settings } = {}) {
    const user = this.#newUser();
    user.git("init", "--initial-branch=main");
    user.commit({ ...project, ...files }, "Start");
    this.#configure(user, settings);
    return user;
  }

  /** A repository on GitHub, and its owner with a clone. */
  onGitHub({ settings, files, ...options }: RepositoryOptions & { settings?: Settings } = {}) {
    const repo = this.github.createRepository({ ...options, files: { ...project, ...files } });
    return { repo, user: this.clone(repo, settings) };
  }

  /** The owner on another machine. */
  clone(repo: Repository, settings: Settings = {}) {
    const user = this.#newUser();
    Object.assign(user.env, { GH_TOKEN: this.github.tokenOf("owner"), GITHUB_API_URL: this.github.url });
    user.git("clone", "--no-local", repo.git.path, ".");
    user.git("remote", "set-url", "origin", `${repo.url}.git`);
    this.#configure(user, { repo: repo.name, ...settings });
    return user;
  }

  /** Stops everything, and throws what went wrong in the stand-ins. */
  async close() {
    const runs = this.users.flatMap((user) => user.runs);
    await Promise.all(runs.map((run) => run.kill("SIGKILL").ended));
    this.agent.close();
    await this.github.close();
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
    const problems = [...this.github.problems, ...this.agent.problems];
    if (problems.length > 0) throw problems[0];
  }

  #newUser() {
    const user = new User(mkdtempSync(join(this.#folder, "home-")));
    this.users.push(user);
    return user;
  }

  #configure(user: User, settings: Settings) {
    const agents = { scripted: { command: this.agent.command } };
    const allow = settings.sandbox === "on" && { sandbox_allow: this.agent.sandboxAllow };
    user.configure({
      test: "sh test.sh",
      agent: "scripted",
      sandbox: "off",
      poll: "1s",
      agents,
      ...allow,
      ...settings,
    });
  }
}
