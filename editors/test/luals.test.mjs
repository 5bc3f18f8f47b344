// The editor types of `new` and `init`, as lua-language-server takes them.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, cpSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { project, scratch } from "./support.mjs";

/** Each warning and error as `file:line code`. */
function problems(folder) {
  const logs = scratch();
  const flags = ["--check", folder, "--checklevel", "Warning", "--check_format", "json", "--logpath", logs];
  const { stdout } = spawnSync("lua-language-server", flags, { encoding: "utf8" });
  assert.match(stdout, /Diagnosis complete/);
  const report = join(logs, "check.json");
  const files = Object.entries(existsSync(report) ? JSON.parse(readFileSync(report, "utf8")) : {});
  const found = files.flatMap(([uri, all]) => all.map((it) => `${uri.split("/").pop()}:${it.range.start.line + 1} ${it.code}`));
  return [...new Set(found)].sort();
}

function newMod() {
  const folder = join(scratch(), "my mod");
  execFileSync("towerhost", ["new", folder]);
  return folder;
}

test("a new mod and its types have nothing wrong", () => {
  const folder = newMod();
  assert.deepEqual(problems(folder), []);
  // As a library, the types themselves wouldn't be checked.
  renameSync(join(folder, "types"), join(folder, "checked"));
  assert.deepEqual(problems(folder), []);
});

test("a mistyped member is found in a hook, behind a global and in a spec", () => {
  const folder = newMod();
  const entry = readFileSync(join(folder, "entry.lua"), "utf8").replace("location.floor_num", "location.floor_nmu");
  const lines = entry.split("\n");
  writeFileSync(join(folder, "entry.lua"), `${entry}print(ModApiV1.get_game_world().n_dyas)\n`);
  writeFileSync(join(folder, "spec/typo_spec.lua"), "print(game.spawn_user {}.dialy_rate)\n");
  assert.deepEqual(problems(folder), [
    `entry.lua:${lines.findIndex((line) => line.includes("floor_nmu")) + 1} undefined-field`,
    `entry.lua:${lines.length} undefined-field`,
    "typo_spec.lua:1 undefined-field",
  ]);
});

test("Arrays, nodes and callbacks pass as mods use them", () => {
  const folder = newMod();
  const code = `
    for index, device in ModApiV1.get_devices():iter() do print(index, device.price) end
    local floors = ModApiV1.get_game_world().locations
    print(#floors, floors:size(), floors[0].floor_num, Array.create():is_empty())
    local button = create_node("Button", "button")
    button.text = "Pay"
    button.connect("pressed", function() Mod.call("reload", 1, 2) end)
    Mod.add_child(button)
  `;
  appendFileSync(join(folder, "entry.lua"), code);
  assert.deepEqual(problems(folder), []);
});

test("the bundled mods have nothing wrong after init", () => {
  for (const name of ["party-rewards", "rat-fight-payouts"]) {
    const folder = join(scratch(), name);
    cpSync(project(`mods/${name}`), folder, { recursive: true });
    execFileSync("towerhost", ["init", folder]);
    assert.deepEqual(problems(folder), [], name);
  }
});
