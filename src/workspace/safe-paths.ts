/**
 * Reads and writes files in a folder that an agent has edited, without following its symbolic links. A path here is
 * relative, and holds one character for each byte (`latin1`), since a file's name need not be UTF-8.
 */
import { lstatSync, mkdirSync, readFileSync, rmSync, type Stats } from "node:fs";
import { rm } from "node:fs/promises";
import { execa } from "execa";
import { toBytes } from "../git/trees.ts";

export const absolutePath = (root: string, path: string): Buffer => Buffer.from(`${toBytes(root)}/${path}`, "latin1");

/** The folders that lead to a path, outermost first. */
export const parentFolders = (path: string): string[] =>
  [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

/** Whether the path is one of `places`, or inside one. */
export const isWithin = (path: string, places: ReadonlySet<string>): boolean =>
  places.has(path) || parentFolders(path).some((folder) => places.has(folder));

export const lstatIn = (root: string, path: string): Stats | undefined =>
  lstatSync(absolutePath(root, path), { throwIfNoEntry: false });

/** Like `lstatIn`, but undefined if a parent folder is a symbolic link. */
export function statWithoutLinks(root: string, path: string): Stats | undefined {
  return parentFolders(path).every((folder) => lstatIn(root, folder)?.isDirectory()) ? lstatIn(root, path) : undefined;
}

/** Undefined for anything but a regular file: a link could lead to the user's keys, and reading a pipe would block. */
export function readRegularFile(root: string, path: string): Buffer | undefined {
  return statWithoutLinks(root, path)?.isFile() ? readFileSync(absolutePath(root, path)) : undefined;
}

/** Makes real folders down to the path and removes what is at it, so that a write there cannot follow a link. */
export function clearPathForWrite(root: string, path: string): Buffer {
  for (const folder of parentFolders(path)) {
    if (lstatIn(root, folder)?.isDirectory()) continue;
    rmSync(absolutePath(root, folder), { force: true });
    mkdirSync(absolutePath(root, folder));
  }
  rmSync(absolutePath(root, path), { force: true, recursive: true });
  return absolutePath(root, path);
}

/** After a failure, removes what can stop git (read-only folders, as Go leaves, and named pipes) and tries once more. */
export async function retryWithAccess<T>(root: string, act: () => Promise<T>): Promise<T> {
  try {
    return await act();
  } catch {
    await execa("chmod", ["-R", "u+rwX", root], { reject: false });
    await execa("find", [root, "-type", "p", "-delete"], { reject: false });
    return act();
  }
}

export const remove = (path: string | Buffer): Promise<void> => rm(path, { recursive: true, force: true });
