import Handlebars from "handlebars";
import { messageOf, UserError } from "../errors.ts";

const BLOCKS = ["if", "unless", "each"];
const PUBLISHING_COMMAND = /\b(gh\s+pr|git\s+push)\b/;
const NEGATION = /\b(never|not|no|don['’]t|avoid|without)\b/i;

/** Handlebars parses the text when it is first rendered, so a mode that a run does not use costs nothing. */
export const compileTemplate = (text: string): ((values: object) => string) =>
  Handlebars.compile(text, { noEscape: true });

class NameFinder extends Handlebars.Visitor {
  readonly names = new Map<string, number>();

  override PathExpression({ parts, data, loc }: hbs.AST.PathExpression): void {
    const [name] = parts;
    if (name !== undefined && !data && !BLOCKS.includes(name) && !this.names.has(name))
      this.names.set(name, loc.start.line);
  }

  override BlockStatement(block: hbs.AST.BlockStatement): void {
    // Handlebars reports a wrong number of arguments only when the block is rendered, which may be hours into a run.
    if (BLOCKS.includes(block.path.original) && block.params.length !== 1)
      throw new Error(`Line ${block.loc.start.line} needs exactly one name after #${block.path.original}.`);
    super.BlockStatement(block);
  }

  override PartialStatement({ loc }: hbs.AST.PartialStatement): void {
    throw new Error(`Line ${loc.start.line} uses a partial, and modes have none.`);
  }
}

/** Each variable that the template uses, with the line of its first use. Throws if the template is not valid. */
export function variablesIn(file: string, text: string): Map<string, number> {
  try {
    const finder = new NameFinder();
    finder.accept(Handlebars.parseWithoutProcessing(text));
    return finder.names;
  } catch (error) {
    throw new UserError(
      `${file} is not a valid template. ${messageOf(error)}`,
      "Correct it. To keep {{ as text, write \\{{.",
    );
  }
}

/** Refuses a mode that tells the agent to push or to open pull requests, as the shell-script Ralph's modes did. */
export function refuseShellMode(file: string, text: string): void {
  const lines = text.split("\n");
  const index = lines.findIndex((line, at) => {
    const command = PUBLISHING_COMMAND.exec(line);
    // A sentence such as "Never run git push" is fine, and may have begun on the line before.
    const sentenceStart = `${lines[at - 1] ?? ""} ${line.slice(0, command?.index)}`.split(/[.!?]\s/).at(-1) ?? "";
    return command !== null && !NEGATION.test(sentenceStart);
  });
  if (index === -1) return;
  throw new UserError(
    `${file}:${index + 1} tells the agent to run "${PUBLISHING_COMMAND.exec(lines[index] ?? "")?.[0]}", as the shell-script Ralph's modes did.`,
    "Ralph now commits, pushes and opens pull requests itself. Move the file away, run `ralph init --modes`, and carry your own instructions over to the new copy.",
  );
}
