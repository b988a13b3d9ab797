/** The demo's project, its issues, and the code that the scripted model writes for each. */

export interface Change {
  subject: string;
  summary: string;
  files: Record<string, string>;
}

export interface Task {
  title: string;
  body: string;
  change: Change;
  /** A defect in `change`, and its cure. The reviewer objects until the diff holds `cure`. */
  flaw?: { finding: string; cure: string; fix: Change };
}

export const project = {
  "README.md": "# Till\n\nA small library for shops.\n",
  "package.json": `${JSON.stringify({ name: "till", type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,
};

export const prd = {
  title: "Receipts",
  body: "A shop passes in what was sold, with prices as they were typed, and gets back a receipt to print.",
};

export const description = `Adds \`receipt(items)\`, which turns a list of sold items into text to print.

- Prices are read as typed (\`1,200.50\`) and kept in whole cents, so totals are exact.
- A refund is a negative price, and prints as \`-$2.50\`.

Each module has its own tests: run \`npm test\`.`;

/** A module that exports one function, with a test for each pair of a call and its result. */
function moduleWithTests(name: string, code: string, cases: [call: string, result: unknown][]): Change["files"] {
  const tests = cases.map(
    ([call, result]) => `test(${JSON.stringify(call)}, () => assert.equal(${call}, ${JSON.stringify(result)}));`,
  );
  const imports = `import assert from "node:assert/strict";\nimport test from "node:test";\nimport { ${name} } from "../src/${name}.js";`;
  return { [`src/${name}.js`]: `${code}\n`, [`test/${name}.test.js`]: `${imports}\n\n${tests.join("\n")}\n` };
}

const sold = '[{ name: "Tea", price: "3.20", count: 2 }, { name: "Refund", price: "-2.50", count: 1 }]';

/** They become issues 2 to 5. */
export const tasks: Task[] = [
  {
    title: "Read a typed price",
    body: "`cents(text)` gives whole cents.\n\n- [ ] `1,200.50` is 120050\n- [ ] `19.99` is exactly 1999",
    change: {
      subject: "Read a typed price as whole cents",
      summary: "`cents` drops thousands separators and rounds, since 19.99 * 100 is not a whole number.",
      files: moduleWithTests("cents", 'export const cents = (text) => Math.round(text.replaceAll(",", "") * 100);', [
        ['cents("1,200.50")', 120050],
        ['cents("19.99")', 1999],
      ]),
    },
  },
  {
    title: "Show an amount in dollars",
    body: "`dollars(cents)` gives text.\n\n- [ ] 320 is `$3.20`\n- [ ] A refund of 250 is `-$2.50`",
    change: {
      subject: "Show cents as dollars",
      summary: "`dollars` always gives two decimals.",
      files: moduleWithTests("dollars", 'export const dollars = (cents) => "$" + (cents / 100).toFixed(2);', [
        ["dollars(320)", "$3.20"],
      ]),
    },
    flaw: {
      finding:
        "- src/dollars.js:1: `dollars(-250)` gives `$-2.50`, and the issue asks for `-$2.50`. No test covers it.",
      cure: "Math.abs",
      fix: {
        subject: "Put a refund's sign before the dollar sign",
        summary: "FIXED: the sign now comes first, and a test covers refunds.",
        files: moduleWithTests(
          "dollars",
          'export const dollars = (cents) => (cents < 0 ? "-$" : "$") + (Math.abs(cents) / 100).toFixed(2);',
          [
            ["dollars(320)", "$3.20"],
            ["dollars(-250)", "-$2.50"],
          ],
        ),
      },
    },
  },
  {
    title: "Add up a sale",
    body: "`total(items)` sums price times count, in cents.\n\n- [ ] An empty sale is 0\n\nBlocked by #2",
    change: {
      subject: "Add up a sale in cents",
      summary: "`total` sums whole cents, so no rounding error builds up.",
      files: moduleWithTests(
        "total",
        `import { cents } from "./cents.js";

export const total = (items) => items.reduce((sum, { price, count }) => sum + cents(price) * count, 0);`,
        [
          ["total([])", 0],
          [`total(${sold})`, 390],
        ],
      ),
    },
  },
  {
    title: "Print a receipt",
    body: "`receipt(items)` gives a line for each item, then the total.\n\nBlocked by #3 and #4",
    change: {
      subject: "Print a receipt",
      summary:
        "`receipt` lists each item with its amount, and ends with the total.\n\nNot verified: how it looks on a till's printer.",
      files: moduleWithTests(
        "receipt",
        `import { dollars } from "./dollars.js";
import { total } from "./total.js";

const line = (name, items) => name + ": " + dollars(total(items));

export const receipt = (items) => [...items.map((item) => line(item.name, [item])), line("Total", items)].join("\\n");`,
        [[`receipt(${sold})`, "Tea: $6.40\nRefund: -$2.50\nTotal: $3.90"]],
      ),
    },
  },
];
