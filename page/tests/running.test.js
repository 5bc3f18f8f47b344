// Network, Screen and Changes, and what Playthrough and Settings have besides.

import assert from "node:assert/strict";
import { block, click, field, misses, openPart, pageTest, pressMouse, sees, type, writeScaling } from "./support.js";

const SHOP = `
local function add(parent, class, text)
  local node = create_node(class, "")
  if text then node.text = text end
  parent.add_child(node)
  return node
end
function on_game_state_ready()
  local box = add(add(ModApiV1.get_base_ui(), "PanelContainer"), "VBoxContainer")
  local status = add(box, "Label", "Nothing yet")
  for item = 1, 10 do
    add(add(box, "HBoxContainer"), "Button", "Buy").connect("pressed", function() status.text = "Bought " .. item end)
  end
  add(box, "LineEdit").connect("text_submitted", function(text) status.text = "Hello " .. text end)
  local list = add(box, "OptionButton")
  list.add_item("red") list.add_item("blue")
  list.connect("item_selected", function(index) status.text = "Colour " .. index end)
  local dialog = add(box, "ConfirmationDialog")
  dialog.dialog_text = "Sell all?"
  dialog.connect("confirmed", function() status.text = "Sold" end)
  add(box, "Button", "Sell").connect("pressed", function() dialog.popup_centered() end)
end`;

pageTest("the network shows each day's load and trouble, and an object's writes", async (rig) => {
  rig.write(
    "m/entry.lua",
    `function on_device_spawned(it) local logic = it.logic_controller
    if logic.is_network_switch then logic.installed_nbw = 0 end it.warranty_period_remaining = 0 end
    function on_game_state_ready() ModApiV1.get_game_world().device_failure_controller.occurence_rate = 1 end`,
  );
  const page = await rig.serve("m");
  await openPart(page, "Network");
  await type(field(page, "Days"), "6\n");
  await sees(page, "Day 6");
  await sees(page.getByRole("region", { name: "Floor 3", exact: true }), /^! Switches \d+\/0/);
  await page
    .getByRole("button", { name: /% served/ })
    .first()
    .waitFor();
  await page
    .getByRole("img", { name: /failed/ })
    .first()
    .waitFor();
  await pressMouse(page.getByRole("region", { name: "Floor 3", exact: true }).getByText("▪").last());
  await pressMouse(page.getByRole("button", { name: /^installed_nbw/ }));
  await sees(page, /→ 0 by m\/entry.lua:2/);
  await field(page, "Day").press("Home");
  await sees(page, "Day 1");
  assert.equal(await page.getByRole("region", { name: /^Floor/ }).count(), 2);
});

pageTest("a mod's controls are drawn, and each use reaches that very one", async (rig) => {
  rig.write("m/entry.lua", SHOP);
  const page = await rig.serve("m");
  await openPart(page, "Screen");
  const canvas = page.locator(".canvas");
  await sees(page, "approximate");
  await pressMouse(canvas.getByRole("button", { name: "Buy" }).nth(6));
  await sees(canvas, "Bought 7");
  rig.edit("m/entry.lua", "Bought ", "Got ");
  await sees(canvas, "Got 7");
  await type(canvas.getByRole("textbox"), "<b>you\n");
  await sees(canvas, "Hello <b>you");
  await canvas.getByRole("combobox").selectOption("blue");
  await sees(canvas, "Colour 1");
  await click(canvas, "Sell");
  await sees(canvas, "Sell all?");
  await click(canvas, "OK");
  await sees(canvas, "Sold");
  await misses(canvas, "Sell all?");
});

pageTest("Changes tells what the last save did", async (rig) => {
  writeScaling(rig);
  const page = await rig.serve("m");
  await openPart(page, "Changes");
  await sees(page, "Nothing has been saved yet");
  rig.edit("m/entry.lua", "config.times end", "config.times + 1 end");
  await page.getByRole("row", { name: "curve daily rate on floor 20 800 801" }).waitFor();
  rig.edit("m/entry.lua", "function on_", "-- a comment\nfunction on_");
  await sees(page, "nothing changed");
});

pageTest("a timed mod's playthrough is provisional first, with a ledger and what wasn't counted", async (rig) => {
  rig.write(
    "m/entry.lua",
    `${block("tax = 1,")}local frames = 0
    function on_game_tick() frames = frames + 1 end
    function on_game_host_eod() local world = ModApiV1.get_game_world() world.elevator_fee_per_floor = 3 world.modify_player_cash(-config.tax, "Tax", 3) end`,
  );
  const page = await rig.serve("m");
  await page.getByRole("tab", { name: "Playthrough" }).click();
  await sees(page, "Provisional");
  await type(field(page, "Towers"), "1\n");
  await type(field(page, "Days"), "2\n");
  await page.getByRole("row", { name: "Tax -2 0" }).waitFor();
  await misses(page, "Provisional");
  await sees(page, "GameWorld.elevator_fee_per_floor");
});

pageTest("settings can be searched", async (rig) => {
  const keys = ["switch", "router", "server", "ups", "tap", "lamp", "rack", "cable"].map(
    (name) => `${name}_price = 1,`,
  );
  rig.write("m/entry.lua", `${block(...keys)}for _ in pairs(config) do end`);
  const page = await rig.serve("m");
  await type(field(page, "Find a setting"), "price rou");
  assert.deepEqual(await page.locator(".setting label").filter({ visible: true }).allTextContents(), ["router_price"]);
});
