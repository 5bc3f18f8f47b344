// Scratch mods for the editors' tests. `.ci/editors` puts towerhost and the editors on PATH.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { URL, fileURLToPath } from "node:url";

export const project = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const located = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

const made = [];
process.on("exit", () => made.forEach((folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 })));

/** A folder that holds `files`, and is removed when the tests end. */
export function scratch(files = {}, prefix = "tower hôte ") {
  const folder = mkdtempSync(join(tmpdir(), prefix));
  made.push(folder);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** A mod with a typo on line 3, after text that isn't ASCII. Mended, it doubles each user's rate. */
export const WITH_TYPO = [
  "function on_user_spawned(user)",
  "    local rate = user.daily_rate",
  '    print("é😀") user.dialy_rate = rate * 2',
  "end",
  "",
].join("\r\n");
