const CUT = "\n[… the rest of this file's patch is left out …]\n";
const LEFT_OUT = "\n[… the rest is left out …]";
/** A smaller piece of a file's patch says nothing that the list of files does not. */
const SMALLEST_SHARE = 400;

/**
 * Shortens a patch to `limit` characters, in bounded memory. The largest files are cut first, so that one large file
 * cannot crowd out the others.
 */
export async function fitPatch(lines: AsyncIterable<string> | Iterable<string>, limit: number): Promise<string> {
  let current = { text: "", cut: false };
  const files = [current];
  let share = limit;
  let size = 0;

  const trim = (file: typeof current): void => {
    if (file.text.length <= share) return;
    const text = file.text.slice(0, Math.max(0, share - CUT.length)) + CUT;
    size += text.length - file.text.length;
    Object.assign(file, { text, cut: true });
  };

  for await (const line of lines) {
    if (size > limit) continue;
    if (line.startsWith("diff --git ")) files.push((current = { text: "", cut: false }));
    if (current.cut) continue;
    current.text += line;
    size += line.length;
    trim(current);
    while (size > limit && share > SMALLEST_SHARE) {
      share = Math.floor(share * 0.9);
      files.forEach(trim);
    }
  }

  const patch = files.map(({ text }) => text).join("");
  const fitted =
    size > limit ? (patch.slice(0, Math.max(0, limit - LEFT_OUT.length)) + LEFT_OUT).slice(0, limit) : patch;
  return fitted.replace(/\p{Surrogate}/gu, "");
}
