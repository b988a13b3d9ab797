/** For a `catch`: a file that is not there is an answer, and any other failure is an error. */
export function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === "ENOENT" || error.code === "ENOTDIR") return undefined;
  throw error;
}
