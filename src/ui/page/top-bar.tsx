import type { VNode } from "preact";
import type { RunReader } from "../../journal/run-reader.ts";
import { dateAndTime, RUN_STATUS_LABELS } from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { count } from "../../text/units.ts";
import type { RunDigest, RunList } from "../run-digests.ts";
import { ICON } from "./assets.ts";

export function TopBar({ run, menu }: { run?: RunReader; menu?: RunList }): VNode {
  const when = run && `Run of ${dateAndTime(run.state.totals.startedAt)}`;
  return (
    <header class="bar">
      <img src={ICON} alt="" width={24} height={24} />
      <b class="brand">Ralph</b>
      <span class="project">{printable(run?.state.totals.about?.project ?? "")}</span>
      {run && run.state.tasks.size > 0 && (
        <input id="filter" type="search" placeholder="Find a task" aria-label="Find a task by name, title or state" />
      )}
      {menu && menu.total > 1 ? (
        <details id="runs">
          <summary>{when}</summary>
          <nav class="runs" aria-label="Runs">
            <RunLinks runs={menu.runs} current={run?.id} />
            {menu.total > menu.runs.length && (
              <a class="all" href="runs">
                All {count(menu.total, "run")}
              </a>
            )}
          </nav>
        </details>
      ) : (
        <span class="when">{when}</span>
      )}
    </header>
  );
}

export const RunLinks = ({ runs, current }: { runs: RunDigest[]; current?: string }): VNode => (
  <>
    {runs.map(({ id, status, startedAt, tally, wasIdle }) => (
      <a href={`./?run=${id}`} aria-current={id === current ? "page" : undefined}>
        <b>{dateAndTime(startedAt)}</b>
        <span class={`badge ${wasIdle ? "ignored" : status}`}>{wasIdle ? "Idle" : RUN_STATUS_LABELS[status]}</span>
        <small>{tally}</small>
      </a>
    ))}
  </>
);
