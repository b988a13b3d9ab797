/** Recognises by their names the files that package managers and other tools write into a project. */

/** Folders into which package managers install. */
const DEPENDENCY_FOLDER = /^(.*?\/)??(node_modules|bower_components|\.?venv|vendor|Pods)(?=\/|$)/;

/** What else an installation writes, none of which depends on the project's source. */
const INSTALLED = [
  /\.husky|\.yarn|\.pnp\.[^/]+|\.pnpm-store|\.bundle|\.?deps|\.tox|\.pixi|\.dart_tool|\.terraform/,
  /site-packages|__pycache__|[^/]+\.egg-info|[^/]+\.lockb?|package-lock\.json|pnpm-lock\.yaml/,
];
const INSTALLED_PATH = new RegExp(`(^|/)(${INSTALLED.map(({ source }) => source).join("|")})(/|$)`);

/** The outermost folder of installed packages that the path is, or is in. */
export const dependencyFolder = (path: string): string | undefined => DEPENDENCY_FOLDER.exec(path)?.[0];

export const isInstalled = (path: string): boolean => DEPENDENCY_FOLDER.test(path) || INSTALLED_PATH.test(path);

/** What tools write as they run, and work without. */
const TOOL_CACHE =
  /(^|\/)(\.cache|\.tmp|\.vite[\w-]*|__pycache__|\.lock|install-state\.gz|\.pnpm-workspace-state[^/]*)(\/|$)/;

export const isToolCache = (path: string): boolean => TOOL_CACHE.test(path);
