/**
 * Files in a folder that an agent has had its hands on. A path here is relative, and a string of bytes as git gives it
 * under `latin1`, since a file's name need not be UTF-8.
 */
import { lstatSync, mkdirSync, readFileSync, rmSync, type Stats } from "node:fs";
import { rm } from "node:fs/promises";
import { execa } from "execa";

export const toBytes = (path: string): string => Buffer.from(path).toString("latin1");
export const toText = (path: string): string => Buffer.from(path, "latin1").toString();

export const locate = (root: string, path: string): Buffer => Buffer.from(`${toBytes(root)}/${path}`, "latin1");

/** The folders that lead to a path, outermost first. */
export const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

/** Whether the path is one of `places`, or inside one. */
export const isWithin = (path: string, places: ReadonlySet<string>): boolean =>
  places.has(path) || foldersOf(path).some((folder) => places.has(folder));

export const look = (root: string, path: string): Stats | undefined =>
  lstatSync(locate(root, path), { throwIfNoEntry: false });

/** What is at the path, unless a link leads there. */
export function inspect(root: string, path: string): Stats | undefined {
  return foldersOf(path).every((folder) => look(root, folder)?.isDirectory()) ? look(root, path) : undefined;
}

/** A regular file's content. A link could lead to the user's keys, and a pipe would never end. */
export function readPlain(root: string, path: string): Buffer | undefined {
  return inspect(root, path)?.isFile() ? readFileSync(locate(root, path)) : undefined;
}

/** Makes real folders down to the path and removes what is at it, so that a write there cannot follow a link. */
export function makeWay(root: string, path: string): Buffer {
  for (const folder of foldersOf(path)) {
    if (look(root, folder)?.isDirectory()) continue;
    rmSync(locate(root, folder), { force: true });
    mkdirSync(locate(root, folder));
  }
  rmSync(locate(root, path), { force: true, recursive: true });
  return locate(root, path);
}

/** Tries once more after a failure, with all of `root` made accessible: Go, for one, leaves read-only folders. */
export async function withAccess<T>(root: string, act: () => Promise<T>): Promise<T> {
  try {
    return await act();
  } catch {
    await execa("chmod", ["-R", "u+rwX", root], { reject: false });
    return act();
  }
}

/** Opening a pipe frees whoever waits to read it. */
const DRAIN = `for pipe; do exec 3<>"$pipe"; rm -f "$pipe"; done`;
const STUCK_MS = 1000;

/** Git would wait for ever on a pipe that is called `.gitignore`. To look for pipes takes time, so only a slow act does. */
export async function despitePipes<T>(root: string, act: Promise<T>): Promise<T> {
  let search: Promise<unknown> | undefined;
  const args = [root, "-type", "p", "-exec", "sh", "-c", DRAIN, "sh", "{}", "+"];
  const timer = setTimeout(() => {
    search = execa("find", args, { reject: false });
  }, STUCK_MS);
  try {
    return await act;
  } finally {
    clearTimeout(timer);
    await search;
  }
}

export const remove = (path: string | Buffer): Promise<void> => rm(path, { recursive: true, force: true });
