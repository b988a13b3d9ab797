/** Reads the shell commands that GitHub Actions runs for a pull request. */
import { parse } from "yaml";
import * as z from "zod";
import { parseWorkflow } from "../../../providers/github/ci/workflow-file.ts";

export interface CiCommand {
  line: string;
  /** Where it runs, if not at the top of the checkout. */
  folder?: string;
  /** Why it can only run in CI, as a clause. */
  obstacle?: string;
}

const text = z.coerce.string().optional();
const Defaults = z
  .object({ run: z.object({ "working-directory": text }) })
  .optional()
  .catch(undefined);
const table = z.record(z.string(), z.unknown()).catch({});
const conditions = { if: text, "continue-on-error": z.unknown().optional() };
const Step = z.object({ run: text, "working-directory": text, env: table, ...conditions });
const Job = z.object({
  uses: text,
  "runs-on": z.unknown().optional(),
  services: z.unknown().optional(),
  strategy: z.object({ matrix: table }).optional().catch(undefined),
  defaults: Defaults,
  steps: z.array(Step).catch([]),
  ...conditions,
});
type Job = z.infer<typeof Job>;
const Document = z.object({ defaults: Defaults, jobs: z.record(z.string(), Job) });

/** Conditions are not evaluated. These are the usual ways to keep a job or a step from a pull request on Linux. */
const NOT_FOR_PULL_REQUESTS =
  /event_name\s*(==\s*'(?!pull_request)|!=\s*'pull_request')|github\.ref\s*==|refs\/tags|failure\(\)|(==|,)\s*'(windows|macos)|^false$/i;
const SHELL_LOGIC = /^\s*(if|for|while|case|until)\s|<<|\(\)\s*\{/m;

/** In the gate's `sh`, a pipe, a `;` or a background job would hide the command's failure. */
const HIDES_FAILURE = /[|;]|&$/;
const MAY_FAIL = /\|\|\s*(true|:|exit 0|echo)/;

/** `tee` only copies the output for CI's artifacts, and its pipe would hide a failure. */
const withoutCommentOrTee = (line: string): string => line.replace(/(^|\s)#.*|(2>&1\s*)?\|\s*tee\b.*/, "").trim();

/** Whether a job or a step runs for a pull request, and fails it when it fails. */
const mustPass = (item: Pick<Job, "if" | "continue-on-error">): boolean =>
  item["continue-on-error"] !== true &&
  (item.if ?? "").split("||").some((alternative) => !NOT_FOR_PULL_REQUESTS.test(alternative));

function runsOnPullRequests(path: string, source: string): boolean {
  const { pull_request, push } = parseWorkflow(path, source)?.on ?? {};
  if (pull_request) return pull_request.types?.some((type) => /opened|synchronize/.test(type)) ?? true;
  return push !== undefined && (push.branches?.("ralph/issue-1") ?? !push.tags);
}

function readDocument(source = ""): z.infer<typeof Document> {
  try {
    return Document.parse(parse(source, { logLevel: "error" }));
  } catch {
    // GitHub runs no job of an invalid file either.
    return { jobs: {} };
  }
}

/** A line such as `npm run ${{ matrix.script }}` stands for one line for each value. */
function expandMatrix(line: string, { strategy }: Job): string[] {
  const [expression, key = ""] = /(?<=(?:run|pnpm|yarn|make) )\$\{\{\s*matrix\.([\w-]+)\s*\}\}/.exec(line) ?? [];
  const values = z.array(z.string()).safeParse(strategy?.matrix[key]).data;
  return expression && values ? values.map((value) => line.replace(expression, () => value)) : [line];
}

function stepCommands(step: z.infer<typeof Step>, job: Job, defaultFolder: string | undefined): CiCommand[] {
  const script = (step.run ?? "").replace(/\s*\\\r?\n\s*/g, " ");
  const variables = Object.entries(step.env)
    .map(([name, value]) => `${name}=${String(value)} `)
    .filter((assignment) => /^\w+=[\w./:,=-]+ $/.test(assignment));
  let folder = step["working-directory"] ?? job.defaults?.run["working-directory"] ?? defaultFolder;
  const commands: CiCommand[] = [];
  for (const line of script.split(/\n|&&/).flatMap((part) => expandMatrix(withoutCommentOrTee(part), job))) {
    const entered = /^cd\s+(\S+)$/.exec(line)?.[1];
    if (entered) folder = folder ? `${folder}/${entered}` : entered;
    if (entered || !line || MAY_FAIL.test(line)) continue;
    const obstacle =
      (job.services !== undefined && "its job needs a service container") ||
      (`${line}${folder}`.includes("$") && "it depends on a variable of the workflow") ||
      ((SHELL_LOGIC.test(script) || HIDES_FAILURE.test(line)) && "it is part of a longer script");
    commands.push({ line: variables.join("") + line, folder, obstacle: obstacle || undefined });
  }
  return commands;
}

/** `workflows` holds the text of each workflow file, by its path. */
export function pullRequestCommands(workflows: ReadonlyMap<string, string>): CiCommand[] {
  const paths = new Set([...workflows].flatMap(([path, source]) => (runsOnPullRequests(path, source) ? path : [])));
  const commands: CiCommand[] = [];
  // The set grows by each reusable workflow that a job calls.
  for (const path of paths) {
    const { defaults, jobs } = readDocument(workflows.get(path));
    for (const job of Object.values(jobs).filter(mustPass)) {
      if (job.uses?.startsWith("./")) paths.add(job.uses.slice(2));
      if (typeof job["runs-on"] === "string" && /^(windows|macos)/i.test(job["runs-on"])) continue;
      const folder = defaults?.run["working-directory"];
      commands.push(...job.steps.filter(mustPass).flatMap((step) => stepCommands(step, job, folder)));
    }
  }
  return commands;
}
