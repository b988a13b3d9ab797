import { FLAG, readItems } from "./task-fields.ts";
import { Fields } from "./field.ts";
import type { PlanItem, Plan } from "./plan.ts";

const COMPLETED = "feature_completed";

/** A prd.json with features that each hold tasks. Undefined if it has none. */
export function readFeatures(root: Fields): Plan[] | undefined {
  const features = root.list("features");
  const holdsTasks = features.some((field) => field.kind === "map" && new Fields(field, "This feature").get("tasks"));
  return holdsTasks ? features.map((field) => readFeature(new Fields(field, "This feature"))) : undefined;
}

function readFeature(feature: Fields): Plan {
  const id = feature.required("This feature", "id");
  const items = readItems(feature.list("tasks"), "completed");
  const completing = (item: PlanItem): PlanItem => ({
    ...item,
    mark(status) {
      const edits = item.mark(status);
      const isLast = status === "done" && items.every((other) => other === item || other.status === "done");
      return edits && isLast && feature.get(COMPLETED) ? [...edits, feature.set(COMPLETED, true)] : edits;
    },
  });
  return {
    id,
    line: feature.line,
    title: feature.text("name", "title") || id,
    body: feature.describeExcept("id", "name", "title", "tasks", COMPLETED),
    status: feature.word(COMPLETED, FLAG) ? "done" : "active",
    tags: [],
    dependsOn: feature.dependencies("depends_on", "dependencies"),
    items: items.map(completing),
  };
}
