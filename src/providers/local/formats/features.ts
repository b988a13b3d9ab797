import { Fields } from "./field.ts";
import { holdInFields } from "./field-holds.ts";
import { dependenciesIn } from "./field-relations.ts";
import type { FileContents, Plan, PlanItem } from "./plan.ts";
import { statusOfWord } from "./status-words.ts";
import { FLAG, readItems, tasksIn } from "./task-fields.ts";

const COMPLETED = "feature_completed";

/** A prd.json with features that each hold tasks. Undefined if it has none. */
export function readFeatures(root: Fields): FileContents | undefined {
  const features = root.list("features");
  const holdsTasks = features.some(
    (field) => field.kind === "map" && new Fields(field, "").list("tasks").some(({ kind }) => kind === "map"),
  );
  if (!holdsTasks) return undefined;
  return { format: "features", plans: features.map((field) => readFeature(new Fields(field, "This feature"))) };
}

function readFeature(feature: Fields): Plan {
  const id = feature.required("This feature", "id");
  const items = readItems(tasksIn(feature.list("tasks")), "completed");
  const { dependsOn, hold } = dependenciesIn(feature);
  const held = holdInFields(undefined, [feature]) ?? hold;
  const isDone =
    feature.word(COMPLETED, FLAG) ??
    (feature.scalar("passes") === "true" || statusOfWord(feature.scalar("status")) === "done");
  const inFeature = (item: PlanItem): PlanItem => ({
    ...item,
    ...(item.status === "todo" && held),
    mark(status) {
      const edits = item.mark(status);
      if (edits && status === "todo" && isDone && feature.get(COMPLETED))
        return [...edits, feature.set(COMPLETED, false)];
      const isLast = status === "done" && items.every((other) => other === item || other.status === "done");
      return edits && isLast && feature.get(COMPLETED) ? [...edits, feature.set(COMPLETED, true)] : edits;
    },
  });
  return {
    id,
    line: feature.line,
    title: feature.text("name", "title") || id,
    body: feature.describeExcept("id", "name", "title", "tasks", COMPLETED),
    status: isDone ? "done" : "active",
    tags: [],
    dependsOn,
    items: items.map(inFeature),
  };
}
