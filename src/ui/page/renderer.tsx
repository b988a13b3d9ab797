import pLimit from "p-limit";
import type { VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import { runIds } from "../../journal/layout.ts";
import { groupTasks } from "../../journal/task-groups.ts";
import { chooseRun, RunReader } from "../../journal/run-reader.ts";
import { tally } from "../../journal/wording.ts";
import { readStories } from "../story.ts";
import { Document, loadAssets } from "./document.tsx";
import type { RunLink } from "./header.tsx";
import { LayoutCache } from "./layout.ts";
import { StoryView } from "./story.tsx";
import { NoRuns, titleOf, RunView } from "./view.tsx";

const RUNS_LISTED = 20;
/** Roughly how many characters of prompts, answers and transcripts a saved page holds. */
const SAVED_TEXT = 12_000_000;
const SHORTEST_SAVED = 2000;

type RunDigest = RunLink & { worked: Set<string> };

/** Renders a checkout's journals as HTML. Each method takes a run's id, and defaults to the latest run. */
export class PageRenderer {
  readonly #assets = loadAssets();
  readonly #layouts = new LayoutCache();
  /** Renders take turns, since they share the readers in `#followed`. */
  readonly #inTurn = pLimit(1);
  /** Readers of the run that is shown and of the runs that are going. */
  readonly #followed = new Map<string, RunReader>();
  readonly #endedRuns = new Map<string, RunDigest>();

  constructor(private readonly stateDir: string) {}

  get policy(): string {
    return this.#assets.policy;
  }

  page(id?: string): Promise<string> {
    return this.#render(id, async (run) => (
      <Document assets={this.#assets} title={run ? titleOf(run) : "Ralph"} view={await this.#view(run)} />
    ));
  }

  view(id?: string): Promise<string> {
    return this.#render(id, (run) => this.#view(run));
  }

  story(key: string, id?: string): Promise<string> {
    return this.#render(id, async (run) => {
      const stories = run && (await readStories(await this.#runsUpTo(run, [key]), (task) => task === key));
      return <StoryView name={key} story={stories?.get(key)} />;
    });
  }

  /** The page with every story in it, which needs no server. */
  file(id: string): Promise<string> {
    return this.#render(id, async (run) => {
      if (!run) return <NoRuns />;
      const { tasks, running, finished, totals } = run.state;
      const keys = new Set([...tasks.keys(), ...[...running, ...finished].map(({ task }) => task)]);
      const limit = Math.max(SHORTEST_SAVED, Math.round(SAVED_TEXT / 3 / Math.max(totals.cost.calls, keys.size)));
      const stories = await readStories(await this.#runsUpTo(run, [...keys]), (task) => keys.has(task), limit);
      const view = <RunView run={run} runs={[]} now={run.state.at} layouts={this.#layouts} />;
      return <Document assets={this.#assets} title={titleOf(run)} view={view} stories={stories} />;
    });
  }

  #render(id: string | undefined, draw: (run: RunReader | undefined) => Promise<VNode>): Promise<string> {
    return this.#inTurn(async () => {
      const chosen = await chooseRun(this.stateDir, id);
      for (const other of this.#followed.keys()) {
        if (other !== chosen && this.#endedRuns.has(other)) this.#followed.delete(other);
      }
      const node = await draw(chosen === undefined ? undefined : await this.#follow(chosen));
      return (node.type === Document ? "<!doctype html>" : "") + renderToString(node);
    });
  }

  async #view(run: RunReader | undefined): Promise<VNode> {
    if (!run) return <NoRuns />;
    const runs: RunLink[] = [];
    for (const id of (await runIds(this.stateDir)).slice(-RUNS_LISTED)) runs.unshift(await this.#digest(id));
    const now = run.status === "running" ? Math.max(Date.now(), run.state.at) : run.state.at;
    return <RunView run={run} runs={runs} now={now} layouts={this.#layouts} />;
  }

  #follow(id: string): Promise<RunReader> {
    const run = this.#followed.get(id) ?? new RunReader(this.stateDir, id);
    this.#followed.set(id, run);
    return run.refresh();
  }

  async #digest(id: string): Promise<RunDigest> {
    const known = this.#endedRuns.get(id);
    if (known) return known;
    const run = await (this.#followed.get(id) ?? new RunReader(this.stateDir, id)).refresh();
    const { status, state } = run;
    const worked = new Set([...state.finished, ...state.running].map(({ task }) => task));
    const digest = { id, status, startedAt: state.totals.startedAt, tally: tally(groupTasks(state)), worked };
    if (status === "running") this.#followed.set(id, run);
    // A run with no entries is not cached: it looks killed, but may only just have started.
    else if (state.at > 0) this.#endedRuns.set(id, digest);
    return digest;
  }

  /** New readers for the earlier runs that worked on any of these tasks, and then for this run. */
  async #runsUpTo(run: RunReader, keys: string[]): Promise<RunReader[]> {
    const ids: string[] = [];
    for (const id of (await runIds(this.stateDir)).filter((other) => other < run.id)) {
      const { worked } = await this.#digest(id);
      if (keys.some((key) => worked.has(key))) ids.push(id);
    }
    return [...ids, run.id].map((id) => new RunReader(this.stateDir, id));
  }
}
