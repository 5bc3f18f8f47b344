// Telling which mod a file belongs to.

import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Uri } from "vscode";

/** The nearest folder at or above `uri` that holds an entry.lua. */
export function modFolder(uri: Uri): string | undefined {
  if (uri.scheme !== "file") return undefined;
  for (let folder = uri.fsPath; ; folder = dirname(folder)) {
    if (holdsEntry(folder)) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

function holdsEntry(folder: string): boolean {
  try {
    return readdirSync(folder).some((name) => name.toLowerCase() === "entry.lua");
  } catch {
    // It is a file, or a folder that this user may not list.
    return false;
  }
}
