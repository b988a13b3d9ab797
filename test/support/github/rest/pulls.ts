import { merge } from "../model/merging.ts";
import { Pull } from "../model/pull.ts";
import { copilot, Refusal } from "../model/site.ts";
import { created, needWriter, ok, paged, type Routes, selected, topicOf } from "./route.ts";
import { fullPullShape, pullShape } from "./shapes.ts";

export const pullRoutes: Routes = {
  "GET /pulls"(context) {
    const { head, base } = Object.fromEntries(context.query);
    const matches = (pull: Pull) =>
      (!head || head === `${pull.headRepo.owner}:${pull.headRef}`) && (!base || base === pull.baseRef);
    return paged(context, selected(context, context.repo.pulls.filter(matches)), pullShape);
  },
  "GET /pulls/:number": (context, number) => ok(fullPullShape(topicOf(context, number, Pull))),
  "POST /pulls"({ repo, by, json }) {
    const [head, owner = repo.owner] = json.head.split(":").reverse();
    const network = [...repo.site.repositories.values()].filter((other) => other === repo || other.parent === repo);
    const from = network.find((other) => other.owner === owner);
    if (!from) throw new Refusal(422, "Validation Failed", [{ field: "head", code: "invalid" }]);
    return created(fullPullShape(repo.openPull({ ...json, head, from, by })));
  },
  "PATCH /pulls/:number"(context, number) {
    const { by, json } = context;
    const pull = topicOf(context, number, Pull);
    if (pull.author !== by) needWriter(context);
    if (json.title) pull.rename(json.title, by);
    if (json.body !== undefined) pull.edit(json.body, by);
    if (json.title || json.body !== undefined) context.repo.ci.startOnEdit(pull.head, pull.title);
    if (json.base) pull.baseRef = json.base;
    if (json.state === "closed") pull.close(by);
    return ok(fullPullShape(pull));
  },
  "PUT /pulls/:number/merge"(context, number) {
    needWriter(context);
    const pull = topicOf(context, number, Pull);
    const { sha: expectedHead, merge_method: method, commit_title: title, commit_message: message } = context.json;
    merge(pull, { by: context.by, expectedHead, method, title, message });
    return ok({ merged: true, sha: pull.mergeCommit, message: "Pull Request successfully merged" });
  },
  "POST /pulls/:number/requested_reviewers"(context, number) {
    needWriter(context);
    const pull = topicOf(context, number, Pull);
    if (!context.json.reviewers.includes(copilot) || !pull.askCopilot(context.by)) {
      throw new Refusal(422, "Reviews may only be requested from collaborators.");
    }
    return created(pullShape(pull));
  },
};
