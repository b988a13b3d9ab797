import { App } from "../model/app.ts";
import { found, type Site } from "../model/site.ts";
import type { Request } from "../request.ts";
import { created, ok } from "./route.ts";

/** The routes that take an App's signature in place of a token. */
export const appRoute =
  /^(?:GET \/repos\/([^/]+\/[^/]+)\/installation|POST \/app\/installations\/(\d+)\/access_tokens)$/;

export function serveApp(site: Site, { name, headers }: Request) {
  const [, repository, installationId] = appRoute.exec(name)!;
  const app = App.thatSigned(site, headers.authorization);
  const { id, repo, permissions } = found(app.installation);
  found(repository === repo.name || Number(installationId) === id || undefined);
  if (installationId) return created(app.createToken());
  return ok({ id, app_id: app.id, app_slug: app.slug, permissions, html_url: `${site.url}/installations/${id}` });
}
