/** The README's picture uses this too, so it must not import vitest. */
import { chromium } from "playwright-core";
import { findProgram } from "../../src/process/find-program.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launchBrowser() {
  const { CHROMIUM, PATH } = process.env;
  const executablePath = CHROMIUM || NAMES.map((name) => findProgram(name, PATH)).find(Boolean);
  if (!executablePath) throw new Error("There is no Chromium on the PATH. Install it, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
