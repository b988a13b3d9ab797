import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { UserError } from "../errors.ts";
import { namesIn, readOwnDocument } from "../files.ts";
import { nearest } from "../text/nearest.ts";
import { parseTemplate, refuseShellMode, type Template } from "./template.ts";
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
  const templates = new Map<string, Template>();
  for (const file of await markdownFiles(BUNDLED_MODES)) {
    templates.set(modeOf(file), parseTemplate(file, await readFile(join(BUNDLED_MODES, file), "utf8")));
  }
  const overrides = (await markdownFiles(join(root, PROJECT_MODES))).filter(
    (file) => !NOT_MODES.includes(modeOf(file)),
  );
  for (const file of overrides)
    templates.set(modeOf(file), await readOverride(root, `${PROJECT_MODES}/${file}`, templates));
  return {
    overridden: overrides.map(modeOf),
    render(mode, values) {
      const template = templates.get(mode);
      if (!template) throw new Error(`Ralph's installation has no mode "${mode}".`);
      return template.render(values);
    },
  };
}

async function readOverride(root: string, file: string, bundled: ReadonlyMap<string, Template>): Promise<Template> {
  const original = bundled.get(modeOf(file));
  if (!original) {
    const closest = nearest(modeOf(file), [...bundled.keys()]);
    throw new UserError(`${file} overrides no mode.`, `Did you mean ${closest}.md? Rename it, or move it elsewhere.`);
  }
  const text = await readOwnDocument(root, file, KILOBYTES);
  if (!text?.trim())
    throw new UserError(`${file} is empty.`, "Write the prompt in it, or delete it to use Ralph's own.");
  refuseShellMode(file, text);
  const template = parseTemplate(file, text);
  const known = [...new Set([...VARIABLES, ...original.names.keys()])];
  for (const [name, line] of template.names) {
    if (known.includes(name)) continue;
    const closest = nearest(
      name,
      known.map((other) => other.toLowerCase()),
    )?.toUpperCase();
    throw new UserError(
      `${file}:${line} uses the unknown name "${name}".`,
      `Did you mean ${closest}? To keep {{ as text, write \\{{.`,
    );
  }
  return template;
}
