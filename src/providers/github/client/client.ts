import { createAppAuth } from "@octokit/auth-app";
import { GraphqlResponseError } from "@octokit/graphql";
import { Octokit, RequestError } from "octokit";
import pLimit from "p-limit";
import type { TokenSource } from "../../../git/token-source.ts";
import { formatDuration } from "../../../text/units.ts";
import type { AppKey } from "../auth/app-key.ts";
import type { Operation } from "../graphql/operation.ts";
import { BrokenReply, classify, mayBeTooHeavy } from "./faults.ts";
import { QuerySizes } from "./query-sizes.ts";
import { WriteThrottle } from "./write-throttle.ts";
import { RetryPolicy, type ClientOptions } from "./retry.ts";
import { stopwatch } from "../../../clock.ts";

const TIMEOUT_MS = 60_000;
/** A write that has waited this long checks again whether it is still wanted. */
const STALE_MS = 5000;
/** How long a failed write may take to show: a gateway can time out on one that is still under way. */
const SHOWS_MS = 5000;
/** How long a stopping run waits for the reply to a write, so that it knows of a merge that has just gone through. */
const LAST_REPLY_MS = 2000;
/** Octokit names no version of the API, and later versions drop fields that Ralph reads. */
const API_VERSION = "2022-11-28";

/** One attempt at a request, which `Client` may repeat. */
export interface Api {
  rest: Octokit["request"];
  graphql: <Result, Variables>(operation: Operation<Result, Variables>, variables: Variables) => Promise<Result>;
  /** How many items the query of this name may ask about: fewer than `usual` once it has proved too heavy. */
  batchSize: (query: string, usual: number) => number;
}

/** An App's own key serves only to find its installation and to get tokens. */
type Access = { apiUrl: string } & ({ tokens: TokenSource; app?: never } | { app: AppKey; tokens?: never });

type RestParameters = Record<string, unknown>;

/** An error that concerns the whole query has no path, whatever Octokit's types say. */
export type GraphqlError = { type?: string; path?: (string | number)[] };

/** Every request to GitHub goes through here. */
export class Client {
  readonly #octokit: Octokit;
  readonly #tokens?: TokenSource;
  readonly #retry: RetryPolicy;
  readonly #sizes = new QuerySizes();
  readonly #throttle = new WriteThrottle();
  readonly #reads = pLimit(8);
  readonly #writes = pLimit(1);

  /** A REST read, repeated through outages and rate limits. */
  readonly get = ((route: string, parameters?: RestParameters) =>
    this.read(({ rest }) => rest(route, parameters))) as Api["rest"];
  /** A REST write that is harmless to repeat. */
  readonly send = ((route: string, parameters?: RestParameters) =>
    this.write(({ rest }) => rest(route, parameters))) as Api["rest"];

