/** The token for a server. It is asked for before each request, since some tokens expire. */
export interface TokenSource {
  current(): Promise<string>;
  /** The server did not accept this token. A source that can get another one will do so. */
  rejected(token: string): void;
}

export const fixedToken = (token: string): TokenSource => ({ current: () => Promise.resolve(token), rejected() {} });
