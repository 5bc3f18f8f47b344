// Tower and Console.

import assert from "node:assert/strict";
import { block, click, field, hasValue, openPart, pageTest, run, sees } from "./support.js";

const DEVICE_MOD = `${block("times = 2,")}function on_device_spawned(device)
    local logic = device.logic_controller
    if logic then logic.installed_nbw = logic.installed_nbw * config.times end
end`;

const PANEL_MOD = `
local function pay(amount) ModApiV1.get_game_world().modify_player_cash(amount, "gift", 1) end
function on_mod_load() print("loaded") end
function on_game_state_ready()
    local button = create_node("Button", "Gift")
    button.text = 'Pay "7"'
    button.connect("pressed", function() pay(7) end)
    Mod.add_child(button)
end
function on_player_input(event)
    if event.get_class() == "InputEventKey" and event.is_pressed() and event.get_keycode() == 77 then pay(500) end
end
function on_game_host_eod() print("good night") end`;

pageTest("a mod of devices opens on the tower, where a number leads to its line", async (rig) => {
  rig.write("m/entry.lua", DEVICE_MOD);
  const page = await rig.serve("m");
  await page.getByRole("tab", { name: "Tower", selected: true }).waitFor();
  const floor = page.getByRole("region", { name: "Floor 1", exact: true });
  await sees(page, "Disco Micro");
  assert.equal(await page.getByText("resident").count(), 0);
  await page.getByLabel("Only what changed").uncheck();
  await sees(floor, "resident");
  await click(floor, "installed_nbw 25 → 50");
  await sees(floor, "25 → 50 by m/entry.lua:8 in on_device_spawned");
  await sees(floor, "logic.installed_nbw * config.times");

  await click(page, "Build a floor");
  await sees(page, "Floor 7");
  await field(page, "times").fill("3");
  await sees(floor, "25 → 75 by m/entry.lua:8");
  await sees(page, "Floor 7");
  await page.getByLabel("Only what changed").check();
  await page.getByText("Floor 7").waitFor({ state: "detached" });
  await openPart(page, "Curve");
  await sees(page, "leave new users' rates alone");
});

pageTest("a player's steps reach the mod, and a save plays them again", async (rig) => {
  rig.write("m/entry.lua", PANEL_MOD);
  const page = await rig.serve("m");
  await sees(page, "No settings");
  await click(page, 'Pay "7"');
  await sees(page, "Cash 10,007");
  await field(page, "Key").fill("m");
  await click(page, "Press");
  await sees(page, "Cash 10,507");
  rig.edit("m/entry.lua", "pay(500)", "pay(900)");
  await sees(page, "Cash 10,907");
  await click(page, "Reload (F11)");
  await sees(page, /^reloaded$/);
  await sees(page, "Cash 10,907");
  await click(page, "End the day");
  await sees(page, "good night");
  await click(page, "Start over");
  await sees(page, "Cash 10,000");
  await click(page.getByRole("group", { name: "Keys" }), "m");
  await sees(page, "Cash 10,900");
  assert.deepEqual(await page.getByRole("group", { name: "Keys" }).getByRole("button").allTextContents(), ["m"]);
});

pageTest("the console runs lines in the tower's world", async (rig) => {
  rig.copyBundled();
  const page = await rig.serve("m");
  await openPart(page, "Console");
  const log = page.getByRole("log");
  await sees(log, "floor 1:");
  await run(page, "u = game.spawn_user{floor = 40, daily_rate = 100}");
  await run(page, "u.daily_rate + 1");
  await sees(log, "1180");
  await run(page, "u.daily_rat");
  await sees(log, "daily_rate`?");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await hasValue(field(page, "A line of Lua"), "u.daily_rate + 1");
  await openPart(page, "Tower");
  await sees(page.getByRole("region", { name: "Floor 40" }), "100 → 1179");
});

pageTest("a line that never ends is stopped, and isn't played again", async (rig) => {
  rig.write("m/entry.lua", "print('here')");
  const page = await rig.serve("m", "--max-seconds", "3", "--max-script-instructions", "1000000");
  await openPart(page, "Console");
  await run(page, "kept = 41");
  await run(page, "while true do end");
  await sees(page.getByRole("log"), "instructions");
  await run(page, "string.find(('a'):rep(40), ('a*'):rep(40) .. 'b')");
  await sees(page, "last good result");
  await run(page, "kept + 1");
  await sees(page.getByRole("log"), "42");
  assert.doesNotMatch(await page.getByRole("log").innerText(), /while true|string\.find/);
});
