// What the page says is true, and its controls do what they say.

import assert from "node:assert/strict";
import fs from "node:fs";
import {
  click,
  field,
  hasValue,
  misses,
  openPart,
  pageTest,
  pressMouse,
  run,
  sees,
  seesRates,
  type,
  writeScaling,
} from "./support.js";

const CASH = "ModApiV1.get_game_world().modify_player_cash";

pageTest("a hook's error shows each time, and each part of the cash has its source", async (rig) => {
  rig.write(
    "m/entry.lua",
    `function on_game_state_ready() ${CASH}(10000, "x") end function on_game_host_eod() error("again") end`,
  );
  const page = await rig.serve("m");
  await openPart(page, "Tower");
  for (const day of [1, 2]) {
    await pressMouse(page.getByRole("button", { name: "End the day" }));
    await sees(page, `Days ended ${day}`);
    await sees(page.locator(".echo"), "again");
  }
  await pressMouse(page.getByRole("button", { name: /^player_cash_balance/ }));
  await sees(page, "10000 → 20000 by m/entry.lua:1");
  await sees(page, /20000 → \d+ by the game/);
  await openPart(page, "Console");
  await run(page, "game.world.player_cash_balance = 5");
  await openPart(page, "Tower");
  await sees(page, "20000 → 5 by the console");
});

pageTest("both sides of a clash are marked, and a mod is switched on again with the mouse", async (rig) => {
  for (const name of ["a", "a-old"]) writeScaling(rig, `mods/${name}`);
  rig.write("mods/b/entry.lua", "function on_user_spawned(user) user.daily_rate = 7 end");
  const page = await rig.serve("mods");
  await openPart(page, "Findings");
  for (const text of ["clashes with a", "clashes with b", "shares its id", "isn't loaded"]) await sees(page, text);
  await misses(page, "✓ fine");
  const toggle = page.getByRole("complementary").getByRole("switch", { name: "Load b" });
  await pressMouse(toggle);
  await sees(page, "1 off");
  await pressMouse(toggle);
  await misses(page, "1 off");
});

pageTest("saves are followed after one of the open mods is deleted", async (rig) => {
  for (const name of ["a", "b"]) writeScaling(rig, name);
  const page = await rig.serve("a", "b");
  await seesRates(page, 0, "4", "1,600");
  fs.rmSync(rig.path("b"), { recursive: true });
  rig.edit("a/entry.lua", "times = 2", "times = 5");
  await page.getByRole("row", { name: /^0 5 2,000/ }).waitFor();
});

pageTest("a player gets a line for each installed mod, which leads to its findings", async (rig) => {
  rig.write("game/bad/entry.lua", "function on_game_host_eod() error('boom') end");
  rig.write("game/deep/inner/entry.lua", "print(1)");
  rig.write("game/good/entry.lua", "function on_device_spawned(it) it.price = 1 end");
  rig.write("game/huge/entry.lua", " ".repeat(17 << 20));
  rig.write("game/typo/entry.lua", "function on_user_spawned(user) user.dayly_rate = 1 end");
  const page = await rig.serve();
  await sees(page, "one folder too deep");
  await sees(page, "larger than the limit");
  await pressMouse(page.getByRole("button", { name: "Check my installed mods" }));
  for (const name of [/bad ✕ fails/, /good ✓ works/, /typo ! runs, with \d problems?/])
    await page.getByRole("row", { name }).waitFor();
  await sees(page, "Game 0.13.4");
  assert.notEqual(await page.evaluate(() => document.activeElement.tagName), "BODY");
  await pressMouse(page.getByRole("button", { name: "fails" }));
  await sees(page.getByRole("article"), "boom");
  await misses(page, "dayly_rate");
  await page.getByRole("combobox", { name: "Game" }).selectOption("0.10.11");
  await sees(page, "Game 0.10.11");
});

pageTest("a solve names its range and the value outside it, and a fix names its file", async (rig) => {
  writeScaling(rig);
  rig.edit("m/metadata.yaml", "Default: 2", "Default: 3");
  const page = await rig.serve("m");
  await click(page, "Solve for a target…");
  await type(field(page, "Daily rate, from 400"), "3200\n");
  await sees(page, "times from 1 to 5, its range in metadata.yaml");
  await sees(page, "Outside that range, 8 would");
  await page.keyboard.press("Escape");
  await openPart(page, "Findings");
  await pressMouse(page.getByRole("button", { name: "Apply fix" }));
  await sees(page, "Changed metadata.yaml");
  rig.edit("m/entry.lua", "times = 2", "times = 9");
  await sees(page, "The file's value isn't one that metadata.yaml allows");
});

pageTest("keys work as mods name them, and a new floor shows", async (rig) => {
  rig.write(
    "m/entry.lua",
    `function on_device_spawned(it) it.price = 1 end
    function on_game_state_ready() Mod.get_node("/root/DebugLayer").register_cmd("go", function() end) end
    function on_player_input(e) if e.keycode == 46 and e.shift_pressed then print("faster") end end`,
  );
  const page = await rig.serve("m");
  await openPart(page, "Tower");
  await type(field(page, "Key"), "SHIFT+>\n");
  await sees(page, "faster");
  await type(field(page, "Key"), "f11\n");
  await sees(page, "F11 took commands away");
  assert.ok(await page.getByLabel("Only what changed").isChecked());
  await pressMouse(page.getByRole("button", { name: "Build a floor" }));
  await sees(page, "Floor 7");
});

pageTest("the console has help, completion, several lines, a history and Stop", async (rig) => {
  rig.write(
    "m/entry.lua",
    "local days = 0 function on_game_host_eod() days = days + 1 assert(days < 3, 'third day') end",
  );
  const page = await rig.serve("m", "--max-seconds", "100000", "--max-script-instructions", "1000000000000");
  await openPart(page, "Console");
  const [line, log] = [field(page, "A line of Lua"), page.getByRole("log")];
  await type(line, "help\n");
  await sees(page, "Tab completes a name");
  await type(line, "game.spawn_u");
  await line.press("Tab");
  await hasValue(line, "game.spawn_user");
  await line.press("ArrowUp");
  await line.press("ArrowDown");
  await hasValue(line, "game.spawn_user");
  await run(page, "-- a comment\nprint(game.find('user1').username .. '!')");
  await sees(log, "user1!");
  await run(page, "half = 'done' while true do end");
  await pressMouse(page.getByRole("button", { name: "Stop" }));
  await run(page, "tostring(half) .. '?'");
  await sees(log, "nil?");
  await page.reload();
  await line.press("ArrowUp");
  await hasValue(line, "tostring(half) .. '?'");
  await openPart(page, "Findings");
  await pressMouse(page.getByRole("button", { name: "Play it" }));
  await sees(log, "third day");
});
