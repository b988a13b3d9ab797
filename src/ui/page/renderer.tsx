import pLimit from "p-limit";
import type { VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import type { TaskView } from "../../events.ts";
import { RunReader } from "../../journal/run-reader.ts";
import { type RunList, RunDigests } from "../run-digests.ts";
import { readChapters, storyOf, type TaskStory } from "../story.ts";
import { AllRuns, MissingRun, NoRuns } from "./other-pages.tsx";
import { RunPage } from "./run-page.tsx";
import { shortenStories } from "./shorten-stories.ts";
import { StoryView } from "./story.tsx";

/** Roughly how many characters of prompts, answers, diffs and transcripts a saved page holds. */
const SAVED_TEXT = 12_000_000;

/** Renders a checkout's journals as HTML. A method that takes a run's id defaults to the latest run. */
export class PageRenderer {
  /** Only one render runs at a time, since they share the readers in `#runs`. */
  readonly #oneAtATime = pLimit(1);
  readonly #runs: RunDigests;

  constructor(private readonly stateDir: string) {
    this.#runs = new RunDigests(stateDir);
  }

  page(id?: string): Promise<string> {
    return this.#render(id, async (run) => {
      const menu = await this.#runs.recent(run.id);
      return <RunPage run={run} doneEarlier={doneBefore(run, menu)} menu={menu} />;
    });
  }

  story(key: string, id?: string): Promise<string> {
    return this.#render(id, async (run) => {
      const [story = { key, lastRun: run.id, chapters: [] }] = await this.#stories(run, [key]);
      return <StoryView story={story} />;
    });
  }

  allRuns(): Promise<string> {
    return this.#render(undefined, async () => <AllRuns runs={await this.#runs.list()} />);
  }

  /** The page with every story in it, which needs no server. */
  file(id: string, savedText = SAVED_TEXT): Promise<string> {
    return this.#render(id, async (run) => {
      const { tasks, running, finished } = run.state;
      const dependencies = [...tasks.values()].flatMap(({ view }) => view.dependencies);
      const keys = [...tasks.keys(), ...dependencies, ...[...running, ...finished].map(({ task }) => task)];
      const saved = { at: Date.now(), stories: shortenStories(await this.#stories(run, keys), savedText) };
      return <RunPage run={run} doneEarlier={doneBefore(run, await this.#runs.recent(run.id))} saved={saved} />;
    });
  }

  #render(id: string | undefined, draw: (run: RunReader) => Promise<VNode>): Promise<string> {
    return this.#oneAtATime(async () => {
      const run = await this.#runs.show(id);
      return toHtml(run ? await draw(run) : <NoRuns />);
    });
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

export const missingRunPage = (): string => toHtml(<MissingRun />);

const doneBefore = (run: RunReader, { runs }: RunList): TaskView[] =>
  runs.flatMap(({ id, done }) => (id < run.id ? done : []));

const toHtml = (node: VNode): string => `<!doctype html>${renderToString(node)}`;
