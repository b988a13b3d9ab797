/** The acceptance tests of a Markdown PRD. */
import type { Edit } from "jsonc-parser";
import { Fields } from "./field.ts";

export interface AcceptanceTest {
  name: string;
  /** Empty for a test that a person carries out. */
  command: string;
  skipped: boolean;
  markVerified(): Edit;
}

const SKIPPED: Record<string, boolean> = { unverified: false, not_verified: false, verified: false, skipped: true };

export const acceptanceTests = (prd: Fields): AcceptanceTest[] =>
  prd.list("acceptance_tests").map((field, index) => {
    const test = new Fields(field, "This acceptance test");
    return {
      name: [test.text("id") || `${index + 1}.`, test.text("name", "title")].join(" ").trim(),
      command: test.text("command"),
      skipped: test.word("uat_status", SKIPPED) ?? false,
      markVerified: () => test.setWord("uat_status", "verified"),
    };
  });
