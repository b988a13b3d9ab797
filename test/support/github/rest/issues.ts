import { Issue, Topic } from "../model/issue.ts";
import { Refusal } from "../model/site.ts";
import { created, needWriter, ok, paged, type Routes, selected, thingOf, topicOf } from "./route.ts";
import { commentShape, topicShape } from "./shapes.ts";

export const issueRoutes: Routes = {
  "GET /issues": (context) => paged(context, selected(context, context.repo.topics), topicShape),
  "GET /issues/:number": (context, number) => ok(topicShape(topicOf(context, number, Topic))),
  "POST /issues"({ repo, by, json: { title, body, labels } }) {
    // Without push access, labels are dropped in silence.
    return created(topicShape(repo.openIssue({ title, body, labels: repo.canWrite(by) ? labels : [], by })));
  },
  "PATCH /issues/:number"(context, number) {
    const { by, json } = context;
    const topic = topicOf(context, number, Topic);
    if (topic.author !== by) needWriter(context);
    if (json.title) topic.rename(json.title, by);
    if (json.body !== undefined) topic.edit(json.body, by);
    if (json.state === "open") topic.reopen(by);
    if (json.state === "closed") (topic as Issue).close(by, json.state_reason?.toUpperCase());
    return ok(topicShape(topic));
  },

  "GET /issues/:number/comments": (context, number) =>
    paged(context, topicOf(context, number, Topic).comments, commentShape),
  "POST /issues/:number/comments": (context, number) =>
    created(commentShape(topicOf(context, number, Topic).comment(context.json.body, context.by))),

  "POST /issues/:number/labels"(context, number) {
    needWriter(context);
    const topic = topicOf(context, number, Topic);
    for (const name of context.json.labels) topic.label(name, context.by);
    return ok(topicShape(topic).labels);
  },
  "DELETE /issues/:number/labels/*name"(context, number, name) {
    needWriter(context);
    const topic = topicOf(context, number, Topic);
    if (!topic.unlabel(name, context.by)) throw new Refusal(404, "Label does not exist");
    return ok(topicShape(topic).labels);
  },

  "GET /issues/:number/sub_issues": (context, number) =>
    paged(context, topicOf(context, number, Issue).subIssues, topicShape),
  "POST /issues/:number/sub_issues"(context, number) {
    needWriter(context);
    const issue = topicOf(context, number, Issue);
    issue.addSubIssue(thingOf(context.repo.site, context.json.sub_issue_id, Issue));
    return created(topicShape(issue));
  },
  "GET /issues/:number/dependencies/blocked_by": (context, number) =>
    paged(context, topicOf(context, number, Issue).blockedBy, topicShape),
  "POST /issues/:number/dependencies/blocked_by"(context, number) {
    needWriter(context);
    const issue = topicOf(context, number, Issue);
    issue.addBlocker(thingOf(context.repo.site, context.json.issue_id, Issue));
    return created(topicShape(issue));
  },
  "DELETE /issues/:number/dependencies/blocked_by/:id"(context, number, id) {
    needWriter(context);
    const issue = topicOf(context, number, Issue);
    const index = issue.blockedBy.indexOf(thingOf(context.repo.site, id, Issue));
    if (index === -1) throw new Refusal(404, "Not Found");
    issue.blockedBy.splice(index, 1);
    return ok(topicShape(issue));
  },
};
