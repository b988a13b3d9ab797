/** What CI prints when it fails. It is in no file as it stands, so a prompt can have it only from the job's log. */
export const CI_ERROR = "error 42: untidy source";

/** A project whose gate always passes, and whose CI fails while a file under src/ holds the word UNTIDY. */
export const PROJECT = {
  "src/shared.txt": "Start\n",
  ".github/workflows/ci.yml": `name: CI
on: [push, pull_request]
jobs:
  tidy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: 'if grep -rq UNTIDY src; then echo "error $((6 * 7)): untidy source"; exit 1; fi'
`,
};
