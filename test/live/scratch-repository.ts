import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { systemClock } from "../../src/clock.ts";
import { UserError } from "../../src/errors.ts";
import { fixedToken } from "../../src/git/token-source.ts";
import { Client } from "../../src/providers/github/client/client.ts";
import { type Settings, User } from "../support/world/user.ts";

export interface Target {
  apiUrl: string;
  token: string;
  /** `owner/name`. */
  name: string;
  /** For the clones and their homes. */
  folder: string;
}

const NETWORK_VARIABLES = /^(https?_proxy|no_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|GIT_SSL_CAINFO)$/i;
const CREDENTIAL_HELPER = '!f() { echo username=x-access-token; echo "password=$GH_TOKEN"; }; f';

/** The repository as its maintainer sees it: through REST and a clone, and without Ralph's own readers. */
export class ScratchRepository {
  readonly users: User[] = [];
  readonly #maintainer: User;

  /** Writes nothing. Throws unless the repository is empty. */
  static async open(target: Target) {
    const options = { clock: systemClock, emit() {}, signal: new AbortController().signal, patienceMs: 30_000 };
    const client = new Client({ apiUrl: target.apiUrl, tokens: fixedToken(target.token) }, options);
    const [owner = "", repo = ""] = target.name.split("/");
    const { data } = await client.get("GET /repos/{owner}/{repo}", { owner, repo });
    const repository = new ScratchRepository(target, client, { owner, repo }, data.clone_url, data.default_branch);
    await repository.#requireEmpty();
    return repository;
  }

  private constructor(
    private readonly target: Target,
    readonly client: Client,
    readonly at: { owner: string; repo: string },
    private readonly cloneUrl: string,
    readonly base: string,
  ) {
    this.#maintainer = this.#newUser();
  }

  /** Pushes a commit to the default branch. */
  push(files: Record<string, string>, message: string) {
    if (this.refs().includes(`refs/heads/${this.base}`)) this.#maintainer.git("pull", "--ff-only", "origin", this.base);
    this.#maintainer.commit(files, message);
    this.#maintainer.git("push", "origin", this.base);
  }

  /** Another machine with a checkout. */
  clone(settings: Settings) {
    const user = this.#newUser();
    user.git("pull", "origin", this.base);
    user.configure({ repo: this.target.name, ...settings });
    return user;
  }

  refs() {
    return this.#maintainer.git("ls-remote", "origin").match(/refs\/\S+/g) ?? ([] as string[]);
  }

  /** A file's text on a branch, or undefined. */
  read(path: string, branch = this.base) {
    this.#maintainer.git("fetch", "origin", branch);
    const exists = this.#maintainer.git("ls-tree", "FETCH_HEAD", path) !== "";
    return exists ? this.#maintainer.git("show", `FETCH_HEAD:${path}`) : undefined;
  }

  async openIssue(title: string, body = "", labels: string[] = []) {
    return (await this.client.send("POST /repos/{owner}/{repo}/issues", { ...this.at, title, body, labels })).data
      .number;
  }

  async issue(issue_number: number) {
    return (await this.client.get("GET /repos/{owner}/{repo}/issues/{issue_number}", { ...this.at, issue_number }))
      .data;
  }

  /** Issues and pull requests. */
  async issues() {
    return (await this.client.get("GET /repos/{owner}/{repo}/issues", { ...this.at, state: "all" })).data;
  }

  async pullsFrom(branch: string) {
    const filter = { ...this.at, head: `${this.at.owner}:${branch}`, state: "all" } as const;
    return (await this.client.get("GET /repos/{owner}/{repo}/pulls", filter)).data;
  }

  async #requireEmpty() {
    const held = [...this.refs(), ...(await this.issues()).map(({ number }) => `#${number}`)];
    if (held.length === 0) return;
    throw new UserError(
      `${this.target.name} is not empty: it has ${held.slice(0, 5).join(", ")}.`,
      "Create a new repository with no README, and name that.",
    );
  }

  #newUser() {
    const { folder, token, apiUrl } = this.target;
    const user = new User(mkdtempSync(join(folder, "home-")));
    const network = Object.entries(process.env).filter(([name]) => NETWORK_VARIABLES.test(name));
    Object.assign(user.env, Object.fromEntries(network), { GH_TOKEN: token, GITHUB_API_URL: apiUrl });
    user.git("init", `--initial-branch=${this.base}`);
    user.git("remote", "add", "origin", this.cloneUrl);
    user.git("config", `credential.${new URL(this.cloneUrl).origin}.helper`, CREDENTIAL_HELPER);
    this.users.push(user);
    return user;
  }
}
