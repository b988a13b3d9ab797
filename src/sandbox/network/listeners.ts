import { once } from "node:events";
import { type AddressInfo, createServer, type ListenOptions, type Server, type Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";

export type OnConnection = (socket: Socket) => Promise<void> | void;

/** Passes bytes both ways until both sides have ended, or either fails. */
export function joinStreams(one: Duplex, other: Duplex): void {
  pipeline(one, other, one, () => {});
}

/** The sockets on which Ralph listens for one job. Closing them also ends the job's connections. */
export class Listeners {
  readonly #servers: Server[] = [];
  readonly #connections = new Set<Socket>();

  async onUnixSocket(path: string, onConnection: OnConnection): Promise<void> {
    await this.#listen({ path }, onConnection);
  }

  /** Listens on a free port, and returns it. */
  async onLoopback(onConnection: OnConnection): Promise<number> {
    const server = await this.#listen({ host: "127.0.0.1", port: 0 }, onConnection);
    return (server.address() as AddressInfo).port;
  }

  close(): void {
    for (const server of this.#servers) server.close();
    for (const socket of this.#connections) socket.destroy();
  }

  async #listen(address: ListenOptions, onConnection: OnConnection): Promise<Server> {
    const server = createServer({ allowHalfOpen: true }, (socket) => {
      this.#connections.add(socket);
      socket.on("close", () => this.#connections.delete(socket));
      // The client learns of a failure from its connection, which ends.
      socket.on("error", () => {});
      Promise.resolve(onConnection(socket)).catch(() => socket.destroy());
    });
    this.#servers.push(server);
    await once(server.listen(address).unref(), "listening");
    return server;
  }
}
