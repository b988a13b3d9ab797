import { Fields, mapsIn } from "./field.ts";
import { planWaits } from "./field-relations.ts";
import type { FilePlans, Plan, PlanItem } from "./plan.ts";
import { statusOfWord } from "./status-words.ts";
import { FLAG, readItems, tasksIn } from "./task-fields.ts";

const COMPLETED = "feature_completed";

/** A prd.json with features that each hold tasks. Undefined if it has none. */
export function readFeatures(root: Fields): FilePlans | undefined {
  const features = root.list("features");
  if (!mapsIn(features).some((feature) => feature.maps("tasks").length > 0)) return undefined;
  return { format: "features", plans: features.map((field) => readFeature(new Fields(field, "This feature"))) };
}

function readFeature(feature: Fields): Plan {
  const id = feature.required("This feature", "id");
  const items = readItems(tasksIn(feature.list("tasks")), "completed");
  const { dependsOn, hold } = planWaits(feature);
  const isDone =
    feature.word(COMPLETED, FLAG) ??
    (feature.scalar("passes") === "true" || statusOfWord(feature.scalar("status")) === "done");
  const inFeature = (item: PlanItem): PlanItem => ({
    ...item,
    ...(item.status === "todo" && hold),
    mark(status) {
      const edits = item.mark(status);
      const isLast = status === "done" && items.every((other) => other === item || other.status === "done");
      const changesFeature = feature.get(COMPLETED) && (isLast || (status === "todo" && isDone));
      return edits && changesFeature ? [...edits, feature.set(COMPLETED, isLast)] : edits;
    },
  });
  return {
    id,
    line: feature.line,
    title: feature.text("name", "title") || id,
    body: feature.describeExcept("id", "name", "title", "tasks", COMPLETED),
    status: isDone ? "done" : "active",
    remedy: `Set ${COMPLETED} to false`,
    tags: [],
    dependsOn,
    items: items.map(inFeature),
  };
}
