// No value is saved or lost against the author's will.

import assert from "node:assert/strict";
import fs from "node:fs";
import {
  click,
  field,
  hasValue,
  misses,
  pageTest,
  pressMouse,
  sees,
  seesRates,
  type,
  writeScaling,
} from "./support.js";

const named = (page, name) => page.getByRole("button", { name, exact: true });

pageTest("a field that is refused says why, stays, and saves nothing", async (rig) => {
  writeScaling(rig);
  const [page, before] = [await rig.serve("m"), rig.read("m/entry.lua")];
  for (const [text, why] of [
    ["10", "must be 1 to 5"],
    ["1,5", "use a period"],
    ["3abc", "must be a number"],
    ["abc", "must be a number"],
    ["1e", "must be a number"],
  ]) {
    await type(field(page, "times"), text);
    await pressMouse(page.getByRole("heading", { name: "Settings" }));
    await sees(page, why);
    await sees(page, "A value isn't allowed");
    await hasValue(field(page, "times"), text);
    await named(page, "Save to file").click({ force: true });
    await seesRates(page, 0, "2", "800");
    assert.equal(rig.read("m/entry.lua"), before);
  }
  await type(field(page, "times"), "4");
  await pressMouse(named(page, "Undo times"));
  await sees(page, "Same as the file");
  await hasValue(field(page, "times"), "2");
});

pageTest("a slider gives round values and both ends, and the arrows move by the step", async (rig) => {
  writeScaling(rig, "m", "Min: 0.1\n    Max: 1000\n    Step: 1");
  const page = await rig.serve("m");
  await pressMouse(field(page, "times, slider"));
  assert.match(await field(page, "times").inputValue(), /^\d{3}$/);
  await page.keyboard.press("End");
  await hasValue(field(page, "times"), "1000");
  await field(page, "times").press("ArrowDown");
  await hasValue(field(page, "times"), "999");
  await field(page, "times, slider").press("Home");
  await hasValue(field(page, "times"), "0.1");
});

pageTest("an unsaved value outlives a broken block, a cancelled solve and Open", async (rig) => {
  writeScaling(rig);
  const [page, source] = [await rig.serve("m"), rig.read("m/entry.lua")];
  await type(field(page, "times"), "3");
  await seesRates(page, 0, "3", "1,200", "800");
  for (const broken of ["", source.replace("START", "STRAT")]) {
    rig.write("m/entry.lua", broken);
    await page.getByRole("row", { name: /^0 [12] / }).waitFor();
    rig.write("m/entry.lua", source);
    await page.getByRole("row", { name: /^0 3 1,200 800/ }).waitFor();
  }
  await click(page, "Solve for a target…");
  const answered = page.waitForResponse((it) => it.request().postData()?.includes('"solve"'));
  await page.route(
    "**/action",
    async (route) => {
      await page.getByRole("dialog").waitFor({ state: "detached" });
      await route.continue();
    },
    { times: 1 },
  );
  await click(page, "Solve");
  await page.keyboard.press("Escape");
  await answered;
  await pressMouse(named(page, "Open…"));
  await sees(page, "Opening another mod drops 1 unsaved change");
  await click(page, "Save, then open");
  await sees(page, "A new mod");
  assert.match(rig.read("m/entry.lua"), /times = 3,/);
});

pageTest("two mods' changes are marked and named, and one that can't be written is told", async (rig) => {
  for (const name of ["a", "b"]) writeScaling(rig, `mods/${name}`);
  const page = await rig.serve("mods");
  for (const index of [0, 1]) await type(field(page, "times").nth(index), "3");
  await sees(page, "2 unsaved changes in a, b");
  for (const summary of await page.locator(".mod summary").all()) {
    await pressMouse(summary);
    await sees(summary, "1 unsaved");
  }
  fs.chmodSync(rig.path("mods/b/entry.lua"), 0o444);
  await pressMouse(named(page, "Save to file"));
  await sees(page, /[Bb] wasn't saved: .* a was saved/);
  await sees(page, "1 unsaved change in b");
  fs.chmodSync(rig.path("mods/b/entry.lua"), 0o644);
  await pressMouse(named(page, "Save to file"));
  await sees(page, "Saved to entry.lua of b");
  await misses(page, "wasn't saved");
});

pageTest("each mod's install has an outcome, and a copy that isn't loaded stays out", async (rig) => {
  for (const name of ["a", "a-old", "b", "c"]) writeScaling(rig, `mods/${name}`);
  rig.edit("mods/a-old/entry.lua", "times = 2", "times = 1");
  rig.write("mods/b/entry.lua", "error('no')");
  const page = await rig.serve("mods");
  await pressMouse(named(page, "Install"));
  await click(page.getByRole("dialog"), "Install");
  await sees(page, "2 of 4 mods installed");
  assert.match(
    await page.getByRole("dialog").innerText(),
    /Didn't install a-old.*Didn't install b.*Installed a .*Installed c /s,
  );
  assert.match(rig.read("game/a/entry.lua"), /times = 2/);
});

pageTest(
  "ranges are typed in any order, a pin outlives another base, and a notice goes with its cause",
  async (rig) => {
    writeScaling(rig);
    const page = await rig.serve("m");
    await seesRates(page, 0, "2", "800");
    await click(page, "Pin curve");
    await type(field(page, "times"), "3");
    await click(page, "Save to file");
    await sees(page, "Before the last save");
    await click(page, "Pin curve");
    await sees(page, "Pin 1: the first settings");
    await sees(page, "Pin 2: times = 3");
    await type(field(page, "Base rate"), "-5\n");
    await sees(page, "The base rate can be 1 to");
    await type(field(page, "Base rate"), "500\n");
    await misses(page, "The base rate can be");
    await type(field(page, "Floors"), "30\n");
    await seesRates(page, 50, "3", "1,500");
    await type(field(page, "Base rate"), "400\n");
    await sees(page, "Pin 2: times = 3");
    await page.getByRole("tab", { name: "Playthrough" }).click();
    await type(field(page, "Days"), "-5\n");
    await sees(page, "The number of days can be 1 to 1000, not -5");
  },
);
