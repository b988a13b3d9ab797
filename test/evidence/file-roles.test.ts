import { expect, test } from "vitest";
import { fileRoles } from "../../src/evidence/file-roles.ts";

const ROLES = {
  test: `test/a.js packages/x/tests/data/input.md src/__tests__/a.ts src/a.test.tsx src/a.spec.mjs test.js spec/a.js
    src/__snapshots__/a.snap index.test-d.ts a_test.go pkg/testdata/go.mod test_a.py pkg/a_test.py app/tests.py
    src/parser/tests.rs tests/cli.rs src/test/java/ATest.java app/src/androidTest/A.kt test_list.c cli.bats scripts/test.sh`,
  settings: `vitest.config.ts vitest.unit.config.mts jest.config.js jest.setup.ts .mocharc.yml test/mocha.opts pytest.ini
    .pytest.ini tests/conftest.py tox.ini .coveragerc .config/nextest.toml`,
  listed: "scripts/all.sh",
  manifest: `package.json pnpm-lock.yaml Cargo.lock go.sum requirements-dev.txt setup.py pyproject.toml app/pom.xml
    build.gradle.kts Makefile vite.config.ts vendor/lib/a.go`,
  other: "README.md docs/conf.py LICENSE .gitignore .github/workflows/ci.yml spec/format.md ralph/prds/a.yaml",
  source: `src/a.ts src/latest.ts contest/a.py src/attest.go src/protests.rs src/main/java/test/A.java app/setup.py
    src/openapi-spec.ts tsconfig.json src/data.txt`,
};

test.each(Object.entries(ROLES))("the usual names for the role %s", (role, paths) => {
  const roleOf = fileRoles({ test: "sh ./scripts/all.sh src", testFiles: [] });
  expect(paths.split(/\s+/).filter((path) => roleOf(path) !== role)).toEqual([]);
});

test.each([
  ["checks/", "checks/deep/a.sql", "listed"],
  ["*.golden", "a/b.golden", "listed"],
  ["./qa/**", "qa/.setup", "listed"],
  ["/qa", "src/qa/a.js", "source"],
  ["!src/test-runner.js", "src/test-runner.js", "source"],
  ["!src/test-runner.js", "src/a.js", "source"],
])("test_files = [%j] makes %s %s", (pattern, path, role) => {
  expect(fileRoles({ testFiles: [pattern] })(path)).toBe(role);
});
