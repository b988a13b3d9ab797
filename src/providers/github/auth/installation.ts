/** A GitHub App's installation on the repository, and the tokens that it issues. */
import { APP_ID } from "../../../config/app-variables.ts";
import { stopwatch, type Clock } from "../../../clock.ts";
import { UserError } from "../../../errors.ts";
import type { TokenSource } from "../../../git/token-source.ts";
import type { Secrets } from "../../../text/secrets.ts";
import { MINUTE } from "../../../text/units.ts";
import { Client } from "../client/client.ts";
import { Refusal } from "../client/faults.ts";
import type { ClientOptions } from "../client/retry.ts";
import type { AppKey } from "./app-key.ts";

export interface Installation {
  /** The account that the App writes as: `name[bot]`. */
  login: string;
  /** `read` or `write`, by GitHub's name for each permission that was granted. */
  permissions: Partial<Record<string, string>>;
  /** The page where an owner changes the installation. */
  url: string;
  tokens: TokenSource;
}

/** A token lasts an hour. The rest is a margin for a long push. */
const RENEW_AFTER_MS = 50 * MINUTE;
/** GitHub may reject a token for some seconds after issuing it. Replacing so new a token would not help. */
const PROPAGATION_MS = 5000;

export async function findInstallation(
  { apiUrl, app, repository, secrets }: { apiUrl: string; app: AppKey; repository: string; secrets: Secrets },
  options: ClientOptions,
): Promise<Installation> {
  const client = new Client({ apiUrl, app }, options);
  const [owner = "", repo = ""] = repository.split("/");

  function explain(error: unknown): never {
    if (!(error instanceof Refusal)) throw error;
    if (error.status === 401 || /integration not found/i.test(error.reason)) {
      throw new UserError(
        `GitHub does not accept the private key of the App ${app.appId}: ${error.reason}`,
        `Check ${APP_ID}, and that the key is still listed in that App's settings.`,
      );
    }
    throw new UserError(
      `The GitHub App ${app.appId} has no access to ${repository}: ${error.reason}`,
      "Install the App on that repository, or lift its suspension, from Install App in the App's settings.",
    );
  }

  const { data } = await client.get("GET /repos/{owner}/{repo}/installation", { owner, repo }).catch(explain);
  async function createToken(): Promise<string> {
    const reply = await client
      .send("POST /app/installations/{installation_id}/access_tokens", { installation_id: data.id })
      .catch(explain);
    secrets.add(reply.data.token);
    return reply.data.token;
  }
  return {
    login: `${data.app_slug}[bot]`,
    permissions: data.permissions,
    url: data.html_url,
    tokens: new RenewedTokens(createToken, options.clock),
  };
}

/** Callers share one token, and one request for the next. */
class RenewedTokens implements TokenSource {
  #latest?: { token: string; ageMs: () => number };
  #renewal?: Promise<string>;

  constructor(
    private readonly create: () => Promise<string>,
    private readonly clock: Clock,
  ) {}

  async current(): Promise<string> {
    if (this.#latest && this.#latest.ageMs() < RENEW_AFTER_MS) return this.#latest.token;
    return (this.#renewal ??= this.#renew().finally(() => (this.#renewal = undefined)));
  }

  rejected(token: string): void {
    if (this.#latest?.token === token && this.#latest.ageMs() > PROPAGATION_MS) this.#latest = undefined;
  }

  async #renew(): Promise<string> {
    const token = await this.create();
    this.#latest = { token, ageMs: stopwatch(this.clock) };
    return token;
  }
}
