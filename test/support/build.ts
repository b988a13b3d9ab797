import { execa } from "execa";

/** Whole flows run the built command. Types are checked by `npm run typecheck`. */
export default async function build() {
  for (const project of [".", "src/ui/browser"]) {
    await execa("tsc", ["--noCheck", "--project", project], { preferLocal: true, stdio: "inherit" });
  }
}
