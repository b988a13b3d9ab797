/** Loaded into the measured command. As that ends, it prints how many processes it has started. */
import { subscribe } from "node:diagnostics_channel";

let started = 0;
subscribe("child_process", () => started++);
process.on("exit", () => console.error(`\nprocesses: ${started}`));
