/** The toolchain versions that a project's top-level files ask for. */
import semver from "semver";
import * as z from "zod";
import { parseJson } from "../text/parse.ts";
import type { TopLevel } from "./toolchains.ts";

export type Language = "node" | "python" | "go" | "rust" | "java";

export interface RequiredVersion {
  language: Language;
  file: string;
  /** As the file has it. */
  written: string;
  /** The versions that will do, as a range of npm's. */
  range: string;
}

/** How many leading numbers of a pinned version must match: Node 22.1 is met by any 22, and Python 3.12.1 by any 3.12. */
const SIGNIFICANT_PARTS: Record<Language, number> = { node: 1, java: 1, python: 2, go: 2, rust: 2 };

const pinned = (language: Language) => (written: string) =>
  /^(?:[a-z]+-|v)?(\d+(?:\.\d+)*)/.exec(written)?.[1]?.split(".").slice(0, SIGNIFICANT_PARTS[language]).join(".");
const atLeast = (written: string): string => `>=${written}`;

/** Turns Python's version specifiers into a range of npm's. Exclusions are dropped, since they only name old releases. */
const fromPython = (written: string): string =>
  written
    .replace(/!=\s*[\d.*]+/g, "")
    .replace(/~=\s*(\d+\.\d+)(\.\d+)?/g, (_all, line: string, patch?: string) =>
      patch ? `~${line}${patch}` : `^${line}`,
    )
    .replace(/==|,/g, " ");

const Engines = z.object({ engines: z.object({ node: z.string() }) });
const match = (pattern: RegExp) => (text: string) => pattern.exec(text)?.[1];
const firstWord = match(/^\s*([^\s#]+)/m);

type Source = [
  file: string,
  language: Language,
  read: (text: string) => string | undefined,
  toRange?: (written: string) => string,
];

const TOOL_NAMES: Record<Language, string> = {
  node: "node(?:js)?",
  python: "python",
  go: "go(?:lang)?",
  rust: "rust",
  java: "java",
};

const SOURCES: Source[] = [
  [".nvmrc", "node", firstWord],
  [".node-version", "node", firstWord],
  ["package.json", "node", (text) => Engines.safeParse(parseJson(text)).data?.engines.node, (range) => range],
  [".python-version", "python", firstWord],
  ["pyproject.toml", "python", match(/^requires-python\s*=\s*["'](.+?)["']/m), fromPython],
  ["go.mod", "go", match(/^go\s+([\d.]+)/m), atLeast],
  ["rust-toolchain", "rust", firstWord],
  ["rust-toolchain.toml", "rust", match(/^channel\s*=\s*["'](.+?)["']/m)],
  ["Cargo.toml", "rust", match(/^rust-version\s*=\s*["'](.+?)["']/m), atLeast],
  [".java-version", "java", firstWord],
  ...(Object.entries(TOOL_NAMES) as [Language, string][]).flatMap(([language, name]): Source[] => [
    [".tool-versions", language, match(new RegExp(`^${name}\\s+(\\S+)`, "m"))],
    ["mise.toml", language, match(new RegExp(`^${name}\\s*=\\s*["'](.+?)["']`, "m"))],
  ]),
];

export const VERSION_FILES = [...new Set(SOURCES.map(([file]) => file))];

/** A name such as `lts/*` or `stable` asks for no version in particular, and is left out. */
export function requiredVersions({ texts }: TopLevel): RequiredVersion[] {
  return SOURCES.flatMap(([file, language, read, toRange = pinned(language)]) => {
    const written = read(texts[file] ?? "");
    const range = written && !/^(nightly|beta)/.test(written) && toRange(written);
    return written && range && semver.validRange(range) ? { language, file, written, range } : [];
  });
}

/** The version in what a program prints about itself. */
export const versionIn = (output: string): string | undefined =>
  semver.coerce(/\d+(\.\d+)+|(?<=")\d+/.exec(output)?.[0])?.version;

export const isMet = ({ range }: RequiredVersion, version: string): boolean => semver.satisfies(version, range);
