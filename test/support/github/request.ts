import type { IncomingHttpHeaders } from "node:http";

export interface Request {
  kind: "rest" | "graphql" | "git" | "attachment";
  /** A GraphQL operation's name, or else the method and path. */
  name: string;
  method: string;
  /** Without the prefix of an Enterprise address. */
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  raw: Buffer;
  json: any;
  /** Whose token it bears. */
  login?: string;
  /** A push, a mutation, or a REST request other than GET. */
  write: boolean;
  /** Missing until it is answered, and where the reply was lost. */
  status?: number;
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  /** An object is sent as JSON. */
  body?: object | string | Buffer;
}

/** Stands between a client and GitHub. `serve` carries the request out; without a reply, the connection is cut. */
export type Interceptor = (request: Request, serve: () => Promise<Reply>) => Promise<Reply | undefined> | Reply;
