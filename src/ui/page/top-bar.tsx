import type { VNode } from "preact";
import type { RunReader } from "../../journal/run-reader.ts";
import { dateAndTime, RUN_STATUS_LABELS } from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { count } from "../../text/units.ts";
import type { RunDigest } from "./run-digests.ts";

export interface RunMenu {
  /** Newest first. */
  runs: RunDigest[];
  /** How many runs there are, listed or not. */
  total: number;
}

export function TopBar({ run, menu }: { run?: RunReader; menu?: RunMenu }): VNode {
  const when = run && `Run of ${dateAndTime(run.state.totals.startedAt)}`;
  return (
    <header class="bar">
      <span class="brand">
        <svg viewBox="0 0 32 32" aria-hidden="true">
          <path d="M23.5 16a7.5 7.5 0 1 1-2.6-5.7M22 6v5h-5" />
        </svg>
        Ralph
      </span>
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
