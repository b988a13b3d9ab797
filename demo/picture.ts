/** Runs the demo, and saves the top of its page as the README's picture. */
import { fileURLToPath, pathToFileURL } from "node:url";
import { execa } from "execa";
import { launchBrowser } from "../test/ui/browser.ts";

const path = fileURLToPath(new URL("../docs/ralph-ui.png", import.meta.url));
const width = 1120;

const { stdout } = await execa("npm", ["run", "demo"], { lines: true, stderr: "inherit" });
const saved = stdout.findLast((line) => line.endsWith(".html"));
if (!saved) throw new Error("The demo saved no page.");

const browser = await launchBrowser();
try {
  const page = await browser.newPage({ viewport: { width, height: 1200 }, deviceScaleFactor: 1.5 });
  await page.goto(pathToFileURL(saved).href);
  const tasks = await page.locator("#tasks").boundingBox();
  if (!tasks) throw new Error("The demo's page lists no tasks.");
  await page.screenshot({ path, clip: { x: 0, y: 0, width, height: tasks.y } });
} finally {
  await browser.close();
}
console.log(path);