  constructor(
    { apiUrl, tokens, app }: Access,
    private readonly options: ClientOptions,
  ) {
    this.#tokens = tokens;
    this.#retry = new RetryPolicy(options, new URL(apiUrl).host);
    const ignore = (): void => {};
    this.#octokit = new Octokit({
      ...(app && { authStrategy: createAppAuth, auth: app }),
      baseUrl: apiUrl,
      userAgent: "ralph",
      // Octokit's own policies send writes again and sleep between requests.
      retry: { enabled: false },
      throttle: { enabled: false },
      log: { debug: ignore, info: ignore, warn: ignore, error: ignore },
    });
  }

  read<T>(send: (api: Api) => Promise<T>): Promise<T> {
    return this.#retry.run(() => this.#reads(() => this.#attempt(send)));
  }

  query<Result, Variables>(operation: Operation<Result, Variables>, variables: Variables): Promise<Result> {
    return this.read(({ graphql }) => graphql(operation, variables));
  }

  /** A query that may come back in part, as long as each of its errors is `expected`. */
  queryAllowingErrors<Result, Variables>(
    operation: Operation<Result, Variables>,
    variables: Variables,
    expected: (error: GraphqlError) => boolean,
  ): Promise<{ data: Result; errors: GraphqlError[] }> {
    return this.read(({ graphql }) => allowingErrors(graphql(operation, variables), expected));
  }

  /** A conditional GET. Undefined if nothing has changed since `etag`, which costs no rate limit. */
  poll<T>(etag: string | undefined, send: (rest: Api["rest"]) => Promise<T>): Promise<T | undefined> {
    return this.read(async ({ rest }) => {
      try {
        return await send(etag ? rest.defaults({ headers: { "if-none-match": etag } }) : rest);
      } catch (error) {
        if (error instanceof RequestError && error.status === 304) return undefined;
        throw error;
      }
    });
  }

  /** Every item of a REST list. */
  async pages<T>(send: (rest: Api["rest"], page: { page: number; per_page: number }) => Promise<T[]>): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; items.length === (page - 1) * 100; page++) {
      items.push(...(await this.read(({ rest }) => send(rest, { page, per_page: 100 }))));
    }
    return items;
  }

  /**
   * Sends writes one at a time. After a failure or a long wait it calls `settled` first, and returns that result, if
   * there is one, without sending. Only a write that is harmless to repeat may leave `settled` out.
   */
  write<T>(send: (api: Api) => Promise<T>, settled?: () => Promise<T | undefined>): Promise<T> {
    const { clock, emit, signal } = this.options;
    const sinceDecided = stopwatch(clock);
    let showsBy: number | undefined;
    const outcomeOf = async (ask: () => Promise<T | undefined>): Promise<T | undefined> => {
      const leftMs = (showsBy ?? 0) - clock.now();
      const outcome = await ask();
      return outcome === undefined && leftMs > 0 ? clock.sleep(leftMs, signal).then(ask) : outcome;
    };
    return this.#writes(() =>
      this.#retry.run(async () => {
        const waitMs = this.#throttle.waitMs(clock.now());
        if (waitMs > 0) {
          const text = `Waiting ${formatDuration(waitMs)} to stay within GitHub's limit on writes.`;
          emit({ type: "notice", level: waitMs > STALE_MS ? "info" : "debug", text });
          await clock.sleep(waitMs, signal);
        }
        const inDoubt = showsBy !== undefined || sinceDecided() > STALE_MS;
        const outcome = settled && inDoubt ? await outcomeOf(settled) : undefined;
        if (outcome !== undefined) return outcome;
        try {
          return await this.#attempt(send, LAST_REPLY_MS);
        } catch (error) {
          showsBy = clock.now() + (classify(error, clock.wallTime()).kind === "outage" ? SHOWS_MS : 0);
          throw error;
        } finally {
          this.#throttle.record(clock.now());
        }
      }),
    );
  }

  async #attempt<T>(send: (api: Api) => Promise<T>, graceMs = 0): Promise<T> {
    const { signal } = this.options;
    const token = await this.#tokens?.current();
    const headers = token ? { authorization: `token ${token}` } : {};
    // `AbortSignal.any` would leave a reference on the run's signal for each request.
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    let timer = setTimeout(abort, TIMEOUT_MS);
    const stop = (): void => {
      clearTimeout(timer);
      timer = setTimeout(abort, graceMs);
    };
    signal.addEventListener("abort", stop);
    const request = { signal: controller.signal, fetch: fetchWhole };
    try {
      return await send({
        rest: this.#octokit.request.defaults({ request, headers: { ...headers, "x-github-api-version": API_VERSION } }),
        graphql: (operation, variables) => this.#graphql(operation, { ...variables, request, headers }),
        batchSize: (query, usual) => this.#sizes.reduce(query, usual),
      });
    } catch (error) {
      if (token && error instanceof RequestError && error.status === 401) this.#tokens?.rejected(token);
      throw controller.signal.aborted ? new BrokenReply(`no reply in ${formatDuration(TIMEOUT_MS)}`) : error;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", stop);
    }
  }

  async #graphql<Result>({ name, text }: Operation<Result, never>, parameters: RestParameters): Promise<Result> {
    try {
      const query = this.#sizes.withSmallerPages(name, text);
      const data = await this.#octokit.graphql<Result | undefined>(query, parameters);
      if (!data) throw new BrokenReply("the reply held no data");
      return data;
    } catch (error) {
      if (mayBeTooHeavy(error)) this.#sizes.halve(name);
      throw error;
    }
  }
}

/** Accepts a partial reply to a query, as long as each of its errors is `expected`. */
export async function allowingErrors<Result>(
  reply: Promise<Result>,
  expected: (error: GraphqlError) => boolean,
): Promise<{ data: Result; errors: GraphqlError[] }> {
  try {
    return { data: await reply, errors: [] };
  } catch (error) {
    if (!(error instanceof GraphqlResponseError) || !error.errors?.every(expected)) throw error;
    return { data: error.data as Result, errors: error.errors };
  }
}

/** Octokit treats a truncated JSON body as an empty one. Parsing it here makes it fail like any network error. */
async function fetchWhole(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.ok && response.headers.get("content-type")?.includes("json")) {
    const text = await response.clone().text();
    // Some writes are answered with no body.
    if (text || response.status === 200) JSON.parse(text);
  }
  return response;
}
