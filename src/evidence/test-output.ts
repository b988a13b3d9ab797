/** What the common test runners print once at least one test has run. */
const TESTS_RAN = [
  // Vitest, Jest, Mocha, AVA, Bun, pytest, Cargo and Jasmine
  /\b[1-9]\d* (tests? )?(passed|passing|pass\b|specs?, )/,
  // Node's own runner, uvu and other writers of TAP
  /^\W*pass(ed)?:? +[1-9]|^\s*ok \d+\b/i,
  // Go
  /^ok\s+\S+\s(?!.*no tests to run)|^\s*--- PASS|^DONE [1-9]\d* tests/,
  // unittest, Maven, Gradle and CTest
  /^Ran [1-9]\d* tests?|Tests run: [1-9]|^> Task \S*[:a-z][Tt]est(?! (NO-SOURCE|SKIPPED))\b|tests passed, 0 tests failed/,
];

export const showsThatTestsRan = (line: string): boolean => TESTS_RAN.some((pattern) => pattern.test(line));
