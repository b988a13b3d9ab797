import { generateKeyPairSync, type KeyObject, verify } from "node:crypto";
import type { Repository } from "./repository.ts";
import { Refusal, type Site } from "./site.ts";

const HOUR_MS = 3_600_000;

/** Making a key is slow, so all Apps share one. */
let keys: { publicKey: KeyObject; privateKey: KeyObject } | undefined;
const sharedKeys = () => (keys ??= generateKeyPairSync("rsa", { modulusLength: 2048 }));

export const ALL_PERMISSIONS = {
  actions: "write",
  checks: "read",
  contents: "write",
  issues: "write",
  metadata: "read",
  pull_requests: "write",
  statuses: "read",
  workflows: "write",
};

/** A GitHub App with at most one installation. */
export class App {
  readonly id: number;
  readonly slug = "night-shift";
  readonly login = `${this.slug}[bot]`;
  /** The text of the file that GitHub offers for download. */
  readonly privateKey = sharedKeys().privateKey.export({ type: "pkcs1", format: "pem" }).toString();
  readonly tokens: string[] = [];
  installation?: { id: number; repo: Repository; permissions: Record<string, string> };
  suspended = false;

  constructor(readonly site: Site) {
    this.id = site.register(this);
  }

  /** What a user sets to have Ralph act as this App. */
  get variables() {
    return { RALPH_APP_ID: String(this.id), RALPH_APP_PRIVATE_KEY: this.privateKey };
  }

  install(repo: Repository, permissions: Record<string, string> = ALL_PERMISSIONS) {
    this.installation = { id: this.site.register({}), repo, permissions };
    if (permissions.contents === "write") repo.permissions[this.login] = "write";
    return this;
  }

  createToken() {
    if (this.suspended) throw new Refusal(403, "This installation has been suspended");
    const token = `ghs_${String(this.site.register({})).padStart(36, "0")}`;
    const expiresAt = Date.parse(this.site.now()) + HOUR_MS;
    this.site.issue(token, this.login, expiresAt);
    this.tokens.push(token);
    return { token, expires_at: new Date(expiresAt).toISOString(), permissions: this.installation!.permissions };
  }

  /** The App that signed a JSON Web Token. */
  static thatSigned(site: Site, authorization = "") {
    const [header, payload, signature] = authorization.replace(/^bearer /i, "").split(".");
    const signed = Buffer.from(`${header}.${payload}`);
    if (!signature || !verify("sha256", signed, sharedKeys().publicKey, Buffer.from(signature, "base64url"))) {
      throw new Refusal(401, "A JSON web token could not be decoded");
    }
    const { iss, exp } = JSON.parse(Buffer.from(payload!, "base64url").toString());
    if (exp * 1000 < Date.parse(site.now())) {
      const claim = "must be a numeric value representing the future time at which the assertion expires";
      throw new Refusal(401, `'Expiration time' claim ('exp') ${claim}`);
    }
    const app = site.things[iss];
    if (!(app instanceof App)) throw new Refusal(404, "Integration not found");
    return app;
  }
}
