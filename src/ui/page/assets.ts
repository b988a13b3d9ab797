/** The style, scripts and icon. They are put inside the page, so that it works offline and as one file. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { packageFile } from "../../package-file.ts";

/** A browser hashes the text after it has made all line ends alike. */
const read = (path: string): string => readFileSync(path, "utf8").replaceAll("\r\n", "\n");
const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

export const STYLE = read(packageFile("assets/page.css"));
export const MORPHDOM = read(createRequire(import.meta.url).resolve("morphdom/dist/morphdom-umd.min.js"));
export const SCRIPT = read(packageFile("dist/ui/browser/main.js"));
export const ICON = `data:image/svg+xml,${encodeURIComponent(read(packageFile("assets/icon.svg")))}`;

/** Admits the assets above and nothing else. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  `style-src ${hashOf(STYLE)}`,
  `script-src ${hashOf(MORPHDOM)} ${hashOf(SCRIPT)}`,
  "img-src data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");
