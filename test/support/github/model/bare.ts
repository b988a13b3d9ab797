import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Paths and their text. Null deletes the file. */
export type Files = Record<string, string | null>;

export const gitEnv = { PATH: process.env.PATH!, GIT_CONFIG_NOSYSTEM: "1" };

/** A real bare repository. Refs stay loose, so that reading one costs no process. */
export class Bare {
  readonly #answers = new Map<string, string | undefined>();

  constructor(
    readonly path: string,
    defaultBranch: string,
  ) {
    mkdirSync(path, { recursive: true });
    this.run(["init", "--bare", "--template=", `--initial-branch=${defaultBranch}`]);
    appendFileSync(
      join(path, "config"),
      "[user]\nname = GitHub\nemail = noreply@example.com\n[receive]\nautogc = false\nhideRefs = refs/pull\n" +
        "[uploadpack]\nallowAnySHA1InWant = true\n",
    );
  }

  run(args: string[], input?: string) {
    const { status, stdout, stderr } = this.#spawn(args, input);
    if (status !== 0) throw new Error(`git ${args.join(" ")} failed: ${stderr}`);
    return stdout.trim();
  }

  /** The refs under `prefix`, by the rest of their names. */
  refs(prefix: string) {
    const folder = join(this.path, prefix);
    const names = unlessGone(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
    const refs = names.filter((name) => !name.endsWith(".lock")).map((name) => [name, this.ref(prefix + name)]);
    return new Map(refs.filter((ref): ref is [string, string] => ref[1] !== undefined));
  }

  ref(name: string) {
    const file = join(this.path, name);
    return unlessGone(() => (statSync(file).isFile() ? readFileSync(file, "utf8").trim() : undefined));
  }

  /** Only for refs that no client can push. */
  setHiddenRef(name: string, commit: string) {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    writeFileSync(join(this.path, name), `${commit}\n`);
  }

  /** A commit that no branch holds yet. */
  commit(parent: string | undefined, files: Files, message: string, author: string) {
    const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
    const changes = Object.entries(files).map(([path, text]) =>
      text === null ? `D ${path}\n` : `M ${text.startsWith("#!") ? 755 : 644} inline ${path}\n${data(text)}`,
    );
    const head = `commit refs/draft\nmark :1\ncommitter ${author} <${author}@example.com> now\n${data(message)}`;
    const script = `${head}${parent ? `from ${parent}\n` : ""}${changes.join("")}\nget-mark :1\n`;
    const commit = this.run(["fast-import", "--quiet", "--date-format=now"], script);
    rmSync(join(this.path, "refs/draft"));
    return commit;
  }

  commitTree(tree: string, parents: string[], message: string) {
    return this.run(["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])], message);
  }

  /** Undefined where they conflict. */
  mergedTree(ours: string, theirs: string) {
    return this.ask("merge-tree", "--write-tree", ours, theirs)?.trim();
  }

  contains(commit: string, ancestor: string) {
    return commit === ancestor || this.ask("merge-base", "--is-ancestor", ancestor, commit) !== undefined;
  }

  /** Git's output, or undefined for a no. Answers are kept, so name objects by id. */
  ask(...args: string[]) {
    const key = args.join("\0");
    if (!this.#answers.has(key)) {
      const { status, stdout } = this.#spawn(args);
      this.#answers.set(key, status === 0 ? stdout : undefined);
    }
    return this.#answers.get(key);
  }

  #spawn(args: string[], input?: string) {
    return spawnSync("git", args, { cwd: this.path, env: gitEnv, input, encoding: "utf8" });
  }
}

/** A push that is under way can delete a ref, and its folder, at any moment. */
function unlessGone<T>(read: () => T) {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    return undefined;
  }
}
