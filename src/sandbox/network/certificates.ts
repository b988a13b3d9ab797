/** The certificate authority with which the proxy reads an agent's requests to its provider, to put the key in. */
import { readFileSync } from "node:fs";
import { createMitmCA, disposeMitmCA, type MitmCA } from "@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-ca.js";
import { CA_TRUST_VARS } from "@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js";
import { existingPaths } from "../paths.ts";

export interface CertificateAuthority {
  ca: MitmCA;
  /** This authority's certificate with all that the user trusts, a company's own among them, as PEM. */
  trustBundle: string;
  /** The variables that must name a file with that bundle. */
  variables: readonly string[];
}

const SYSTEM_BUNDLES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"];

/** Its private key is kept in this process's memory alone. */
export async function createCertificateAuthority(env: NodeJS.ProcessEnv): Promise<CertificateAuthority> {
  const extraCaCertPaths = existingPaths([...CA_TRUST_VARS.map((name) => env[name]), ...SYSTEM_BUNDLES]);
  const ca = createMitmCA({ extraCaCertPaths });
  const certificates = new Set(
    readFileSync(ca.trustBundlePath, "utf8").match(/-----BEGIN[^]*?-----END CERTIFICATE-----/g),
  );
  await disposeMitmCA(ca);
  return { ca, trustBundle: `${[...certificates].join("\n")}\n`, variables: CA_TRUST_VARS };
}
