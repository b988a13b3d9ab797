import { spawn } from "node:child_process";
import { buffer } from "node:stream/consumers";
import { gitEnv } from "./model/bare.ts";
import type { Site } from "./model/site.ts";
import type { Reply, Request } from "./request.ts";

export const gitPath = /^\/([^/]+\/[^/]+?)(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack)$/;

/** Serves fetches and pushes through `git http-backend`. Both need a token, as for a private repository. */
export async function serveGit(site: Site, request: Request): Promise<Reply> {
  const [, name, service] = gitPath.exec(request.path)!;
  const { login, headers, query } = request;
  const repo = site.repository(name!);
  if (!login) return { status: 401, headers: { "www-authenticate": 'Basic realm="GitHub"' }, body: "" };
  if (!repo) return { status: 404, body: "Repository not found." };
  if ((query.get("service") ?? service) === "git-receive-pack" && !repo.canWrite(login)) {
    return { status: 403, body: `Permission to ${repo.name}.git denied to ${login}.` };
  }

  const backend = spawn("git", ["http-backend"], {
    stdio: ["pipe", "pipe", "ignore"],
    env: {
      ...gitEnv,
      GIT_PROJECT_ROOT: repo.git.path,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: headers["git-protocol"] as string | undefined,
      PATH_INFO: `/${service}`,
      QUERY_STRING: query.toString(),
      REQUEST_METHOD: request.method,
      REMOTE_USER: login,
      CONTENT_TYPE: headers["content-type"],
      HTTP_CONTENT_ENCODING: headers["content-encoding"],
    },
  });
  // The backend may answer without reading all of a request.
  backend.stdin.on("error", () => {}).end(request.raw);
  const output = await buffer(backend.stdout);
  if (request.write) repo.pushed();

  const end = output.indexOf("\r\n\r\n");
  const lines = output.subarray(0, end).toString().split("\r\n");
  const { status = "200", ...rest } = Object.fromEntries(lines.map((line) => line.toLowerCase().split(": ")));
  return { status: parseInt(status), headers: rest, body: output.subarray(end + 4) };
}
