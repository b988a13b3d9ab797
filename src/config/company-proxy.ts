/** The proxy through which this machine reaches the internet, as the usual variables name it. */
import { UserError } from "../errors.ts";

/** An empty string stands for none. */
export interface CompanyProxy {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

/** Reads the variables as git does: lower case wins, the scheme may be left out, and ALL_PROXY is the default. */
export function companyProxyOf(env: NodeJS.ProcessEnv): CompanyProxy {
  const read = (name: string): string => (env[name.toLowerCase()] || env[name] || "").trim();
  const address = (name: string): string => {
    const value = read(name);
    const url = value === "" || value.includes("://") ? value : `http://${value}`;
    // The value is not quoted, since it may hold a password.
    if (url && !URL.canParse(url)) throw new UserError(`${name} is not an address.`, "Write it as http://host:port.");
    return /^https?:/i.test(url) ? url : "";
  };
  const httpProxy = address("HTTP_PROXY") || address("ALL_PROXY");
  return { httpProxy, httpsProxy: address("HTTPS_PROXY") || httpProxy, noProxy: read("NO_PROXY") };
}

/** Sends every `fetch` of this process through the company's proxy, if there is one. Node would ignore it. */
export async function fetchThroughCompanyProxy(env: NodeJS.ProcessEnv): Promise<void> {
  const proxy = companyProxyOf(env);
  if (!proxy.httpsProxy) return;
  // In the bundle, a CommonJS package that is imported on demand has only a default export.
  const { EnvHttpProxyAgent, setGlobalDispatcher } = (await import("undici")).default;
  // Most proxies refuse to open a tunnel for plain HTTP.
  setGlobalDispatcher(new EnvHttpProxyAgent({ ...proxy, proxyTunnel: false }));
}
