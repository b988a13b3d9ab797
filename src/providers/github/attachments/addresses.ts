/** The addresses at which GitHub keeps what people attach to issues. `site` is the origin of its web pages. */
import { asShown } from "../../shared/hidden-text.ts";

const ID = "[\\da-f-]{36}";
/** On the site itself: today's form, the form that names a repository, and Enterprise Server's. */
const SITE_PATH = new RegExp(
  `^/(?:user-attachments/assets|[\\w.-]+/[\\w.-]+/assets/\\d+|storage/user/\\d+/files)/${ID}$`,
  "i",
);
const GITHUB_COM = "https://github.com";
/** Where github.com kept uploads before it served them from the site. */
const OLD_ORIGIN = "https://user-images.githubusercontent.com";
const STORAGE_HOST =
  /^(?:(?:private-)?user-images|objects)\.githubusercontent\.com$|^github-production-user-asset-6210df\.s3\.amazonaws\.com$/;
const ADDRESS = /https?:\/\/[^\s"'<>()[\]`]*[\w/]/g;

function isAttachment({ origin, pathname, username, password, search }: URL, site: string): boolean {
  if (username || password || search) return false;
  return origin === site ? SITE_PATH.test(pathname) : site === GITHUB_COM && origin === OLD_ORIGIN;
}

/** The attachments that the text shows or links to, once each and in order. */
export function attachmentsIn(text: string, site: string): string[] {
  const addresses = new Set(asShown(text).match(ADDRESS));
  return [...addresses].filter((address) => URL.canParse(address) && isAttachment(new URL(address), site));
}

/** Whether a download may be redirected there: to the site, one of its subdomains, or github.com's storage. */
export function isStorage({ origin, protocol, host }: URL, site: string): boolean {
  if (origin === site) return true;
  if (protocol !== "https:") return false;
  return host.endsWith(`.${new URL(site).host}`) || (site === GITHUB_COM && STORAGE_HOST.test(host));
}
