import type { VNode } from "preact";
import type { TaskView } from "../../events.ts";
import type { RunState } from "../../journal/state.ts";
import { TASK_STATE_LABELS } from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { count } from "../../text/units.ts";
import { type Drawing, layoutOf, NODE, type Point } from "./graph-layout.ts";
import { Section, storyLink, TaskName } from "./components.tsx";

export function Graph({ state, doneEarlier }: { state: RunState; doneEarlier: TaskView[] }): VNode | null {
  const views = new Map([...state.tasks].map(([key, { view }]) => [key, view]));
  const needed = new Set([...views.values()].flatMap(({ dependencies }) => dependencies));
  for (const view of doneEarlier) if (needed.has(view.key) && !views.has(view.key)) views.set(view.key, view);
  const { drawings, omitted } = layoutOf([...views.values()]);
  if (drawings.length === 0) return null;
  const isDone = ({ nodes }: Drawing): boolean => nodes.every(({ key }) => views.get(key)?.state === "done");
  const note = omitted > 0 ? `${count(omitted, "more task")} not drawn` : "A task waits for those that point to it";
  return (
    <Section id="graph" title="Dependencies" aside={<small>{note}</small>}>
      <div class="card scrolls groups" tabindex={0}>
        {drawings
          .toSorted((a, b) => Number(isDone(a)) - Number(isDone(b)))
          .map((drawing) => (
            <Group {...drawing} views={views} />
          ))}
      </div>
    </Section>
  );
}

const Group = ({ width, height, nodes, edges, views }: Drawing & { views: Map<string, TaskView> }): VNode => (
  <svg width={width} height={height}>
    {edges.map(({ from, points }) => (
      <path class={views.get(from)?.state === "done" ? "met" : "unmet"} d={arrow(points)} />
    ))}
    {nodes.map(({ key, x, y }) => {
      const view = views.get(key);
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
