import type { VNode } from "preact";
import type { RunState } from "../../journal/state.ts";
import { printable } from "../../text/inert.ts";
import { howToAllow } from "../../text/refused-hosts.ts";
import { type Note, notesOf } from "../notes.ts";
import { ExternalLink, Paragraph, Section, TaskLink } from "./components.tsx";

export function Notes({ state }: { state: RunState }): VNode | null {
  const { target, refusedHosts = [], warnings = [] } = state.totals;
  const { reverted, caveat, withheld, noticed } = notesOf(state);
  const failing = (target?.failingAlready ?? []).map(
    (check) => `The check \`${check}\` was failing already, and stops nothing.`,
  );
  const refused = [refusedHosts.join(", "), howToAllow(refusedHosts)].filter(Boolean);

  const rowsOf = (label: string, tone: string, notes: Note[]): VNode[] =>
    notes
      .filter(({ texts }) => texts.length > 0)
      .map(({ subject, texts, url, since }) => (
        <li>
          <span class={`badge ${tone}`}>{label}</span>
          <div>
            {state.tasks.has(subject) ? <TaskLink state={state} task={subject} /> : <b>{printable(subject)}</b>}
            {since && <span class="tag done">{since}</span>} <ExternalLink url={url}>Pull request</ExternalLink>
            {texts.map((text) => (
              <Paragraph text={text} />
            ))}
          </div>
        </li>
      ));
  const rows = [
    ...rowsOf("reverted", "error", reverted),
    ...rowsOf("caveat", "fix", [...caveat, { subject: target?.name ?? "", texts: failing }]),
    ...rowsOf("withheld", "attention", withheld),
    ...rowsOf("refused", "attention", [{ subject: "Hosts that the sandbox refused", texts: refused }]),
    ...rowsOf("warning", "attention", [{ subject: "", texts: warnings }]),
    ...rowsOf("noticed", "other", noticed),
  ];
  if (rows.length === 0) return null;
  return (
    <Section id="notes" title="Worth reading">
      <ul class="card notes">{rows}</ul>
    </Section>
  );
}
