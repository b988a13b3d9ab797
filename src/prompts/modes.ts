import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { UserError } from "../errors.ts";
import { nearest } from "../text/nearest.ts";
import { parseTemplate, refuseShellMode, type Template } from "./template.ts";
import { VARIABLES } from "./variables.ts";

export const BUNDLED_MODES = fileURLToPath(new URL("../../modes", import.meta.url));
/** Where a project keeps its overrides, from its root. */
export const PROJECT_MODES = "ralph/modes";

const SIZE_LIMIT = 100_000;
/** A note to people, and the modes of the shell-script Ralph that need no prompt here. */
const NOT_MODES = ["readme", "wait", "escalate"];

export interface Modes {
  /** The modes that the project overrides. */
  overridden: string[];
  /** A name that has no value is empty. */
  render(mode: string, values: object): string;
}

const modeOf = (file: string): string => basename(file.toLowerCase(), ".md");

/** The Markdown files of a folder that need not exist. */
export async function markdownFiles(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT" || error.code === "ENOTDIR") return [];
    throw error;
  });
  return names.filter((name) => /^[^.].*\.md$/i.test(name));
}

export const readText = async (path: string): Promise<string> =>
  new TextDecoder().decode(await readFile(path)).replaceAll("\r\n", "\n");

/** The bundled modes under the project's overrides. Every override is checked now, before any agent is called. */
export async function openModes(root: string): Promise<Modes> {
  const templates = new Map<string, Template>();
  for (const file of await markdownFiles(BUNDLED_MODES)) {
    templates.set(modeOf(file), parseTemplate(file, await readText(join(BUNDLED_MODES, file))));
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
  if ((await stat(join(root, file))).size > SIZE_LIMIT) {
    throw new UserError(
      `${file} is larger than ${SIZE_LIMIT / 1000} kB.`,
      "Shorten it: it goes into every prompt of its mode.",
    );
  }
  const text = await readText(join(root, file));
  if (!text.trim())
    throw new UserError(`${file} is empty.`, "Write the prompt in it, or delete it to use Ralph's own.");
  if (text.includes("\0")) throw new UserError(`${file} is not UTF-8 text.`, "Save it as UTF-8.");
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
