import type { Clock } from "../clock.ts";
import { Outage, UserError } from "../errors.ts";
import type { Emit } from "../events.ts";
import { backoffMs, OUTAGE_MS, retry } from "../retry.ts";
import { oneLine } from "../text/bound.ts";
import { refusesCredentials, RemoteError } from "./remote-errors.ts";
import type { Git, GitOptions, GitResult, GitSetting } from "./git.ts";
import type { TokenSource } from "./token-source.ts";
import { lazy } from "../cache.ts";

export interface RemoteOptions {
  /** An address, or the name of one of the user's remotes. */
  url: string;
  /** Offered to an http(s) remote in place of the user's own credentials. */
  tokens?: TokenSource;
  clock: Clock;
  signal: AbortSignal;
  emit: Emit;
}

/** Git is stopped after this long without output. Transfers report their progress, so a slow one is not stopped. */
const SILENCE_MS = 2 * 60_000;
/** How long a command may go on once the run is stopping. */
const GRACE_MS = 5000;
/** How often a command is tried if it fails in a way that Ralph does not recognise. */
const UNKNOWN_TRIES = 3;
/** How often a command is tried if its credentials are refused, which now and then happens to valid ones. */
const CREDENTIAL_TRIES = 4;

const CREDENTIAL_HELPER = `!f() { printf 'username=x-access-token\\npassword=%s\\n' "$RALPH_GIT_TOKEN"; }; f`;

/** Runs git against one remote: with credentials, time limits and retries. */
export class Remote {
  readonly url: string;
  readonly #helperSettings = lazy(() => this.#readHelperSettings());

  constructor(
    private readonly git: Git,
    private readonly options: RemoteOptions,
  ) {
    this.url = options.url;
  }

  async attempt(args: readonly string[]): Promise<GitResult> {
    const { signal, tokens } = this.options;
    const config = tokens && (await this.#helperSettings());
    const token = config && (await tokens.current());
    const login: GitOptions = token ? { config, env: { RALPH_GIT_TOKEN: token } } : {};
    const overdue = new AbortController();
    const startGrace = (): void => void setTimeout(() => overdue.abort(), GRACE_MS).unref();
    if (signal.aborted) startGrace();
    signal.addEventListener("abort", startGrace);
    try {
      // Only version 2 of the protocol lets a client ask for any commit by its id.
      const command = ["-c", "protocol.version=2", ...args];
      const result = await this.git.attempt(command, { ...login, silenceMs: SILENCE_MS, signal: overdue.signal });
      if (token && result.exitCode !== 0 && refusesCredentials(result.stderr)) tokens.rejected(token);
      return result;
    } finally {
      signal.removeEventListener("abort", startGrace);
    }
  }

  /** Standard output. Throws a `RemoteError` if git fails. */
  async run(args: readonly string[]): Promise<string> {
    const { exitCode, stdout, stderr } = await this.attempt(args);
    if (exitCode !== 0) throw new RemoteError(stderr);
    return stdout;
  }

  /** Repeats `exchange` while it throws a `RemoteError` that may be temporary. */
  retry<T>(exchange: () => Promise<T>): Promise<T> {
    const { clock, signal, emit } = this.options;
    let downSince: number | undefined;
    let unknown = 0;
    let refusals = 0;
    return retry(exchange, { clock, signal }, (error, failures) => {
      if (!(error instanceof RemoteError)) throw error;
      signal.throwIfAborted();
      if (error.kind === "credentials" && ++refusals === CREDENTIAL_TRIES) {
        throw new UserError(
          `The remote did not accept git's credentials:\n${error.message}`,
          "Check that the token or SSH key is valid and may push to the repository. `ralph doctor` tests it.",
        );
      }
      if (error.kind === "unknown" && ++unknown === UNKNOWN_TRIES) {
        throw new UserError(`Git failed on the remote:\n${error.message}`, "Check that `git fetch` works here.");
      }
      downSince ??= clock.now();
      if (clock.now() - downSince >= OUTAGE_MS) {
        throw new Outage(
          `Git could not reach the remote for ten minutes:\n${error.message}`,
          "Check the network, then run the same command again.",
        );
      }
      const text = `Git will try the remote again: ${oneLine(error.message, 200)}`;
      emit({ type: "notice", level: failures === 2 ? "warn" : "debug", text });
      return backoffMs(500, failures);
    });
  }

  /**
   * The settings that offer the token through a credential helper for one host, or undefined if the remote is not
   * reached over HTTP. A header would follow a redirect to any other host.
   */
  async #readHelperSettings(): Promise<GitSetting[] | undefined> {
    const [address, headers] = await Promise.all([
      this.git.run(["ls-remote", "--get-url", this.url]),
      this.git.settings("^http\\.(.*\\.)?extraheader$"),
    ]);
    if (!/^https?:\/\//i.test(address)) return undefined;
    const { origin, pathname } = new URL(address);
    // An empty value clears a list of settings. The user's helpers are cleared because they would store the token, and
    // the header that actions/checkout leaves is cleared because git would use it instead of the token.
    const config: GitSetting[] = [
      [`credential.${origin}.helper`, ""],
      [`credential.${origin}.helper`, CREDENTIAL_HELPER],
    ];
    if (headers.some(([, header]) => /^authorization:/i.test(header))) {
      config.push([`http.${origin}${pathname}.extraheader`, ""]);
    }
    return config;
  }
}
