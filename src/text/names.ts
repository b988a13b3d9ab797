/** Comparing names, and deriving names from text. */
import { createHash } from "node:crypto";

const SLUG_LIMIT = 40;

export const fingerprint = (...parts: string[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 10);

/** The text's first Latin letters and digits, which are safe in any ref and on any file system. */
export const slug = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "-")
    .slice(0, SLUG_LIMIT)
    .replace(/^-|-$/g, "");

/** Ids and labels are the same whatever their letter case, and however their accents are encoded. */
export const fold = (name: string): string => name.trim().normalize("NFC").toLowerCase();
