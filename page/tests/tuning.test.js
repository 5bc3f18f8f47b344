// Settings, Curve and Playthrough.

import assert from "node:assert/strict";
import { block, click, download, field, hasValue, openPart, pageTest, sees, seesRates, settled } from "./support.js";

pageTest("a drag redraws the curve before it ends, and only Save writes the file", async (rig) => {
  rig.copyBundled();
  const [page, before] = [await rig.serve("m"), rig.read("m/entry.lua")];
  await sees(page, "How fast the curve rises");
  await seesRates(page, 6, "7", "2,800");
  const { x, y, width, height } = await field(page, "Steepness, slider").boundingBox();
  await page.mouse.move(x + width / 4, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: 20 });
  await seesRates(page, 6, "16", "6,400", "2,800");
  await page.mouse.up();
  await sees(page, "In the file: 2");
  await sees(page, "1 unsaved change");
  assert.equal(rig.read("m/entry.lua"), before);

  await click(page, "Revert");
  await hasValue(field(page, "Steepness"), "2");
  await field(page, "Steepness").fill("1.5");
  await page.getByRole("combobox", { name: "Curve" }).selectOption("Linear");
  await sees(page, "2 unsaved changes");
  await click(page, "Undo Curve");
  await sees(page, "1 unsaved change");
  await click(page, "Save to file");
  await sees(page, "Same as the file");
  assert.equal(rig.read("m/entry.lua"), before.replace("factor = 2.0", "factor = 1.5"));
});

pageTest("each type gets its control, and a refused value says why", async (rig) => {
  const config = block("on = true,", "count = 3,", 'name = "a",', "list = {1, 2},");
  rig.write("m/entry.lua", `${config}print(config.on, config.count, config.name, #config.list)`);
  rig.write("m/mod.jsonc", '{"id": "m"}');
  rig.write("m/metadata.yaml", "Parameters:\n  - Name: count\n    Type: integer\n    Min: 1\n    Max: 9\n");
  const page = await rig.serve("m");
  await page.getByRole("switch", { name: "on" }).uncheck();
  await field(page, "name").fill('b"c');
  await field(page, "count").fill("12");
  await sees(page, "The value must be 1 to 9");
  await field(page, "count, slider").press("ArrowLeft");
  assert.equal(await field(page, "list").isEditable(), false);
  await openPart(page, "Console");
  await sees(page, 'false 2 b"c 2');
});

pageTest("the curve shows values, keeps a pin, and downloads what the command prints", async (rig) => {
  rig.copyBundled();
  const page = await rig.serve("m");
  const plot = page.getByRole("group", { name: "Daily rate by floor" });
  const { width } = await plot.boundingBox();
  await plot.hover({ position: { x: width - 5, y: 80 } });
  await sees(plot, "Floor 20");
  await page.mouse.move(0, 0);
  await plot.press("Home");
  await plot.press("ArrowRight");
  await plot.press("ArrowRight");
  await sees(plot, "2,000 ×5");

  await field(page, "Steepness").fill("3");
  await seesRates(page, 6, "10", "4,000", "2,800");
  await click(page, "Pin curve");
  await click(page, "Revert");
  await seesRates(page, 6, "7", "2,800", "4,000");
  assert.match(await download(page, "Download SVG"), /<svg.*Pin 1: factor = 3/s);
  const csv = await download(page, "Download CSV");
  for (const { floor, multiplier, daily_rate } of rig.records("point", "curve", "m", "--set", "factor=3")) {
    assert.match(csv, new RegExp(`^Pin 1: factor = 3,${floor},400,${multiplier}(\\.0)?,${daily_rate}\\r?$`, "m"));
  }
  await click(page, "Remove Pin 1: factor = 3");
  await field(page, "Last floor").fill("30");
  await field(page, "Base rate").focus();
  await seesRates(page, 30, "11", "4,400");
});

pageTest("a save shows what it changed, and the page keeps its place and its unsaved settings", async (rig) => {
  rig.copyBundled();
  const page = await rig.serve("m");
  await field(page, "Steepness").fill("3");
  await seesRates(page, 6, "10", "4,000", "2,800");
  await field(page, "Steepness, slider").focus();
  rig.write(
    "m/entry.lua",
    rig.read("m/entry.lua").replace("apply(before,", "apply(before * 2,").replace("5.0,", "6.0,"),
  );
  await seesRates(page, 6, "20", "8,000", "5,600", "4,000");
  await sees(page, "21 floors changed: floor 20 most");
  await hasValue(field(page, "Highest random multiplier"), "6");
  await hasValue(field(page, "Steepness"), "3");
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Steepness, slider");
  await click(page, "Remove Before the last save");
  await seesRates(page, 6, "20", "8,000", "5,600");
});

pageTest("solving sets the value that reaches a target, or says that none does", async (rig) => {
  rig.copyBundled();
  const page = await rig.serve("m");
  await click(page, "Solve for a target…");
  await field(page, "Floor").fill("6");
  await field(page, "Daily rate, from 400").fill("99999");
  await click(page, "Solve");
  await sees(page, "its range in metadata.yaml");
  await field(page, "Daily rate, from 400").fill("2200");
  await click(page, "Solve");
  await seesRates(page, 6, "5.5", "2,200", "2,800");

  await click(page, "Solve for a target…");
  await page.getByLabel("To reach").selectOption({ index: 1 });
  await field(page, "Day").fill("2");
  await field(page, "Times the income of no mods").fill("6");
  await click(page, "Solve");
  await sees(page, /Steepness is now 3\.\d+, which gives (6|5\.9\d|6\.0\d)\./);
});

pageTest("the playthrough has the command's figures, its band and its assumptions", async (rig) => {
  rig.copyBundled();
  const page = await rig.serve("m");
  await openPart(page, "Playthrough");
  await field(page, "Days").fill("10");
  await field(page, "Steepness").fill("3");
  const last = rig.records("day", "simulate", "m", "--days", "10", "--set", "factor=3").at(-1);
  const shown = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });
  await sees(page, `Income on day 10 ×${shown(last.ratio)}`);
  await settled(page);
  await sees(page, `Cash ${shown(last.cash)}`);
  const plot = page.getByRole("group", { name: "Daily income by day" });
  await plot.press("End");
  await sees(plot, `${shown(last.income)} ${shown(last.low)} to ${shown(last.high)}`);
  assert.equal(await plot.locator(".band").count(), 2);
  await sees(page, /every 2 days/);
  assert.match(await download(page, "Download CSV"), /^no mods,10,/m);
});
