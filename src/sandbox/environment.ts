/** Decides which of the user's variables a job gets. */
import { APP_KEY, APP_KEY_FILE } from "../config/app-variables.ts";
import type { Project } from "../config/project.ts";
import type { Job } from "./sandbox.ts";

type Variables = Record<string, string>;
type UserSettings = Pick<Project, "env" | "config">;

const words = (text: string): string[] => text.trim().split(/\s+/);

const GITHUB_TOKENS = words("GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN");

/** Set when Ralph is started from a git hook or alias. They would aim a job's git at the user's checkout. */
const GIT_LOCATION = words(`
  GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_NAMESPACE
  GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_IMPLICIT_WORK_TREE GIT_GRAFT_FILE GIT_SHALLOW_FILE GIT_QUARANTINE_PATH`);

/** Each is named in full, since a prefix such as `CARGO_` or `PIP_` also covers tokens. */
const HARMLESS_SETTINGS = words(`
  LANG LANGUAGE LC_* TZ TERM COLORTERM NO_COLOR CI
  NODE_ENV NODE_OPTIONS NODE_USE_SYSTEM_CA npm_config_registry NPM_CONFIG_REGISTRY
  YARN_NPM_REGISTRY_SERVER COREPACK_NPM_REGISTRY COREPACK_INTEGRITY_KEYS COREPACK_ENABLE_*
  RUSTFLAGS RUST_BACKTRACE RUSTUP_TOOLCHAIN RUSTUP_AUTO_INSTALL CARGO_BUILD_JOBS CARGO_INCREMENTAL
  GOPROXY GOPRIVATE GONOPROXY GONOSUMDB GOSUMDB GOFLAGS GOTOOLCHAIN GOEXPERIMENT CGO_ENABLED
  PYENV_VERSION PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONUTF8 RBENV_VERSION
  PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_TRUSTED_HOST PIP_DEFAULT_TIMEOUT PIP_DISABLE_PIP_VERSION_CHECK
  UV_INDEX_URL UV_DEFAULT_INDEX UV_NATIVE_TLS`);

/** Variables that name certificates or a toolchain. What they name can be read inside. */
export const TOOL_LOCATIONS = words(`
  SSL_CERT_FILE SSL_CERT_DIR NIX_SSL_CERT_FILE NODE_EXTRA_CA_CERTS CURL_CA_BUNDLE REQUESTS_CA_BUNDLE AWS_CA_BUNDLE
  GIT_SSL_CAINFO PIP_CERT CARGO_HTTP_CAINFO npm_config_cafile NPM_CONFIG_CAFILE
  NVM_DIR FNM_DIR ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR PYENV_ROOT RBENV_ROOT RUSTUP_HOME SDKMAN_DIR PNPM_HOME
  GOROOT JAVA_HOME DOTNET_ROOT ANDROID_HOME CONDA_PREFIX`);

/** Variables that describe this machine, and would be wrong in a container. */
const HOST_SETTINGS = words(`
  PATH SHELL USER LOGNAME VOLTA_HOME CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS PKG_CONFIG_PATH LD_LIBRARY_PATH
  SDKROOT DEVELOPER_DIR LOCALE_ARCHIVE NIX_LD NIX_LD_LIBRARY_PATH`).concat(TOOL_LOCATIONS);

export const hasUrlCredentials = (text: string): boolean => /:\/\/[^/\s]*@/.test(text);

export const matchesName = (patterns: readonly string[], name: string): boolean =>
  patterns.some((pattern) => (pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern));

/** With the sandbox off, all but GitHub's tokens. Otherwise only what is known to be harmless, and what was asked for. */
export function jobEnvironment(settings: UserSettings, job: Job): Variables {
  const { sandbox } = settings.config;
  return selectVariables(settings, job, (name, value) => {
    if (sandbox === "off" || (sandbox === "on" && HOST_SETTINGS.includes(name))) return true;
    return matchesName(HARMLESS_SETTINGS, name) && !hasUrlCredentials(value) && !preloads(name, value);
  });
}

/** An editor's debugger has Node load a file that is hidden inside, where no Node program could then start. */
const preloads = (name: string, value: string): boolean =>
  name === "NODE_OPTIONS" && /(^|\s)(-r|--require|--import|--(experimental-)?loader)\b/.test(value);

function selectVariables(
  { env, config }: UserSettings,
  job: Job,
  usual: (name: string, value: string) => boolean,
): Variables {
  const keys = (job.agent?.providers ?? []).flatMap((provider) => provider.keys);
  const asked = [...(job.agent?.env ?? []), ...keys, ...config.sandboxAllow.env];
  const tokens = [...GITHUB_TOKENS, APP_KEY].flatMap((name) => env[name]?.trim() || []);
  // A short dummy token would be found inside any value, so it has to match the whole value.
  const holdsToken = (value: string): boolean =>
    tokens.some((token) => (token.length < 12 ? value === token : value.includes(token)));

  const passes = (name: string, value: string): boolean => {
    if (GIT_LOCATION.includes(name)) return false;
    // Unlike a token, the key of an App never expires, so it is not passed even where it is asked for by name.
    if (name === APP_KEY || name === APP_KEY_FILE) return false;
    if (GITHUB_TOKENS.includes(name)) return config.sandboxAllow.env.includes(name);
    return matchesName(asked, name) || (usual(name, value) && !holdsToken(value));
  };
  const passed = Object.entries(env).flatMap(([name, value]): [string, string][] =>
    value !== undefined && passes(name, value) ? [[name, value]] : [],
  );
  return { ...Object.fromEntries(passed), PWD: job.cwd, ...job.env };
}
