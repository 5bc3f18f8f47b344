// What the page says when something goes wrong, and what it is like for every reader.

import assert from "node:assert/strict";
import fs from "node:fs";
import { block, click, field, hasValue, openPart, pageTest, sees, seesRates, settled } from "./support.js";

const STUCK = "string.find(('a'):rep(40), ('a*'):rep(40) .. 'b')";
const scaling = (first = "") => `${block("times = 2,")}${first}
function on_user_spawned(user) user.daily_rate = user.daily_rate * config.times end`;
const recovers = (page) => page.getByText("last good result").waitFor({ state: "detached" });

pageTest("a broken save shows its error over the last good result", async (rig) => {
  rig.write("m/entry.lua", scaling());
  const page = await rig.serve("m");
  await field(page, "times").fill("3");
  await seesRates(page, 0, "3", "1,200", "800");
  const breakages = [
    [scaling().replace("2,", '"2,'), "syntax-error"],
    [scaling("error('no good')"), "no good"],
    [null, "entry.lua"],
  ];
  for (const [source, cause] of breakages) {
    if (source) rig.write("m/entry.lua", source);
    else fs.rmSync(rig.path("m/entry.lua"));
    await sees(page, "Below is the last good result");
    await sees(page.locator(".trouble"), cause);
    await seesRates(page, 0, "3", "1,200", "800");
    await hasValue(field(page, "times"), "3");
    rig.write("m/entry.lua", scaling());
    await recovers(page);
  }
  await sees(page, "1 unsaved change");
});

pageTest("a mod that is broken from the start says so, and follows its first good save", async (rig) => {
  rig.write("m/entry.lua", "function (");
  const page = await rig.serve("m");
  await sees(page.locator(".trouble"), "m/entry.lua:1");
  rig.write("m/entry.lua", scaling());
  await seesRates(page, 0, "2", "800");
});

pageTest("a stuck mod is named, and the next save runs", async (rig) => {
  rig.write("m/entry.lua", scaling());
  const page = await rig.serve("m", "--max-seconds", "3");
  await seesRates(page, 0, "2", "800");
  rig.write("m/entry.lua", scaling(STUCK));
  await sees(page.locator(".trouble"), "limit-exceeded");
  await sees(page, "last good result");
  rig.write("m/entry.lua", scaling().replace("2,", "5,"));
  await seesRates(page, 0, "5", "2,000", "800");
  await recovers(page);
});

pageTest("a slow answer gives way to a newer one", async (rig) => {
  rig.write("m/entry.lua", scaling(`if config.times == 3 then ${STUCK} end`));
  const page = await rig.serve("m", "--max-seconds", "100000");
  await seesRates(page, 0, "2", "800");
  await field(page, "times").fill("3");
  await sees(page, "Working…");
  await field(page, "times").fill("4");
  await seesRates(page, 0, "4", "1,600", "800");
  await settled(page);
});

pageTest("a second tab shows the same, and both tell when the server stops", async (rig) => {
  rig.write("m/entry.lua", scaling());
  const first = await rig.serve("m");
  await field(first, "times").fill("3");
  const second = await rig.openTab();
  await hasValue(field(second, "times"), "3");
  await field(second, "times").fill("4");
  await hasValue(field(first, "times"), "4");
  await seesRates(first, 0, "4", "1,600", "800");
  await click(second, "Save to file");
  await sees(first, "Same as the file");

  rig.server.kill();
  for (const page of [first, second]) {
    await sees(page, "towerhost has stopped");
    assert.ok(await page.locator(".app").evaluate((app) => app.inert));
  }
});

pageTest("a mod's names, prints and source stay text", async (rig) => {
  const markup = "<img src=x class=made>";
  const hook = `function on_user_spawned(user) user.username = "${markup}" user.daily_rate = 7 end`;
  rig.write("m/entry.lua", `${block(`key = "${markup}",`)}print(config.key) ${hook} function on_tick() end`);
  rig.write("m/mod.jsonc", JSON.stringify({ id: markup }));
  rig.write("m/metadata.yaml", `Parameters:\n  - Name: key\n    Label: ${markup}\n    Description: a ${markup}\n`);
  const page = await rig.serve("m");
  await sees(page.getByRole("banner"), markup);
  await sees(page.getByRole("complementary"), `a ${markup}`);
  for (const part of ["Tower", "Findings", "Console"]) {
    await openPart(page, part);
    await sees(page.getByRole("tabpanel"), markup);
    assert.equal(await page.locator(".made").count(), 0);
  }
});

pageTest("each part fits a phone's width, has named controls, and is reached by keyboard", async (rig) => {
  rig.copyBundled();
  const page = await rig.serve("m");
  await page.setViewportSize({ width: 380, height: 800 });
  await page.getByRole("tab", { name: "Console" }).focus();
  for (const name of ["Curve", "Playthrough", "Network", "Tower", "Screen", "Findings", "Changes", "Console"]) {
    await page.keyboard.press("ArrowRight");
    await page.getByRole("tab", { name, selected: true }).waitFor();
    await settled(page);
    const isTooWide = (elements) => elements.some((it) => it.scrollWidth > it.clientWidth);
    assert.equal(await page.locator("html, .panel, .settings-list, .bar").evaluateAll(isTooWide), false, name);
    const unnamed = /- (button|textbox|spinbutton|slider|combobox|switch|checkbox|link)( \[.*\])?(:.*)?$/m;
    assert.doesNotMatch(await page.locator("body").ariaSnapshot(), unnamed);
  }
  for (const it of [page.getByRole("heading", { level: 1 }), page.getByRole("button", { name: "Install" })]) {
    const { x, width } = await it.boundingBox();
    assert.ok(width > 50 && x + width <= 380);
  }
  const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
});
