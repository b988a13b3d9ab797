import { join } from "node:path";
import { Bare, type Files } from "./bare.ts";
import { Ci, type Job } from "./ci.ts";
import { Issue, type Topic } from "./issue.ts";
import type { Method, Rules } from "./merging.ts";
import { type CopilotReviewer, type Proposal, Pull } from "./pull.ts";
import { invalid, Refusal, type Site } from "./site.ts";

export interface RepositoryOptions {
  name?: string;
  files?: Files;
  /** It has no commit yet. */
  empty?: boolean;
  /** The repository that it is a fork of. */
  parent?: Repository;
  defaultBranch?: string;
  /** Everyone else may only read. */
  permissions?: Record<string, "admin" | "write">;
  archived?: boolean;
  /** False as for a fine-grained token in a private repository. */
  checksReadable?: boolean;
  hasIssues?: boolean;
  drafts?: boolean;
  mergeMethods?: Method[];
  deleteBranchOnMerge?: boolean;
  rules?: Rules;
  /** A ruleset for all other branches. */
  otherRules?: Rules;
  /** False as for a fine-grained token without the permission Administration. */
  protectionReadable?: boolean;
  /** The jobs of a workflow that runs on pull requests and on the default branch. */
  ci?: Record<string, Job>;
  /** Jobs that run only after a push to the default branch or a feature's. */
  pushCi?: Record<string, Job>;
  copilot?: CopilotReviewer;
}

export class Label {
  readonly id: number;

  constructor(
    site: Site,
    readonly name: string,
    readonly color: string,
    readonly description: string,
  ) {
    this.id = site.register(this);
  }
}

export class Repository {
  readonly id: number;
  readonly name: string = "acme/app";
  readonly parent?: Repository;
  readonly defaultBranch: string = "main";
  readonly git: Bare;
  readonly ci: Ci;
  /** Issues and pull requests share their numbers. */
  readonly topics: Topic[] = [];
  readonly labels: Label[] = [];
  permissions: Record<string, "admin" | "write"> = { owner: "admin", maintainer: "write" };
  archived = false;
  checksReadable = true;
  hasIssues = true;
  drafts = true;
  mergeMethods: Method[] = ["merge", "squash", "rebase"];
  deleteBranchOnMerge = false;
  rules: Rules = {};
  otherRules: Rules = {};
  protectionReadable = true;
  copilot?: CopilotReviewer;

  constructor(
    readonly site: Site,
    { files = { "README.md": "# App\n" }, ci = {}, pushCi, empty, ...settings }: RepositoryOptions,
  ) {
    Object.assign(this, settings);
    this.id = site.register(this);
    site.repositories.set(this.name.toLowerCase(), this);
    this.git = new Bare(join(site.folder, `${this.name}.git`), this.defaultBranch);
    this.ci = new Ci(this, ci, pushCi);
    const on = this.ci.exists ? "[push, pull_request]" : pushCi && "{ push: { branches: [main, 'feat/**'] } }";
    const workflow: Files = on ? { ".github/workflows/ci.yml": `on: ${on}\n` } : {};
    if (this.parent) this.git.run(["fetch", "--quiet", this.parent.git.path, "refs/heads/*:refs/heads/*"]);
    else if (!empty) this.commit({ ...workflow, ...files }, { message: "Start", by: "owner" });
  }

  get owner() {
    return this.name.split("/")[0]!;
  }

  get url() {
    return `${this.site.url}/${this.name}`;
  }

  get issues() {
    return this.topics.filter((topic) => topic instanceof Issue);
  }

  get pulls() {
    return this.topics.filter((topic) => topic instanceof Pull);
  }

  get branches() {
    return [...this.git.refs("refs/heads/").keys()].sort();
  }

  permissionOf(login: string) {
    return this.permissions[login] ?? "read";
  }

  canWrite(login: string) {
    return login in this.permissions;
  }

  rulesFor(branch: string): Rules {
    return branch === this.defaultBranch ? this.rules : this.otherRules;
  }

  findLabel(name: string) {
    return this.labels.find((label) => label.name.toLowerCase() === name.toLowerCase());
  }

  createLabel(name: string, color = "ededed", description = "") {
    if (this.findLabel(name)) throw new Refusal(422, "Validation Failed", [{ field: "name", code: "already_exists" }]);
    if (name.length > 50 || description.length > 100) throw invalid("The label's name or description is too long");
    const label = new Label(this.site, name, color, description);
    this.labels.push(label);
    return label;
  }

  openIssue({
    title = `Task ${this.topics.length + 1}`,
    body = "",
    labels = [] as string[],
    blockedBy = [] as Issue[],
    by = "maintainer",
  } = {}) {
    if (!this.hasIssues) throw new Refusal(410, "Issues has been disabled in this repository.");
    const issue = new Issue(this, by, title, body);
    for (const label of labels) issue.label(label, by);
    for (const blocker of blockedBy) issue.addBlocker(blocker);
    return issue;
  }

  openPull(proposal: Proposal) {
    return new Pull(this, proposal.from ?? this, proposal.head, proposal.base ?? this.defaultBranch, proposal);
  }

  head(branch = this.defaultBranch) {
    return this.git.ref(`refs/heads/${branch}`);
  }

  /** A file on a branch or in a commit. */
  read(path: string, at = this.defaultBranch) {
    return this.git.ask("cat-file", "blob", `${this.head(at) ?? at}:${path}`);
  }

  /** The commits that a branch has pointed to, newest first. */
  history(branch = this.defaultBranch) {
    return this.git.run(["rev-list", "--first-parent", branch]).split("\n");
  }

  /** A person pushes. A new branch starts from the default one. */
  commit(files: Files, { branch = this.defaultBranch, message = "Change files", by = "maintainer" } = {}) {
    const commit = this.git.commit(this.head(branch) ?? this.head(), files, message, by);
    this.git.run(["update-ref", `refs/heads/${branch}`, commit]);
    this.pushed();
    return commit;
  }

  /** What GitHub does after any branch has moved. */
  pushed() {
    for (const branch of [this.defaultBranch, ...this.branches.filter((name) => name.startsWith("feat/"))])
      this.ci.startOnPush(branch);
    for (const pull of [...this.pulls, ...(this.parent?.pulls ?? [])]) if (pull.state === "open") pull.follow();
  }
}
