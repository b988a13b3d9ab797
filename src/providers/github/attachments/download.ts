/** Downloads a task's screenshots. One that cannot be downloaded is reported, and never stops the task. */
import type { TokenSource } from "../../../git/token-source.ts";
import type { Attachment } from "../../../model/task.ts";
import { withSignals } from "../../../signals.ts";
import { count } from "../../../text/units.ts";
import { isStorage } from "./addresses.ts";

const MOST_FILES = 10;
/** Models refuse larger images. */
const MOST_MEGABYTES = 5;
const MOST_REDIRECTS = 3;
const TIMEOUT_MS = 30_000;

/** The kinds of image that models read, by how their files start. The server's content type is not trusted. */
const SIGNATURES = { png: /^89504e470d0a1a0a/, jpg: /^ffd8ff/, gif: /^474946383[79]61/, webp: /^52494646.{8}57454250/ };

export interface DownloadAccess {
  /** The origin of GitHub's web pages. */
  site: string;
  tokens: TokenSource;
  signal: AbortSignal;
}

/** Why an attachment is not given to the agent, as the end of a sentence. */
class Unusable extends Error {}

/** The token goes only with the first request, and only to the site. GitHub redirects to a signed address. */
async function follow(address: string, { site, tokens, signal }: DownloadAccess): Promise<Response> {
  let url = new URL(address);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const signsIn = redirects === 0 && url.origin === site;
    const headers = signsIn ? { authorization: `token ${await tokens.current()}` } : undefined;
    const response = await fetch(url, { headers, redirect: "manual", signal });
    if (response.ok) return response;
    await response.body?.cancel();
    const location = response.headers.get("location");
    if (!location) throw new Unusable(`GitHub answered ${response.status}`);
    url = new URL(location, url);
    if (!isStorage(url, site)) throw new Unusable("it redirects away from GitHub");
  }
  throw new Unusable("it redirects too often");
}

async function downloadImage(url: string, access: DownloadAccess): Promise<{ content: Buffer; extension: string }> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (await follow(url, access)).body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MOST_MEGABYTES * 1_000_000) throw new Unusable(`it is larger than ${MOST_MEGABYTES} MB`);
  }
  const content = Buffer.concat(chunks);
  const start = content.toString("hex", 0, 12);
  const [extension] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start)) ?? [];
  if (!extension) throw new Unusable("it is no PNG, JPEG, GIF or WebP image");
  return { content, extension };
}

export async function downloadAttachments(
  urls: readonly string[],
  access: DownloadAccess,
): Promise<{ attachments: Attachment[]; withheld: string[] }> {
  const results = await withSignals([access.signal, AbortSignal.timeout(TIMEOUT_MS)], (signal) =>
    Promise.allSettled(urls.slice(0, MOST_FILES).map((url) => downloadImage(url, { ...access, signal }))),
  );
  access.signal.throwIfAborted();
  const attachments: Attachment[] = [];
  const withheld: string[] = [];
  for (const [index, result] of results.entries()) {
    const url = urls[index] ?? "";
    if (result.status === "fulfilled") {
      const { content, extension } = result.value;
      attachments.push({ url, fileName: `screenshot-${index + 1}.${extension}`, content });
    } else {
      const why = result.reason instanceof Unusable ? result.reason.message : "the download failed";
      withheld.push(`Left out, since ${why}: ${url}`);
    }
  }
  const surplus = urls.length - MOST_FILES;
  if (surplus > 0) withheld.push(`Left out: ${count(surplus, "attachment")} after the first ${MOST_FILES}.`);
  return { attachments, withheld };
}
