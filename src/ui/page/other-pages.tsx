/** The pages that show no single run. */
import type { VNode } from "preact";
import type { RunDigest } from "../run-digests.ts";
import { Section } from "./components.tsx";
import { Document } from "./document.tsx";
import { RunLinks, TopBar } from "./top-bar.tsx";

export const AllRuns = ({ runs }: { runs: RunDigest[] }): VNode => (
  <Document title="All runs">
    <TopBar />
    <main>
      <Section id="all-runs" title="All runs">
        <nav class="card runs">
          <RunLinks runs={runs} />
        </nav>
      </Section>
    </main>
  </Document>
);

export const MissingRun = (): VNode => (
  <Document title="No such run">
    <TopBar />
    <main class="empty">
      <h1>This run's log is gone</h1>
      <p>
        <code>ralph clean</code> removes old logs, and so does a run when they take too much room.
      </p>
      <p>
        <a href="./">See the latest run</a> or <a href="runs">all runs</a>.
      </p>
    </main>
  </Document>
);

export const NoRuns = (): VNode => (
  <Document title="No runs yet" isLive>
    <TopBar />
    <main class="empty">
      <h1>No runs yet</h1>
      <p>
        Start one with <code>ralph run</code>, and it will appear here.
      </p>
    </main>
  </Document>
);
