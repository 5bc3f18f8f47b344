// The start screen, Findings, and installing.

import assert from "node:assert/strict";
import fs from "node:fs";
import { click, field, openPart, pageTest, sees, seesRates } from "./support.js";

const TYPO = "function on_user_spawned(user)\n    user.daily_rat = 5\nend\n";
const doubling = (times) => `function on_user_spawned(user) user.daily_rate = user.daily_rate * ${times} end`;

pageTest("with no mod the page offers the installed ones, a path and a new one", async (rig) => {
  rig.write("game/double/entry.lua", doubling(2));
  rig.write("mine/entry.lua", doubling(3));
  const page = await rig.serve();
  await click(page, "double");
  await seesRates(page, 0, "2", "800");

  await click(page, "Open…");
  const path = page.getByLabel("The path of a mod's folder");
  await path.fill("nowhere");
  await click(page, "Open");
  await sees(page.getByRole("dialog"), "nowhere:");
  await path.fill(`"${rig.path("mine")}"`);
  await click(page, "Open");
  await seesRates(page, 0, "3", "1,200");

  await click(page, "Open…");
  await field(page, "Name").fill("fresh");
  await field(page, "Inside the folder").fill(rig.folder);
  await click(page, "Create");
  await page.getByRole("heading", { name: "fresh" }).waitFor();
  await page.getByRole("slider").first().waitFor();
  assert.match(rig.read("fresh/mod.jsonc"), /"fresh"/);
});

pageTest("a finding shows its line, and its fix mends the file", async (rig) => {
  rig.write("m/entry.lua", TYPO);
  const page = await rig.serve("m");
  await openPart(page, "Findings");
  const finding = page.getByRole("article").filter({ hasText: "unknown-member" });
  await sees(finding, "m/entry.lua:2");
  await sees(finding, "user.daily_rat = 5");
  await click(finding, "Apply fix");
  await sees(page, "No errors or warnings");
  assert.equal(rig.read("m/entry.lua"), TYPO.replace("daily_rat ", "daily_rate "));
});

pageTest("the game version and each mod can be switched", async (rig) => {
  rig.write("mods/a/entry.lua", `${doubling(2)} print("game", ModApiV1.get_game_version())`);
  rig.write("mods/b/entry.lua", `${doubling(3)} function on_day_start() end`);
  const page = await rig.serve("mods");
  await seesRates(page, 0, "6", "2,400");
  await openPart(page, "Findings");
  const panel = page.getByRole("tabpanel");
  await sees(panel, "on_day_start");
  await page.getByRole("combobox", { name: "Game" }).selectOption("0.10.11");
  await sees(panel, "Game 0.10.11");
  await panel.getByRole("switch", { name: "Load b" }).click();
  await sees(panel, "No errors or warnings");
  await panel.getByRole("switch", { name: "Load a" }).click();
  await sees(page, "One mod must stay on");
  await openPart(page, "Curve");
  await seesRates(page, 0, "2", "800");
});

pageTest("Install saves first if asked, and refuses a mod with errors", async (rig) => {
  rig.copyBundled();
  const page = await rig.serve("m");
  await field(page, "Steepness").fill("3");
  await sees(page, "1 unsaved change");
  await click(page, "Install");
  await click(page, "Save and install");
  await sees(page, "Enable it in the game's mod manager, then press F11");
  await sees(page, "luajit-support is missing");
  assert.match(rig.read("game/floor-reward-scaling/entry.lua"), /factor = 3\.0/);
  assert.ok(fs.existsSync(rig.path("game/floor-reward-scaling/towerhost/scaling.lua")));
  await click(page, "Close");

  rig.edit("m/entry.lua", "local curve =", "local curve = =");
  await click(page, "Install");
  await sees(page.getByRole("dialog"), "Didn't install");
  await sees(page.getByRole("dialog"), "local curve = =");
  assert.doesNotMatch(rig.read("game/floor-reward-scaling/entry.lua"), /= =/);
});
