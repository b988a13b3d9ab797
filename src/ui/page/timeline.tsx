import type { VNode } from "preact";
import { taskName } from "../../journal/task-groups.ts";
import type { RunState, StepRecord } from "../../journal/state.ts";
import { dateAndTime, joined, timeOfDay } from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { DAY, formatDuration, MINUTE } from "../../text/units.ts";
import { percent, Section, storyLink } from "./components.tsx";
import { timelineRows } from "./timeline-rows.ts";

const STEP_GROUPS = {
  implement: ["implement", "plan"],
  review: ["review", "ask-bot", "check-tests"],
  fix: ["fix", "fix-bot", "merge"],
  publish: ["publish", "update"],
  land: ["land", "finish"],
  escalate: ["escalate"],
};

/** The group that gives a step its colour. */
export const stepGroupOf = (step: string): string =>
  Object.entries(STEP_GROUPS).find(([, steps]) => steps.includes(step))?.[0] ?? "other";

/** A step's bar has a border in the card's colour. A very short step is a sliver, with no room for that border. */
const BAR = { y: 5, height: 26, rx: 4 };
const SLIVER = { y: 7, height: 22 };
const SLIVER_WIDTH = 0.003;

const TICKS = [1 / 60, 1 / 30, 1 / 12, 1 / 6, 1 / 4, 1 / 2, 1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720].map(
  (minutes) => Math.round(minutes * MINUTE),
);
const MOST_TICKS = 8;
/** The share of the width that one letter of a label takes, where the timeline is narrowest. */
const LETTER = 0.0075;

export function Timeline({ state, now }: { state: RunState; now: number }): VNode | null {
  const steps = [...state.finished, ...state.running];
  if (steps.length === 0) return null;
  const start = Math.min(...steps.map(({ from }) => from));
  const length = Math.max(...steps.map(({ to = now }) => to), start + 1) - start;
  const kinds = new Set(steps.map(({ step }) => stepGroupOf(step)));
  const ticks = ticksIn(start, length);

  const bar = ({ task, step, why, from, to }: StepRecord, index: number, row: StepRecord[]): VNode => {
    const took = (to ?? now) - from;
    const share = took / length;
    const name = printable(taskName(state, task));
    const short = name.slice(name.lastIndexOf("/") + 1);
    const label = [`${name} ${step}`, `${short} ${step}`, short, step].find(
      (text) => (text.length + 1) * LETTER < share,
    );
    const room = ((row[index + 1]?.from ?? Infinity) - from) / length;
    const [x, width] = [(from - start) / length, Math.min(Math.max(share, SLIVER_WIDTH), room)];
    return (
      <a href={storyLink(task)} tabindex={-1} class={stepGroupOf(step)}>
        <title>{joined(`${name} ${step}`, formatDuration(took), printable(why))}</title>
        <rect x={percent(x)} width={percent(width)} {...(share > LETTER ? BAR : SLIVER)} />
        {label && (
          <text x={percent(x + share / 2)} y="22">
            {label}
          </text>
        )}
      </a>
    );
  };

  const legend = (
    <ul class="legend">
      {[...Object.keys(STEP_GROUPS), "other"].map((kind) => kinds.has(kind) && <li class={kind}>{kind}</li>)}
    </ul>
  );
  return (
    <Section id="timeline" title="Timeline" aside={legend}>
      <div class="card scrolls" tabindex={0}>
        <div class="lanes">
          {timelineRows(steps).map(({ lane, steps: row }) => (
            <>
              <span>{lane === undefined ? "Ralph" : `Lane ${lane}`}</span>
              <svg class="lane">
                {ticks.map(({ x }) => (
                  <line x1={x} x2={x} y2="100%" />
                ))}
                {row.map(bar)}
              </svg>
            </>
          ))}
          <span />
          <svg class="axis" aria-hidden="true">
            {ticks.map(({ x, label }) => (
              <text x={x} y="16">
                {label}
              </text>
            ))}
          </svg>
        </div>
      </div>
    </Section>
  );
}

/** The ticks of the time axis, at round local times. */
function ticksIn(start: number, length: number): { x: string; label: string }[] {
  const gap = TICKS.find((tick) => length / tick <= MOST_TICKS) ?? Math.ceil(length / MOST_TICKS / DAY) * DAY;
  const zone = new Date(start).getTimezoneOffset() * MINUTE;
  const first = Math.ceil((start - zone) / gap) * gap + zone;
  const label = (at: number): string =>
    length > DAY ? dateAndTime(at).slice(5) : timeOfDay(at).slice(0, gap < MINUTE ? 8 : 5);
  return Array.from({ length: Math.floor((start + length - first) / gap) + 1 }, (_, index) => first + index * gap).map(
    (at) => ({ x: percent((at - start) / length), label: label(at) }),
  );
}
