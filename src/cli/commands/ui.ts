import { Command, Option } from "clipanion";
import { CheckoutCommand } from "../command.ts";
import { wholeNumber } from "../flags.ts";

export class UiCommand extends CheckoutCommand {
  static override paths = [["ui"]];
  static override usage = Command.Usage({
    description: "Show runs on a read-only web page",
    details: "The page is served on loopback at a secret address, and follows a run that is going.",
    examples: [
      ["Serve the page", "$0 ui"],
      ["Save the latest run as one file to share", "$0 ui --out night.html"],
    ],
  });

  out = Option.String("--out", { description: "Write the page to this file instead of serving it" });
  port = Option.String("--port", { description: "Listen on this port (default: any free one)" });
  run = Option.String("--run", { description: "Show the run with this id (default: the latest)" });

  async execute(): Promise<void> {
    const port = wholeNumber("--port", this.port, 1, 65_535);
    const [{ showPage }, { project, io, signal }] = await this.open(import("../../ui/page/show.ts"));
    await showPage(project.stateDir, io, { out: this.out, port, run: this.run, signal });
  }
}
