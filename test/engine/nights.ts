/** Simulated nights in which nothing happens but what a test asks for. */
import type { History } from "../simulation/history.ts";
import { Night } from "../simulation/night.ts";

export const HOUR = 3_600_000;
export const rules = {
  ci: "none",
  targetCi: "none",
  revert: true,
  upToDate: false,
  linear: false,
  closesOnMerge: false,
  bot: false,
} as const;
const calm: History = {
  tasks: [],
  scope: "issues",
  watch: false,
  lanes: 1,
  runners: [0],
  rules,
  authors: [],
  reviewers: [],
  mishaps: [],
  jitter: 1,
};

export const nightOf = (tasks: number, history: Partial<History> = {}) =>
  new Night({ ...calm, tasks: Array.from({ length: tasks }, () => undefined), ...history });
export const closed = ({ hub }: Night) => hub.issues.map((issue) => issue.closed);
export const eventsOf = <Type extends string>({ events }: Night, type: Type) =>
  events.filter((event): event is Extract<(typeof events)[number], { type: Type }> => event.type === type);
