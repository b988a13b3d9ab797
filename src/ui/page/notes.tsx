import type { VNode } from "preact";
import type { RunState } from "../../journal/state.ts";
import { type Caveat, describeCaveat, isNoticed } from "../../model/evidence.ts";
import { printable } from "../../text/inert.ts";
import { howToAllow } from "../../text/refused-hosts.ts";
import { ExternalLink, KeyLink, Prose, Section } from "./parts.tsx";

interface Note {
  label: string;
  tone: string;
  task?: string;
  /** What the note is about, where that is no task. */
  subject?: string;
  texts: readonly string[];
  url?: string;
}

/** All that stops nothing, and that a maintainer should still read. */
export function Notes({ state }: { state: RunState }): VNode | null {
  const notes = notesOf(state).filter(({ texts }) => texts.length > 0);
  if (notes.length === 0) return null;
  return (
    <Section id="notes" title="Worth reading">
      <ul class="card notes">
        {notes.map(({ label, tone, task, subject, texts, url }) => (
          <li>
            <span class={`badge ${tone}`}>{label}</span>
            <div>
              {task && <KeyLink state={state} task={task} />}
              {subject && <b>{printable(subject)}</b>} <ExternalLink url={url}>Pull request</ExternalLink>
              {texts.map((text) => (
                <p>
                  <Prose text={text} />
                </p>
              ))}
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function notesOf({ totals, tasks }: RunState): Note[] {
  const { about, target, reverts = [], targetCaveats = [], refusedHosts = [], warnings = [] } = totals;
  const ofTasks = (
    label: string,
    tone: string,
    textsOf: (caveats: Caveat[], omissions: string[]) => string[],
  ): Note[] =>
    [...tasks.values()].map(({ view, caveats = [] }) => ({
      label,
      tone,
      task: view.key,
      texts: textsOf(caveats, view.state === "ignored" ? [] : (view.omissions ?? [])),
      url: view.changeUrl,
    }));
  const failing = target?.failingAlready.map(
    (check) => `The check \`${check}\` was failing already, and stops nothing.`,
  );
  return [
    ...reverts.map(({ task, why, url, restored }) => ({
      label: restored ? "restored" : "reverted",
      tone: "error",
      task,
      texts: [why],
      url,
    })),
    ...ofTasks("caveat", "fix", (caveats) => caveats.filter((caveat) => !isNoticed(caveat)).map(describeCaveat)),
    {
      label: "caveat",
      tone: "fix",
      subject: about?.target,
      texts: [...targetCaveats.map(describeCaveat), ...(failing ?? [])],
    },
    ...ofTasks("withheld", "attention", (_, omissions) => omissions),
    {
      label: "refused",
      tone: "attention",
      subject: "Hosts that the sandbox refused",
      texts: [refusedHosts.join(", "), howToAllow(refusedHosts)].filter(Boolean),
    },
    { label: "warning", tone: "attention", texts: warnings },
    ...ofTasks("noticed", "other", (caveats) => caveats.filter(isNoticed).map(({ text }) => text)),
  ];
}
