import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { UserError } from "../errors.ts";
import { namesIn, readOwnDocument } from "../files.ts";
import { nearest } from "../text/nearest.ts";
import { compileTemplate, refuseShellMode, variablesIn } from "./template.ts";
import { VARIABLES } from "./variables.ts";
import { packageFile } from "../package-file.ts";

export const BUNDLED_MODES = packageFile("modes");
/** Where a project keeps its overrides, from its root. */
export const PROJECT_MODES = "ralph/modes";

const KILOBYTES = 100;
/** Files among the overrides that are ignored: a README, and two modes that only the shell-script Ralph had. */
const NOT_MODES = ["readme", "wait", "escalate"];

export interface Modes {
  /** The modes that the project overrides. */
  overridden: string[];
  /** A variable that has no value renders as empty text. */
  render(mode: string, values: object): string;
}

const modeOf = (file: string): string => basename(file.toLowerCase(), ".md");

/** The Markdown files of a folder that need not exist. */
export const markdownFiles = async (folder: string): Promise<string[]> =>
  (await namesIn(folder)).filter((name) => /^[^.].*\.md$/i.test(name));

/** Loads the bundled modes and the project's overrides. Every override is checked now, before any agent is called. */
export async function openModes(root: string): Promise<Modes> {
  const texts = new Map<string, string>();
  for (const file of await markdownFiles(BUNDLED_MODES)) {
    texts.set(modeOf(file), await readFile(join(BUNDLED_MODES, file), "utf8"));
  }
  const overrides = (await markdownFiles(join(root, PROJECT_MODES))).filter(
    (file) => !NOT_MODES.includes(modeOf(file)),
  );
  for (const file of overrides) texts.set(modeOf(file), await readOverride(root, `${PROJECT_MODES}/${file}`, texts));
  const templates = new Map([...texts].map(([mode, text]) => [mode, compileTemplate(text)]));
  return {
    overridden: overrides.map(modeOf),
    render(mode, values) {
      const template = templates.get(mode);
      if (!template) throw new Error(`Ralph's installation has no mode "${mode}".`);
      return template(values);
    },
  };
}

async function readOverride(root: string, file: string, bundled: ReadonlyMap<string, string>): Promise<string> {
  const original = bundled.get(modeOf(file));
  if (!original) {
    const closest = nearest(modeOf(file), [...bundled.keys()]);
    throw new UserError(`${file} overrides no mode.`, `Did you mean ${closest}.md? Rename it, or move it elsewhere.`);
  }
  const text = await readOwnDocument(root, file, KILOBYTES);
  if (!text?.trim())
    throw new UserError(`${file} is empty.`, "Write the prompt in it, or delete it to use Ralph's own.");
  refuseShellMode(file, text);
  const known = [...new Set([...VARIABLES, ...variablesIn(file, original).keys()])];
  for (const [name, line] of variablesIn(file, text)) {
    if (known.includes(name)) continue;
    throw new UserError(
      `${file}:${line} uses the unknown name "${name}".`,
      `Did you mean ${nearest(name, known)}? To keep {{ as text, write \\{{.`,
    );
  }
  return text;
}
