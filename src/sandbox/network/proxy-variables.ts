const LOCAL_NAMES = ["localhost", "127.0.0.1", "::1", "0.0.0.0", ".localhost"];

/** The variables that send a job's tools to the proxy. Requests to this machine go direct, but for `proxiedNames`. */
export function proxyVariables(
  proxy: URL,
  proxiedNames: readonly string[],
  env: Record<string, string>,
): Record<string, string> {
  const address = proxy.href.replace(/\/$/, "");
  const direct = LOCAL_NAMES.filter((name) => !proxiedNames.includes(name)).join(",");
  const java = ["http", "https"].map(
    (scheme) => `-D${scheme}.proxyHost=${proxy.hostname} -D${scheme}.proxyPort=${proxy.port}`,
  );
  return {
    HTTP_PROXY: address,
    HTTPS_PROXY: address,
    NO_PROXY: direct,
    http_proxy: address,
    https_proxy: address,
    no_proxy: direct,
    // Node's `fetch`, Yarn, Java and Maven ignore the variables above unless they are told.
    NODE_USE_ENV_PROXY: "1",
    YARN_HTTP_PROXY: address,
    YARN_HTTPS_PROXY: address,
    JAVA_TOOL_OPTIONS: [...java, "-Daether.connector.http.useSystemProperties=true", env.JAVA_TOOL_OPTIONS ?? ""]
      .join(" ")
      .trim(),
  };
}
