/** Decides who Ralph is on GitHub: an App, or the owner of a token. */
import { APP_ID } from "../../../config/app-variables.ts";
import type { Project } from "../../../config/project.ts";
import { UserError } from "../../../errors.ts";
import { fixedToken, type TokenSource } from "../../../git/token-source.ts";
import { findToken, type ServerAddress } from "../address.ts";
import type { ClientOptions } from "../client/retry.ts";
import { readAppKey } from "./app-key.ts";
import { findInstallation, type Installation } from "./installation.ts";

export interface Credentials {
  tokens: TokenSource;
  /** Where the tokens come from: a variable's name, `gh auth token`, or `the GitHub App 12`. */
  tokenOrigin: string;
  /** Set where Ralph acts as an App from its private key. */
  installation?: Installation;
}

/** An App comes first, since a token's variable is often set for other tools. */
export async function signIn(
  project: Project,
  address: ServerAddress,
  repository: string,
  options: ClientOptions,
): Promise<Credentials> {
  const { env, secrets } = project;
  const app = await readAppKey(project);
  if (!app) {
    const { token, from } = await findToken(address, env);
    secrets.add(token);
    return { tokens: fixedToken(token), tokenOrigin: from };
  }
  // Any host that is sent the App's signed request could pass it on to GitHub, and get a token.
  if (!address.chosen) {
    throw new UserError(
      `Only a git remote names ${address.host}, so Ralph does not sign in there as a GitHub App.`,
      `If that host is your GitHub, set GH_HOST=${address.host}. Otherwise unset ${APP_ID} and its key.`,
    );
  }
  const installation = await findInstallation({ apiUrl: address.apiUrl, app, repository, secrets }, options);
  return { tokens: installation.tokens, tokenOrigin: `the GitHub App ${app.appId}`, installation };
}
