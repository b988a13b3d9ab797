import { lazy } from "../../../git/memo.ts";
import type { Branch, Change, Hold } from "../../../model/task.ts";
import type { CheckWatch } from "../ci/check-reader.ts";
import type { Connection } from "../connect.ts";
import { changeOf } from "../forge/change.ts";
import { standingEscalation } from "../forge/notes.ts";
import { readRuleset, type Rules, type Ruleset, rulesOf } from "../forge/branch-rules.ts";
import { BLOCKED } from "../labels.ts";
import { branchOf, type Link, nameOf } from "../branch-names.ts";
import type { Dossier, Issue, Target } from "../read/types.ts";
import { distrust, peopleIn } from "../trust/admission.ts";
import type { Maintainers, Trust } from "../trust/maintainers.ts";
import { readRelations } from "../../shared/dependency-text.ts";
import { holdOn, otherFeature, type Scope } from "./scope.ts";

/** An issue with what Ralph makes of it. An issue that was read only in outline has no more of a dossier than itself. */
export interface Entry extends Partial<Dossier> {
  issue: Issue;
  trust: Trust;
  admitted: boolean;
  hold?: Hold;
  dependencies: Link[];
  parent?: Link;
  branch: Branch;
  change?: Change;
}

interface Helpers {
  connection: Connection;
  maintainers: Maintainers;
  watch: CheckWatch;
}

/** Weighs what was read against who said it, the run's scope and the target's rules. */
export class Judge {
  readonly #helpers: Helpers;
  readonly #scope: Scope;
  #ruleset: () => Promise<Ruleset>;

  constructor(helpers: Helpers, scope: Scope) {
    this.#helpers = helpers;
    this.#scope = scope;
    this.#ruleset = this.#unreadRuleset();
  }

  forgetRules(): void {
    this.#ruleset = this.#unreadRuleset();
  }

  async rules({ protection }: Target): Promise<Rules> {
    return rulesOf(await this.#ruleset(), protection, this.#helpers.connection.repository.mergeMethods);
  }

  async outlines(issues: readonly Issue[]): Promise<Entry[]> {
    const trust = await this.#helpers.maintainers.among(issues.map(({ author }) => author));
    return issues.map((issue) => this.#entry({ issue }, trust));
  }

  async dossiers(dossiers: readonly Dossier[], target: Target): Promise<Entry[]> {
    const trust = await this.#helpers.maintainers.among(dossiers.flatMap(peopleIn));
    return Promise.all(
      dossiers.map(async (dossier) => ({
        ...this.#entry(dossier, trust),
        change: await this.#change(dossier, target, trust),
      })),
    );
  }

  #unreadRuleset(): () => Promise<Ruleset> {
    return lazy(() => readRuleset(this.#helpers.connection, this.#scope.target));
  }

  #entry(read: Partial<Dossier> & { issue: Issue }, trust: Trust): Entry {
    const { issue, history, pull, tip } = read;
    const doubt = distrust(issue, history, trust);
    // A stranger's text sends Ralph nowhere, not even to look up an issue.
    const written = readRelations(doubt ? "" : issue.body, this.#helpers.connection.repository);
    const comments = [...(history?.comments ?? []), ...(pull?.comments ?? [])];
    const escalation = history && standingEscalation(comments, history, BLOCKED, trust);
    const hold = holdOn(this.#scope, { issue, distrust: doubt, prose: written.prose, escalation });
    const links = new Map([...issue.blockers, ...written.dependencies].map((link) => [nameOf(link), link]));
    links.delete(nameOf(issue));
    const spent = pull !== undefined && pull.closed && pull.headRefOid === tip?.commit;
    return {
      ...read,
      trust,
      admitted: !doubt,
      hold,
      dependencies: hold?.kind === "ignored" || issue.closed ? [] : [...links.values()],
      parent: issue.parent ?? written.parent,
      branch: { name: branchOf(issue.number), head: tip?.commit, spent },
    };
  }

  async #change({ issue, history, pull, tip }: Dossier, target: Target, trust: Trust): Promise<Change | undefined> {
    const superseded = pull?.mergedAt && (history.reopenedAt ?? 0) >= Date.parse(pull.mergedAt);
    if (!pull || superseded || otherFeature(this.#scope, issue)) return undefined;
    const head = tip?.commit;
    if (pull.closed || tip?.commit !== pull.headRefOid)
      return changeOf(pull, { trust, head, checks: [], expectsChecks: false });
    const rules = await this.rules(target);
    return changeOf(pull, {
      trust,
      head,
      rules,
      ...(await this.#helpers.watch.on(pull, tip, target, rules.requiredChecks)),
    });
  }
}
