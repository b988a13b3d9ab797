/** The README's picture uses this too, so it must not import vitest. */
import { chromium } from "playwright-core";
import { findProgram } from "../../src/process/find-program.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export const chromiumPath =
  process.env.CHROMIUM || NAMES.map((name) => findProgram(name, process.env.PATH)).find(Boolean);

export function launchBrowser() {
  if (!chromiumPath) throw new Error("There is no Chromium on the PATH. Install it, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath: chromiumPath, args: ["--disable-gpu", "--disable-quic"] });
}
