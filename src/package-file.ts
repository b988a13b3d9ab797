import { fileURLToPath } from "node:url";

/** The path of a file that comes with Ralph. This module lies one folder below the top, in `src` and in `dist` alike. */
export const packageFile = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
