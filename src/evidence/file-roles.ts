/** Tells tests from source, by the conventions of every toolchain that Ralph infers. */
import picomatch from "picomatch";
import type { GateSettings } from "../model/evidence.ts";

/**
 * - `settings`: a file that only sets up the test runner.
 * - `listed`: named by `test_files` or by the test command, so it is a test or the runner's settings.
 * - `manifest`: dependencies or build rules. Some also hold settings of the runner.
 * - `other`: documentation and the like, which no test is expected for.
 */
export type FileRole = "test" | "settings" | "listed" | "manifest" | "other" | "source";

/** Matches a path whose last parts are one of the patterns. */
const endsIn = (...patterns: RegExp[]): RegExp =>
  new RegExp(`(^|/)(${patterns.map(({ source }) => source).join("|")})$`);

const SETTINGS = endsIn(
  /(vitest|jest|ava|playwright|cypress|karma|wdio|web-test-runner)([.-][\w.-]+)?\.(config|conf|setup|workspace|projects)(\.[\w.]+)/,
  /\.(mocharc|nycrc|c8rc|taprc)(\.\w+)?|mocha\.opts|jasmine\.json|setupTests\.\w+|bunfig\.toml/,
  /\.?pytest\.(ini|toml)|tox\.(ini|toml)|conftest\.py|noxfile\.py|\.coveragerc/,
  /nextest\.toml|junit-platform\.properties|testng\.xml|\.mvn\/maven\.config/,
);

const TEST_FOLDER = endsIn(
  /([Tt]ests?|(unit|integration|e2e)[-_]?tests?|e2e|cypress|test-d|test[-_]?(data|utils?|helpers?|fixtures))\/.+/,
  /__(tests?|snapshots|mocks|fixtures)__\/.+|src\/(\w+Test|testFixtures)\/.+/,
);

const TEST_FILE = endsIn(
  /[^/]+[._-](test|test-d|cy)\.[cm]?[jt]sx?|[^/]+[._]spec\.[cm]?[jt]sx?|tests?(-[^/]+)?\.[cm]?[jt]sx?|[^/]+\.snap/,
  /spec\/.+\.([cm]?[jt]sx?|rb)|[^/]+_test\.go|test_[^/]+\.py|[^/]+_test\.py|tests?\.py|([^/]+_)?tests?\.rs/,
  /(test_[^/]+|[^/]+_(unit)?test|(run[-_]?)?tests?)\.(c|cc|cpp|sh)|[^/]+\.bats/,
);

const MANIFEST = endsIn(
  /package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|[^/]+\.lockb?|\.npmrc|\.yarnrc(\.yml)?/,
  /vite\.config\.\w+|Cargo\.toml|go\.(mod|sum|work|work\.sum)|(GNUm|M|m)akefile/,
  /pyproject\.toml|setup\.cfg|[^/]*(requirements|constraints)[^/]*\.(txt|in)|requirements\/[^/]+\.(txt|in)|Pipfile/,
  /pom\.xml|[^/]+\.gradle(\.kts)?|gradle\.(properties|lockfile)|[^/]+\.versions\.toml/,
);
/** Installed or vendored packages, and Python's build script. A module of any package may also be called setup.py. */
const DEPENDENCIES = /(^|\/)(node_modules|vendor|\.yarn)\/|^(setup\.py$|patches\/)/;

const OTHER = [
  /\.(md|mdx|rst|adoc)$|(^|\/)(README|LICEN[CS]E|CHANGE(LOG|S)|HISTORY|NEWS|AUTHORS|CONTRIBUTORS|NOTICE)(\.txt)?$/,
  /^(docs?|examples?|bench(marks?)?|changelog\.d|\.changeset|\.github|\.vscode|ralph)\//,
  /(^|\/)(\.(git(ignore|attributes)|editorconfig|travis\.yml)|ralph\.toml)$|\.bench\.\w+$/,
];

/** As in .gitignore, a pattern without a slash matches at any depth, and one for a folder matches all that is in it. */
function matcher(patterns: readonly string[]): (path: string) => boolean {
  const globs = patterns.flatMap((pattern) => {
    const bare = pattern.replace(/\/$/, "");
    const glob = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
    return glob ? [glob, `${glob}/**`] : [];
  });
  const matches = picomatch(globs, { dot: true });
  return (path) => matches(path);
}

export const commandWords = (command: string): string[] =>
  command
    .split(/[\s"';&|()=]+/)
    .map((word) => word.replace(/^@?\.\//, ""))
    .filter(Boolean);

/** What builds the project belongs to the source, even where a test command runs it. */
export const isBuildStep = (name: string): boolean => /(^|\/)(build|compile|generate)[^/]*$/.test(name);

const TEST_SCRIPT = /(^|\/)(run[-_]?)?(tests?|checks?|ci|verify)(\.\w+)?$/;
const SHELL_SCRIPT = /\.(sh|bash)$/;
const TOOL = /^(scripts?|tools|ci)\//;
/** `-c` also means "compile" and "check", so its value must look like settings. */
const SETTINGS_OPTION = /^(--config(-file)?|--opts|--rcfile) |^-c .*(conf|\.(json|ya?ml|toml|ini|cfg)$)/;
/** What may stand before the file that a command runs. */
const LAUNCHER = /^(-.*|(ba)?sh|node|tsx|bun|npx|python3?|uv|poetry|run|env|cross-env|exec)$/;

/** The file or program that each command runs. Its arguments may be source, as those of a linter are. */
const programsOf = (commands: string): string[] =>
  commands
    .replace(/\b[A-Z_]+=\S*/g, "")
    .split(/[;&|\n]+/)
    .flatMap((command) => commandWords(command).find((word) => !LAUNCHER.test(word)) ?? []);

/** The files that the commands name: scripts that may hold tests, and files that decide which tests run. */
function filesNamedBy(commands: string): { scripts: string[]; settings: string[] } {
  const words = commandWords(commands);
  const programs = programsOf(commands).filter((program) => !isBuildStep(program));
  return {
    scripts: [...words.filter((word) => TEST_SCRIPT.test(word)), ...programs.filter((each) => SHELL_SCRIPT.test(each))],
    settings: [
      ...words.filter((word, index) => SETTINGS_OPTION.test(`${words[index - 1]} ${word}`)),
      ...programs.filter((program) => TOOL.test(program)),
    ],
  };
}

/** Returns the function that gives a path its role. A pattern of `testFiles` that starts with `!` marks source. */
export function fileRoles({ test = "", testFiles }: GateSettings): (path: string) => FileRole {
  const isListed = matcher(testFiles.filter((pattern) => !pattern.startsWith("!")));
  const isExcluded = matcher(testFiles.flatMap((pattern) => (pattern.startsWith("!") ? pattern.slice(1) : [])));
  const named = filesNamedBy(test);
  return (path) => {
    if (isExcluded(path)) return "source";
    // On the JVM, a package of the main source set may be called `test`.
    const isInTestFolder = TEST_FOLDER.test(path.replace(/(^|\/)src\/main\/.*/, ""));
    if (DEPENDENCIES.test(path) && !isInTestFolder) return "manifest";
    if (SETTINGS.test(path)) return "settings";
    if (isInTestFolder || TEST_FILE.test(path)) return "test";
    if (isListed(path) || named.scripts.includes(path)) return "listed";
    if (MANIFEST.test(path)) return "manifest";
    if (named.settings.includes(path)) return "settings";
    return OTHER.some((pattern) => pattern.test(path)) ? "other" : "source";
  };
}
