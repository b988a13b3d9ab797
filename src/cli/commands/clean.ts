import { Command, Option } from "clipanion";
import { CheckoutCommand } from "../command.ts";
import { wholeNumber } from "../flags.ts";

const KEEP_DAYS = 14;

export class CleanCommand extends CheckoutCommand {
  static override paths = [["clean"]];
  static override usage = Command.Usage({
    description: "Tidy up old logs, leftover worktrees, merged branches, dead claims and finished PRDs",
    details: "It lists what it would do, and asks. Unmerged work, and whatever a live run uses, always stays.",
    examples: [
      ["See the list, and decide", "$0 clean"],
      ["Tidy up, with the logs of every past run", "$0 clean --yes --keep-days 0"],
    ],
  });

  yes = Option.Boolean("-y,--yes", false, { description: "Do it without asking" });
  dryRun = Option.Boolean("--dry-run", false, { description: "Only show the list" });
  keepDays = Option.String("--keep-days", { description: `Keep logs for this many days (default: ${KEEP_DAYS})` });

  async execute(): Promise<number> {
    const keepDays = wholeNumber("--keep-days", this.keepDays, 0) ?? KEEP_DAYS;
    const [{ clean }, context] = await this.open(import("../../commands/clean/clean.ts"));
    return (await clean(context, { keepDays, yes: this.yes, dryRun: this.dryRun })) ? 0 : 1;
  }
}
