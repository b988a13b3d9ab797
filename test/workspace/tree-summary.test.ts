import { expect, test } from "vitest";
import { Git } from "../../src/git/git.ts";
import { editTree } from "../../src/git/trees.ts";
import { summarizeTree, treeSummarizer } from "../../src/workspace/tree-summary.ts";
import { scratchCheckout } from "../support/scratch.ts";

const options = {
  reserved: new Set(["TASKS.md", "docs/plan/tasks.json", "docs/prds", "../elsewhere/tasks.md"]),
  copiedFiles: new Set([".env"]),
  setup: "sh ./install.sh",
};

test("a summary that follows from the last is that of the whole tree, and only reserved files leave its content as it is", async () => {
  const git = new Git(scratchCheckout());
  const summarize = treeSummarizer(git, options);
  const file = `100644 ${await git.run(["hash-object", "-w", "--stdin"], { input: "text" })}`;
  const reserved = ["TASKS.md", "docs/plan/tasks.json", "docs/prds/one.md"];
  const others = ["src/a.ts", "docs/plan/notes.md", "docs/guide.md", "docs/other/a.md", "lib/Cargo.toml", "install.sh"];
  others.push(".env", "src/.gitattributes", "node_modules/a/index.js", "submodule");

  let tree = await git.run(["mktree"]);
  let last = await summarize(tree);
  for (const path of [reserved[2]!, ...others, ...reserved.slice(0, 2)]) {
    tree = await editTree(git, tree, new Map([[path, path === "submodule" ? `160000 ${"1".repeat(40)}` : file]]));
    const summary = await summarize(tree);
    expect(summary, path).toEqual(await summarizeTree(git, tree, options));
    expect(summary.contentDigest === last.contentDigest, path).toBe(reserved.includes(path));
    last = summary;
  }
});
