import { expect, onTestFinished } from "vitest";
import type { Clock } from "../../../src/clock.ts";
import { openProject } from "../../../src/config/open.ts";
import { connect } from "../../../src/providers/github/connect.ts";
import { GitHubProvider } from "../../../src/providers/github/provider.ts";
import type { Event } from "../../../src/events.ts";
import type { Source } from "../../../src/model/ports/source.ts";
import { GitHub } from "../../support/github/github.ts";
import type { Issue } from "../../support/github/model/issue.ts";
import type { RepositoryOptions } from "../../support/github/model/repository.ts";
import { scratch } from "../../support/scratch.ts";
import { type Settings, User } from "../../support/world/user.ts";

/** Time passes only by sleeping, and a sleep takes none. */
export class FakeClock implements Clock {
  readonly sleeps: number[] = [];
  #now = Date.now();

  now() {
    return this.#now;
  }

  wallTime() {
    return this.#now;
  }

  async sleep(ms: number) {
    this.sleeps.push(ms);
    this.#now += ms;
  }
}

export async function startGitHub() {
  const github = await GitHub.start();
  onTestFinished(async () => {
    await github.close();
    expect(github.problems).toEqual([]);
  });
  const [clock, events] = [new FakeClock(), [] as Event[]];
  const surroundings = { clock, emit: (event: Event) => void events.push(event), signal: new AbortController().signal };
  return { github, clock, events, surroundings };
}

/** A repository on the stand-in, and Ralph's GitHub layer in this process with the token of `as`. */
export async function setUp({
  settings,
  as = "owner",
  ...options
}: RepositoryOptions & { settings?: Settings; as?: string } = {}) {
  const stage = await startGitHub();
  const { github, surroundings } = stage;
  const repo = github.createRepository(options);
  const user = new User(scratch());
  Object.assign(user.env, { GH_TOKEN: github.tokenOf(as), GITHUB_API_URL: github.url });
  user.git("init", "--template=", "--initial-branch=main");
  user.configure({ repo: repo.name, setup: false, build: false, test: false, ...settings });
  const connected = async (write = true) => connect(await openProject(user.root, user.env), surroundings, { write });
  const provider = async (write = true) => new GitHubProvider(await connected(write));
  const open = async ({
    write = true,
    label,
    issue,
  }: { label?: string; issue?: number | number[]; write?: boolean } = {}) =>
    (await provider(write)).source({ label, issues: issue === undefined ? undefined : [issue].flat() });

  /** The API requests that `work` makes, as their names and statuses. */
  async function requestsOf(work: () => Promise<unknown>) {
    const before = github.apiRequests.length;
    await work();
    return github.apiRequests
      .slice(before)
      .map(({ name, status }) => `${name.replace(`/repos/${repo.name}`, "")} ${status}`);
  }
  return { ...stage, repo, user, connected, provider, open, requestsOf };
}

export const taskOf = async ({ backlog }: Source, { number }: Issue) => (await backlog.read(`issue-${number}`))!;

/** Ralph's pull request for an issue, as an earlier run would have left it. */
export function propose(issue: Issue, { base = issue.repo.defaultBranch, by = "owner", draft = false } = {}) {
  const head = `ralph/issue-${issue.number}`;
  issue.repo.commit({ [`task-${issue.number}.txt`]: `${issue.pulls.length}\n` }, { branch: head });
  return issue.repo.openPull({ head, base, by, draft, body: `Closes #${issue.number}` });
}
