import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { attachmentsIn, isStorage } from "../../../src/providers/github/attachments/addresses.ts";
import { PNG } from "../../support/png.ts";
import { propose, setUp, taskOf } from "./support.ts";

const SITE = "https://github.com";
const ID = randomUUID();

test.for<[string, boolean]>([
  [`![Image](${SITE}/user-attachments/assets/${ID})`, true],
  [`<img width="200" src="${SITE}/user-attachments/assets/${ID}" />`, true],
  [`See ${SITE}/acme/app/assets/12/${ID}.`, true],
  [`![](https://user-images.githubusercontent.com/1/2-${ID}.png)`, true],
  [`<!-- ![](${SITE}/user-attachments/assets/${ID}) -->`, false],
  [`![](http://github.com/user-attachments/assets/${ID})`, false],
  [`![](https://github.com.example.org/user-attachments/assets/${ID})`, false],
  [`![](https://github.com@example.org/user-attachments/assets/${ID})`, false],
  [`![](${SITE}/user-attachments/assets/${ID}/../../../settings)`, false],
  [`![](${SITE}/acme/secret/raw/main/plan.png)`, false],
  ["![](https://raw.githubusercontent.com/acme/app/main/a.png)", false],
])("%s is an attachment: %s", ([text, is]) => {
  expect(attachmentsIn(text, SITE)).toHaveLength(Number(is));
});

test.for<[string, string, boolean]>([
  [SITE, "https://github-production-user-asset-6210df.s3.amazonaws.com/1/a.png?X-Amz-Signature=1", true],
  [SITE, "https://private-user-images.githubusercontent.com/1/a.png?jwt=1", true],
  [SITE, "https://anyone.s3.amazonaws.com/a.png", false],
  [SITE, "http://objects.githubusercontent.com/a.png", false],
  [SITE, "https://notgithub.com/a.png", false],
  ["https://git.example.com", "https://media.git.example.com/a", true],
  ["https://git.example.com", "https://objects.githubusercontent.com/a", false],
])("%s may redirect to %s: %s", ([site, address, may]) => {
  expect(isStorage(new URL(address), site)).toBe(may);
});

test("screenshots come with the brief, once, and what is no small image is counted", async () => {
  const { repo, github, open, requestsOf } = await setUp();
  const files = [PNG, Buffer.from("<svg/>"), Buffer.concat([PNG, Buffer.alloc(5_000_000)]), PNG, PNG];
  const urls = [...files.map((file) => github.attach(file)), `${github.url}/user-attachments/assets/${ID}`];
  const redirect = (url: string, location: string) =>
    github.intercept(
      ({ path }) => url.endsWith(path),
      () => ({ status: 302, headers: { location } }),
      99,
    );
  // The same stand-in, under a name that is not GitHub's.
  redirect(urls[3]!, `${github.url.replace("127.0.0.1", "localhost")}/elsewhere`);
  redirect(urls[4]!, urls[4]!);
  const issue = repo.openIssue({ body: urls.map((url) => `![](${url})`).join("\n") });
  issue.comment(`![](${github.attach(PNG)})`, "stranger");
  const source = await open();
  const task = await taskOf(source, issue);

  const { attachments, withheld } = await source.backlog.brief(task);

  expect(attachments).toEqual([{ url: urls[0], fileName: "screenshot-1.png", content: PNG }]);
  const reasons = ["1 comment", "no PNG", "larger than 5 MB", "away from GitHub", "too often", "answered 404"];
  expect(withheld).toEqual(reasons.map((reason) => expect.stringContaining(reason)));
  expect((await taskOf(source, issue)).omissions).toEqual(withheld);
  expect(github.requests.map(({ path }) => path)).not.toContain("/elsewhere");
  expect(await requestsOf(() => source.backlog.brief(task))).toEqual([]);
});

test("only the first ten attachments are downloaded", async () => {
  const { repo, github, open } = await setUp();
  const issue = repo.openIssue({ body: Array.from({ length: 12 }, () => github.attach(PNG)).join("\n") });
  const source = await open();
  const { attachments, withheld } = await source.backlog.brief(await taskOf(source, issue));
  expect([attachments!.length, withheld]).toEqual([10, ["Left out: 2 attachments after the first 10."]]);
});

test("what a task points to comes with it under the same trust, in one request", async () => {
  const { repo, open, requestsOf } = await setUp();
  const examples = repo.openIssue({ title: "Examples", body: "Axolotl" });
  examples.comment("Also the olm");
  examples.comment("Wombat", "stranger");
  repo.openIssue({ title: "Wombat", body: "Wombat", by: "stranger" });
  repo.openIssue({ title: "Admitted", body: "Newt<!-- Wombat -->", by: "stranger" }).label("ralph");
  const [ours, theirs] = ["maintainer", "stranger"].map((by) => propose(repo.openIssue({ body: "Wombat" }), { by }));
  const body = `See #1, #2, ${repo.url}/issues/3, #${theirs!.number}, #99 and acme/other#1, not \`#4\`.`;
  const issue = repo.openIssue({ body });
  issue.comment(`Like #${ours!.number}`);
  issue.comment("Like #4", "stranger");
  const source = await open();
  const task = await taskOf(source, issue);

  expect(await requestsOf(() => source.backlog.brief(task))).toEqual(["LinkedIssues 200"]);
  const { linked, withheld } = await source.backlog.brief(task);
  expect(linked).toMatchObject([
    { name: "#1", state: "open issue", text: "Axolotl\n\nThe maintainer maintainer wrote:\nAlso the olm" },
    { name: "#3", text: "Newt" },
    { name: "#5", state: "open pull request" },
  ]);
  expect(withheld!.slice(1)).toEqual([
    "Withheld, since no maintainer wrote or admitted them: #2, #7.",
    "Withheld from what the task points to: 1 comment by accounts that are not maintainers.",
    "Not read: 1 link to other repositories.",
  ]);
});
