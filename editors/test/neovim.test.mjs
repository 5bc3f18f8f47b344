// Neovim, set up by the lines of the manual.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";

import { WITH_TYPO, project, scratch } from "./support.mjs";

test("Neovim gets diagnostics, a quick fix, hints, completion and meanings", () => {
  const [, setup] = /```lua\n(-- init\.lua\n[^`]*)```/.exec(readFileSync(project("docs/editor.md"), "utf8"));
  const home = scratch({ "init.lua": setup, "m/entry.lua": `\ufeff${WITH_TYPO}` });
  const env = { ...process.env, XDG_STATE_HOME: home, XDG_CACHE_HOME: home, XDG_DATA_HOME: home };
  const flags = ["--headless", "--clean", "-u", join(home, "init.lua"), "-l", project("editors/test/neovim.lua")];
  const seen = JSON.parse(execFileSync("nvim", [...flags, join(home, "m/entry.lua")], { env, encoding: "utf8" }));
  assert.equal(seen.underlined, "dialy_rate");
  assert.equal(seen.hint, "400 -> 800");
  assert.ok(seen.completions.includes("floor_num"));
  [/from 0 to 1/, /traversals a tick/, /PENALTY = 12/].forEach((told, index) => assert.match(seen.hovers[index], told));
  assert.equal(readFileSync(join(home, "m/entry.lua"), "utf8"), `\ufeff${WITH_TYPO.replace("dialy", "daily")}`);
});
