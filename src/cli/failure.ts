import { constants } from "node:os";
import { inspect } from "node:util";
import { Interrupted, UserError } from "../errors.ts";
import type { Io } from "../io.ts";
import { explainShortage } from "../shortage.ts";
import { printable } from "../text/inert.ts";
import { Secrets } from "../text/secrets.ts";
import { CheckoutCommand } from "./command.ts";

interface FailedCommand {
  io: Io;
  command?: unknown;
  interrupted?: Interrupted;
}

/** The stacks of an error and its causes. Its other properties are left out, as they can hold tokens. */
function trace(error: unknown): string {
  if (!(error instanceof Error)) return inspect(error);
  return [error.stack, ...(error.cause === undefined ? [] : [`Caused by ${trace(error.cause)}`])].join("\n");
}

function describe(error: unknown, interrupted?: Interrupted): string {
  if (error instanceof UserError) return `error: ${error.message}\n${error.fix}`;
  const aborted = error instanceof Interrupted || (error instanceof Error && error.name === "AbortError");
  if (interrupted && aborted) return "Interrupted.";
  return `error: Ralph failed in a way that it does not expect. Please report this:\n${trace(error)}`;
}

/** Prints why a command ended, and returns the exit code. */
export function reportFailure(error: unknown, { io, command, interrupted }: FailedCommand): number {
  const stop = error instanceof Interrupted ? error : interrupted;
  const secrets = (command instanceof CheckoutCommand && command.secrets) || new Secrets(io.env);
  io.stderr.write(`${secrets.redact(printable(describe(explainShortage(error), stop)))}\n`);
  return stop ? 128 + constants.signals[stop.signal] : 1;
}
