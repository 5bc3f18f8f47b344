// Finding the towerhost program, and saying how to get it.

import { statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { commands, window, workspace } from "vscode";

const FILE_NAME = process.platform === "win32" ? "towerhost.exe" : "towerhost";

/** The program's full path. If there is none, the user is told how to get it. */
export function findProgram(): string | undefined {
  // Windows' "Copy as path" puts quotes around a path.
  const chosen = workspace.getConfiguration("towerhost").get("path", "").trim().replace(/^"(.*)"$/, "$1");
  const folders = chosen ? [chosen] : (process.env.PATH ?? "").split(delimiter);
  const candidates = [chosen, ...folders.map((folder) => join(folder, FILE_NAME))];
  // A relative path could name a program that came with an untrusted workspace.
  const found = candidates.filter((path) => isAbsolute(path)).find(isFile);
  if (found === undefined) void explainMissing(chosen);
  return found;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

async function explainMissing(chosen: string): Promise<void> {
  const cause = chosen
    ? "The setting towerhost.path isn't the full path of the towerhost program."
    : "The towerhost program isn't on PATH.";
  const help =
    `Unzip ${FILE_NAME} from the release that this extension came with, ` +
    "or build it from source as its README says. Then set its path.";
  if (await window.showErrorMessage(`${cause} ${help}`, "Set the Path")) {
    await commands.executeCommand("workbench.action.openSettings", "towerhost.path");
  }
}
