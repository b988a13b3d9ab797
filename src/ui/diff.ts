/** Reads the text that `Repository.diff` makes: a heading, a line for each file, an empty line, and the patch. */

export interface DiffLine {
  kind: "file" | "hunk" | "added" | "removed" | "context";
  text: string;
}

const GIT_HEADER = /^(index |--- |\+\+\+ |(new|deleted) file mode |similarity index |rename (from|to) )/;

/** Each of `files` reads `src/sum.js (+3 -1)`. Of git's header for a file, `lines` keeps the name and any new mode. */
export function readDiff(diff: string): { files: string[]; lines: DiffLine[] } {
  const [, ...all] = diff.trimEnd().split("\n");
  const gap = all.includes("") ? all.indexOf("") : all.length;
  const lines: DiffLine[] = [];
  let inHeader = false;
  for (const text of all.slice(gap + 1)) {
    if (text.startsWith("diff --git ")) {
      inHeader = true;
      lines.push({ kind: "file", text: text.replace(/^diff --git "?a\/.* "?b\/(.*?)"?$/, "$1") });
    } else if (text.startsWith("@@") || text.startsWith("[…")) {
      inHeader = false;
      lines.push({ kind: "hunk", text });
    } else if (!(inHeader && GIT_HEADER.test(text))) {
      lines.push({ kind: text.startsWith("+") ? "added" : text.startsWith("-") ? "removed" : "context", text });
    }
  }
  return { files: all.slice(0, gap), lines };
}
