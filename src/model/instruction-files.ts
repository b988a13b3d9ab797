/** The files that agents' CLIs load as their instructions, without being asked to read them. */

const PATTERNS = [
  // Only at the top can another letter case be taken for the usual one, as on macOS.
  /^(AGENTS|CLAUDE|GEMINI)\.md$/i,
  /(^|\/)(AGENTS(\.override)?|CLAUDE(\.local)?|GEMINI)\.md$/,
  /(^|\/)\.(agents|claude|codex|gemini|opencode)\/.*\.md$/,
  /(^|\/)\.github\/(copilot-instructions|(agents|instructions|skills)\/.*)\.md$/,
];

export const isInstructionFile = (path: string): boolean => PATTERNS.some((pattern) => pattern.test(path));

/** A reviewer finds the change's version of such a file under its name with this ending, which no CLI loads. */
export const PROPOSED = ".proposed";
