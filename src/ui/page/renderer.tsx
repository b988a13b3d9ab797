import pLimit from "p-limit";
import type { VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import { runIds } from "../../journal/layout.ts";
import { RunReader } from "../../journal/run-reader.ts";
import { readChapters, storyOf, type TaskStory } from "../story.ts";
import { Document, loadAssets } from "./document.tsx";
import { LayoutCache } from "./graph-layout.ts";
import { RunDigests } from "./run-digests.ts";
import { shortenStories } from "./shorten-stories.ts";
import { StoryView } from "./story.tsx";
import { AllRuns, MissingRun, NoRuns, RunView, titleOf } from "./view.tsx";

const RUNS_LISTED = 20;
/** Roughly how many characters of prompts, answers, diffs and transcripts a saved page holds. */
const SAVED_TEXT = 12_000_000;

/** Renders a checkout's journals as HTML. A method that takes a run's id defaults to the latest run. */
export class PageRenderer {
  readonly #assets = loadAssets();
  readonly #layouts = new LayoutCache();
  /** Only one render runs at a time, since they share the readers in `#runs`. */
  readonly #oneAtATime = pLimit(1);
  readonly #runs: RunDigests;

  constructor(private readonly stateDir: string) {
    this.#runs = new RunDigests(stateDir);
  }

  get policy(): string {
    return this.#assets.policy;
  }

  page(id?: string): Promise<string> {
    return this.#render(id, async (run) => (
      <Document assets={this.#assets} title={run ? titleOf(run) : "Ralph"} view={await this.#view(run)} isLive />
    ));
  }

  view(id?: string): Promise<string> {
    return this.#render(id, (run) => this.#view(run));
  }

  story(key: string, id?: string): Promise<string> {
    return this.#render(id, async (run) => {
      const [story] = run ? await this.#stories(run, [key]) : [];
      return <StoryView story={story ?? { key, lastRun: "", chapters: [] }} />;
    });
  }

  allRuns(): Promise<string> {
    return this.#render(undefined, async () => (
      <Document assets={this.#assets} title="All runs · Ralph" view={<AllRuns runs={await this.#runs.list()} />} />
    ));
  }

  /** Stands in for the `page` or `view` of a run whose log is gone. */
  missingRun(part: "page" | "view"): string {
    const view = <MissingRun />;
    return toHtml(part === "view" ? view : <Document assets={this.#assets} title="No such run · Ralph" view={view} />);
  }

  /** The page with every story in it, which needs no server. */
  file(id: string, savedText = SAVED_TEXT): Promise<string> {
    return this.#render(id, async (run) => {
      if (!run) return <NoRuns />;
      const { tasks, running, finished } = run.state;
      const dependencies = [...tasks.values()].flatMap(({ view }) => view.dependencies);
      const keys = [
        ...new Set([...tasks.keys(), ...dependencies, ...[...running, ...finished].map(({ task }) => task)]),
      ];
      const stories = shortenStories(await this.#stories(run, keys), savedText);
      const view = await this.#view(run, Date.now());
      return <Document assets={this.#assets} title={titleOf(run)} view={view} stories={stories} />;
    });
  }

  #render(id: string | undefined, draw: (run: RunReader | undefined) => Promise<VNode>): Promise<string> {
    return this.#oneAtATime(async () => toHtml(await draw(await this.#runs.show(id))));
  }

  async #view(run: RunReader | undefined, savedAt?: number): Promise<VNode> {
    if (!run) return <NoRuns />;
    const ids = await runIds(this.stateDir);
    const runs = await this.#runs.list(
      ({ id, wasIdle }) => !wasIdle || id === run.id || id === ids.at(-1),
      RUNS_LISTED,
    );
    return (
      <RunView
        run={run}
        menu={savedAt === undefined ? { runs, total: ids.length } : undefined}
        now={run.status === "running" ? Math.max(Date.now(), run.state.at) : run.state.at}
        savedAt={savedAt}
        doneEarlier={runs.flatMap(({ id, done }) => (id < run.id ? done : []))}
        layouts={this.#layouts}
      />
    );
  }

  /** Reads this run afresh, and the other runs that have anything to tell of these tasks. */
  async #stories(run: RunReader, keys: string[]): Promise<TaskStory[]> {
    const runs = await this.#runs.list(({ id, workedOn }) => id === run.id || keys.some((key) => workedOn.has(key)));
    const readers = runs.toReversed().map(({ id }) => new RunReader(this.stateDir, id));
    const wanted = new Set(keys);
    const chapters = await readChapters(readers, (key) => wanted.has(key));
    // A dependency in the graph may be missing from this run, and its story then ends with an earlier one.
    return [...chapters].flatMap(
      ([key, all]) => storyOf(key, all, all.findLast((chapter) => chapter.run <= run.id)?.run ?? run.id) ?? [],
    );
  }
}

const toHtml = (node: VNode): string => (node.type === Document ? "<!doctype html>" : "") + renderToString(node);
