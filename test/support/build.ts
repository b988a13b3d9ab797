import { execa } from "execa";

/** Whole flows run the built command. Types are checked by `npm run typecheck`. */
export default async function build() {
  await execa(process.execPath, ["build.js"], { stdio: "inherit" });
}
