import type { Io } from "../../io.ts";
import { Secrets } from "../../text/secrets.ts";
import { count } from "../../text/units.ts";
import { block, type TextStyle, inline, type Paint, paintFor } from "../../ui/terminal/style.ts";
import type { NamedDiagnosis } from "./check.ts";
import { startChecks } from "./check-list.ts";

export interface DoctorOptions {
  json: boolean;
  /** Do not run `setup` and the gate. */
  quick: boolean;
}

const NAME_WIDTH = 15;
const MARGIN = " ".repeat(NAME_WIDTH + 3);

const MARKS: Record<NamedDiagnosis["status"], [TextStyle, string]> = {
  ok: ["green", "✓"],
  warning: ["yellow", "!"],
  failed: ["red", "✗"],
  skipped: ["dim", "-"],
};

function render(check: NamedDiagnosis, paint: Paint): string {
  const detail = block(check.status === "skipped" ? `not checked: ${check.detail}` : check.detail, MARGIN);
  const fix =
    "fix" in check ? block(`→ ${check.fix.replaceAll("\n", "\n  ")}`, MARGIN).map((line) => paint("cyan", line)) : [];
  const heading = `${paint(...MARKS[check.status])} ${inline(check.name).padEnd(NAME_WIDTH)}`;
  return `${heading} ${[...detail, ...fix].join("\n").trimStart()}\n`;
}

function summary(checks: NamedDiagnosis[]): string {
  const amount = (status: NamedDiagnosis["status"]): number => checks.filter((check) => check.status === status).length;
  if (amount("failed") > 0)
    return `${count(amount("failed"), "check")} failed. Follow the arrows, and run ralph doctor again.`;
  return `Ralph is ready${amount("warning") > 0 ? `, with ${count(amount("warning"), "warning")}` : ""}.`;
}

/** Runs every check, prints the results in a fixed order, and returns the exit code. */
export async function doctor({ json, quick }: DoctorOptions, io: Io, interruption: () => AbortSignal): Promise<number> {
  const { cwd, env, stdout, stderr } = io;
  const { groups, project, gate } = await startChecks(cwd, env);
  const secrets = project?.secrets ?? new Secrets(env);
  const paint = paintFor(stdout, env);
  const checks: NamedDiagnosis[] = [];
  const report = (check: NamedDiagnosis): void => {
    checks.push(check);
    if (!json) stdout.write(secrets.redact(render(check, paint)));
  };
  for (const group of groups) [await group].flat().forEach(report);

  if (gate) {
    // The gate's worktree must be removed if the user interrupts it.
    const signal = interruption();
    const hasTarget = checks.some(({ name, status }) => name === "target" && status === "ok");
    const onProgress = (text: string): void => {
      if (!json) stderr.write(`${MARGIN}${paintFor(stderr, env)("dim", inline(secrets.redact(text)))}\n`);
    };
    const isTargetOnGitHub = hasTarget && project?.config.repo !== undefined;
    const result = await gate(quick ? undefined : { isTargetOnGitHub, signal, onProgress });
    signal.throwIfAborted();
    report(result);
  }
  const ready = checks.every(({ status }) => status !== "failed");
  stdout.write(
    json ? `${JSON.stringify({ version: 1, ready, checks }, secrets.replacer, 2)}\n` : `\n${summary(checks)}\n`,
  );
  return ready ? 0 : 1;
}
