import { loadingCache } from "../../../cache.ts";
import type { Commit } from "../../../model/task.ts";
import { sameName } from "../../shared/labels.ts";
import { ignoreStatus } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import { serviceOf } from "./missing-checks.ts";

/** How many closed pull requests are listed, and how many merged ones among them are compared. */
const LISTED = 20;
const COMPARED = 3;

/** The services that reported on merged pull requests, and on the commits that merging them made. */
type PastReports = Record<"onHeads" | "onMerges", Set<string>>;

/** Learns from the latest merged pull requests which services report only after a merge, as a deployment does. */
export class TargetOnlyServices {
  readonly #isTargetOnly = new Map<string, boolean>();
  /** Keyed by the target's name, head and number of reports, since nothing new can be learned until one changes. */
  readonly #pastReports = loadingCache(2, (key) => this.#readPastReports(key.split(" ", 1).join()));

  /** `namesOn` gives the names of the checks on a commit. */
  constructor(
    private readonly connection: Connection,
    private readonly namesOn: (commit: Commit) => Promise<string[]>,
  ) {}

  /** Notes checks that have reported on a pull request. */
  sawOnPull(names: readonly string[]): void {
    for (const name of names) this.#isTargetOnly.set(serviceOf(name), false);
  }

  /** The checks among `names` whose service may report on a pull request. */
  async mayReportOnPull(
    names: readonly string[],
    target: { name: string; head?: Commit; reports: number },
  ): Promise<string[]> {
    if (names.some((name) => !this.#isTargetOnly.has(serviceOf(name)))) {
      const { onHeads, onMerges } = await this.#pastReports.forceFetch(
        [target.name, target.head, target.reports].join(" "),
      );
      for (const service of [...onHeads, ...onMerges]) {
        if (this.#isTargetOnly.get(service) !== false) this.#isTargetOnly.set(service, !onHeads.has(service));
      }
    }
    return names.filter((name) => !this.#isTargetOnly.get(serviceOf(name)));
  }

  async #readPastReports(base: string): Promise<PastReports> {
    const { client, repository } = this.connection;
    const filter = { base, state: "closed", sort: "updated", direction: "desc", per_page: LISTED } as const;
    const listing = await client
      .get("GET /repos/{owner}/{repo}/pulls", { ...repository.at, ...filter })
      .catch(ignoreStatus(403, 404));
    // Many services leave out a pull request from a fork, so such a one tells nothing about them.
    const merged = (listing?.data ?? []).flatMap(({ merged_at, merge_commit_sha: merge, head }) =>
      merged_at && merge && sameName(head.repo?.full_name ?? "", repository.name) ? { head: head.sha, merge } : [],
    );
    const compared = merged.slice(0, COMPARED);
    const servicesOn = async (commits: Commit[]): Promise<Set<string>> =>
      new Set((await Promise.all(commits.map((commit) => this.namesOn(commit)))).flat().map(serviceOf));
    return {
      onHeads: await servicesOn(compared.map(({ head }) => head)),
      onMerges: await servicesOn(compared.map(({ merge }) => merge)),
    };
  }
}
