/** Reads a GitHub App's id and private key from the environment. */
import { createPrivateKey } from "node:crypto";
import { readFile } from "node:fs/promises";
import { isAbsolute } from "node:path";
import { APP_ID, APP_KEY, APP_KEY_FILE } from "../../../config/app-variables.ts";
import type { Project } from "../../../config/project.ts";
import { messageOf, UserError } from "../../../errors.ts";
import { realPath, folderHolds } from "../../../sandbox/paths.ts";

export interface AppKey {
  /** The App's id or its client id. GitHub accepts either. */
  appId: number | string;
  privateKey: string;
}

const PEM = /-----BEGIN ((?:RSA )?PRIVATE KEY)-----(.*)-----END \1-----/s;
const WHERE_KEYS_ARE = "Generate one in the App's settings, under Private keys";

/** Undefined where no App is configured. Adds the key to the project's secrets. */
export async function readAppKey({ env, secrets, root }: Project): Promise<AppKey | undefined> {
  const [id, text, file] = [APP_ID, APP_KEY, APP_KEY_FILE].map((name) => env[name]?.trim());
  if (!id && !text && !file) return undefined;
  if (!id || !/^(\d+|Iv[\w.]+)$/.test(id)) {
    throw new UserError(
      id ? `${APP_ID} is not the id of a GitHub App.` : `A GitHub App's key is set, and ${APP_ID} is not.`,
      `Set ${APP_ID} to the App ID or Client ID in the App's settings.`,
    );
  }
  if (Boolean(text) === Boolean(file)) {
    throw new UserError(
      `${APP_ID} needs exactly one of ${APP_KEY_FILE} and ${APP_KEY}.`,
      `Set ${APP_KEY_FILE} to the path of the App's private key, or ${APP_KEY} to its text.`,
    );
  }
  const pem = file ? parseKey(await readKeyFile(file, root), file) : parseKey(text ?? "", APP_KEY);
  // Each line is a secret of its own, since a program may print the key with other line ends.
  for (const line of pem.split("\n")) if (!line.startsWith("-----")) secrets.add(line);
  return { appId: /^\d/.test(id) ? Number(id) : id, privateKey: pem };
}

async function readKeyFile(path: string, checkout: string): Promise<string> {
  const fix = `Set ${APP_KEY_FILE} to the absolute path of the App's .pem file.`;
  // The value is not repeated, since it may be the key itself. The sandbox hides only absolute paths.
  if (!isAbsolute(path)) throw new UserError(`${APP_KEY_FILE} is not an absolute path.`, fix);
  if (folderHolds(checkout, realPath(path) ?? path)) {
    throw new UserError(
      "The App's private key is in the checkout, from where it could be committed or copied to an agent.",
      `Move ${path} out of it, and set ${APP_KEY_FILE} to the new path.`,
    );
  }
  return readFile(path, "utf8").catch((error: unknown) => {
    throw new UserError(`The App's private key cannot be read: ${messageOf(error)}`, fix);
  });
}

/** The key as GitHub issued it. A variable often holds it on one line, with `\n` or spaces for the line ends. */
function parseKey(text: string, source: string): string {
  const [, label, body = ""] = PEM.exec(text) ?? [];
  const lines = body.replace(/\\[rn]|\s/g, "").match(/.{1,64}/g) ?? [];
  const pem = [`-----BEGIN ${label}-----`, ...lines, `-----END ${label}-----`].join("\n");
  if (isRsaKey(pem)) return pem;
  throw new UserError(
    `${source} does not hold the private key of a GitHub App.`,
    `${WHERE_KEYS_ARE}, and use the whole file, from its BEGIN line to its END line.`,
  );
}

function isRsaKey(pem: string): boolean {
  try {
    return createPrivateKey(pem).asymmetricKeyType === "rsa";
  } catch {
    return false;
  }
}
