import type { VNode } from "preact";
import type { RunState } from "../../journal/state.ts";
import { TASK_STATE_LABELS } from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { count } from "../../text/units.ts";
import { type Drawing, type LayoutCache, NODE, type Point } from "./layout.ts";
import { Section, storyLink, TaskName } from "./parts.tsx";

export function Graph({ state, layouts }: { state: RunState; layouts: LayoutCache }): VNode | null {
  const { drawings, omitted } = layouts.of([...state.tasks.values()].map(({ view }) => view));
  if (drawings.length === 0) return null;
  const isDone = ({ nodes }: Drawing): boolean => nodes.every(({ key }) => state.tasks.get(key)?.view.state === "done");
  const note = omitted > 0 ? `${count(omitted, "more task")} not drawn` : "A task waits for those that point to it";
  return (
    <Section id="graph" title="Dependencies" aside={<small>{note}</small>}>
      <div class="card scrolls groups" tabindex={0}>
        {drawings
          .toSorted((a, b) => Number(isDone(a)) - Number(isDone(b)))
          .map((drawing) => (
            <Group drawing={drawing} state={state} />
          ))}
      </div>
    </Section>
  );
}

const Group = ({ drawing: { width, height, nodes, edges }, state }: { drawing: Drawing; state: RunState }): VNode => (
  <svg width={width} height={height}>
    {edges.map(({ from, points }) => (
      <path class={state.tasks.get(from)?.view.state === "done" ? "met" : "unmet"} d={arrow(points)} />
    ))}
    {nodes.map(({ key, x, y }) => {
      const view = state.tasks.get(key)?.view;
      return (
        view && (
          <foreignObject x={x - NODE.width / 2} y={y - NODE.height / 2} {...NODE}>
            <a
              class={`node ${view.state}`}
              href={storyLink(key)}
              tabindex={-1}
              title={printable(`${view.title} (${TASK_STATE_LABELS[view.state]})`)}
            >
              <TaskName view={view} />
            </a>
          </foreignObject>
        )
      );
    })}
  </svg>
);

/** A curve that is level at each point, with a head at the last. */
function arrow(points: readonly Point[]): string {
  const moves = points.map(({ x, y }, index) => {
    const from = points[index - 1];
    if (!from) return `M${x} ${y}`;
    const middle = (from.x + x) / 2;
    const curve = `C${middle} ${from.y} ${middle} ${y} ${x} ${y}`;
    const back = Math.sign(from.x - x) * 5;
    return index === points.length - 1 ? `${curve}m${back} -4L${x} ${y}l${back} 4` : curve;
  });
  return moves.join("");
}
