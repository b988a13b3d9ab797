import { basename, dirname, join, resolve } from "node:path";
import { realPath } from "./paths.ts";

/** `hidden` is an empty folder that a job may write to. `home` is the sandbox's own home. */
export type Mount = BindMount | { kind: "hidden" | "hidden-read-only"; path: string };
export type BindMount = { kind: "read" | "write" | "home"; path: string; source: string };

/** The files as a job sees them: the read-only system, with mounts on top. A later mount replaces one on the same path. */
export class FileView {
  readonly #mounts = new Map<string, Mount>();

  /** The mounts, each after those that contain it. */
  get mounts(): Mount[] {
    return [...this.#mounts.values()].sort((a, b) => a.path.length - b.path.length);
  }

  add(mount: Mount): void {
    this.#mounts.set(mount.path, mount);
  }

  /** The mount that decides what is at this path. */
  mountAt(path: string): Mount | undefined {
    return this.#mounts.get(path) ?? (path === "/" ? undefined : this.mountAt(dirname(path)));
  }

  isVisible(path: string): boolean {
    const kind = this.mountAt(path)?.kind ?? "read";
    return kind === "read" || kind === "write";
  }

  /** Hides each of these real paths that is still visible. */
  hide(paths: readonly string[]): void {
    for (const path of outerFirst(paths)) if (this.isVisible(path)) this.add({ kind: "hidden", path });
  }

  /** Shows each path where it really is, and under its given name if that goes through a hidden link. */
  show(kind: "read" | "write", paths: readonly string[]): void {
    for (const given of outerFirst(paths)) {
      const source = realPath(given);
      if (!source) continue;
      const isCovered = (path: string): boolean =>
        kind === "read" ? this.isVisible(path) : this.mountAt(path)?.kind === kind;
      if (!isCovered(source)) this.add({ kind, path: source, source });
      const path = this.#resolveVisibleLinks(resolve(given));
      if (!isCovered(path)) this.add({ kind, path, source });
    }
  }

  /** Drops the hidden mounts, for a container, which has none of this machine's files to hide. */
  dropHidden(): void {
    for (const mount of this.mounts) if (!isBindMount(mount)) this.#mounts.delete(mount.path);
  }

  /** Resolves the links that a job can see, and no others. */
  #resolveVisibleLinks(path: string): string {
    if (path === "/") return path;
    const here = join(this.#resolveVisibleLinks(dirname(path)), basename(path));
    const mountedHere = this.#mounts.has(here);
    return !mountedHere && this.isVisible(here) ? (realPath(here) ?? here) : here;
  }
}

const outerFirst = (paths: readonly string[]): string[] => paths.toSorted((a, b) => a.length - b.length);

export const isBindMount = (mount: Mount): mount is BindMount => "source" in mount;
