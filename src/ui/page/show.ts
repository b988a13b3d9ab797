import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { Io } from "../../io.ts";
import { messageOf, UserError } from "../../errors.ts";
import { chooseRun } from "../../journal/run-reader.ts";
import { serve } from "./server.ts";
import { PageRenderer } from "./renderer.tsx";

export interface PageOptions {
  out?: string;
  port?: number;
  run?: string;
  signal: AbortSignal;
}

/** `ralph ui`: writes the page to a file, or serves it until the signal is aborted. */
export async function showPage(stateDir: string, io: Io, { out, port = 0, run, signal }: PageOptions): Promise<void> {
  const chosen = await chooseRun(stateDir, run);
  const renderer = new PageRenderer(stateDir);

  if (out !== undefined) {
    if (chosen === undefined) throw new UserError("There is no run to save yet.", "Start one with `ralph run`.");
    const path = resolve(io.cwd, out);
    await writeFile(path, await renderer.file(chosen), { mode: 0o600 }).catch((error: unknown) => {
      throw new UserError(`The page was not written: ${messageOf(error)}`, "Give --out a file in a folder of yours.");
    });
    io.stdout.write(`${path}\n`);
    io.stderr.write("It holds prompts, transcripts, diffs and test output. Share it as you would the code.\n");
    return;
  }

  const server = await serve(renderer, port);
  io.stdout.write(`${server.url}${run === undefined ? "" : `?run=${run}`}\n`);
  io.stderr.write("Only those who know this address can read the page. Press Ctrl-C to stop.\n");
  if (!signal.aborted) await once(signal, "abort");
  server.close();
}
