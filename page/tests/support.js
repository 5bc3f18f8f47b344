// What the tests do on a page.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { browser, Rig } from "./rig.js";

after(() => browser.close());

export function block(...lines) {
  const marker = (end) => `-- ===== MOD CONFIGURATION ${end} =====`;
  return [marker("START"), "local config = {", ...lines, "}", marker("END"), ""].join("\n");
}

/** A test that also fails on a script error, or on a request that leaves the page's own address. */
export function pageTest(name, body) {
  test(name, async () => {
    const rig = new Rig();
    try {
      await body(rig);
    } finally {
      await rig.close();
      assert.deepEqual(rig.complaints, []);
    }
  });
}

export const sees = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();
export const click = (scope, name) => scope.getByRole("button", { name, exact: true }).first().click();
export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const settled = (page) => page.locator('[role=tabpanel][aria-busy="false"]').waitFor();

export async function openPart(page, name) {
  await page.getByRole("tab", { name }).click();
  await page.getByRole("tab", { name, selected: true }).waitFor();
  await settled(page);
}

/** Waits until the curve's table has this multiplier and these rates for a floor. */
export async function seesRates(page, floor, ...cells) {
  const values = page.locator("details", { hasText: "Values by floor" });
  if ((await values.getAttribute("open")) === null) await values.locator("summary").click();
  await values.getByRole("row", { name: [floor, ...cells].join(" "), exact: true }).waitFor();
}

export async function hasValue(locator, value) {
  await locator
    .page()
    .waitForFunction(([input, wanted]) => input.value === wanted, [await locator.elementHandle(), value]);
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
  return fs.readFileSync(await file.path(), "utf8");
}

/** Replaces a field's text key by key. */
export async function type(locator, text) {
  await locator.click();
  await locator.press("Control+a");
  await locator.pressSequentially(text, { delay: 30 });
}

/** Presses the mouse for as long as a person does, in which time the page may redraw. */
export const pressMouse = (locator) => locator.click({ delay: 120 });
export const misses = (scope, text) =>
  scope.getByText(text).filter({ visible: true }).first().waitFor({ state: "detached" });

export async function run(page, lua) {
  await field(page, "A line of Lua").fill(lua);
  await page.keyboard.press("Enter");
}

/** A mod that multiplies each rate by its setting `times`, which takes 1 to 5. */
export function writeScaling(rig, folder = "m", parameter = "Min: 1\n    Max: 5\n    Step: 0.5") {
  rig.write(
    `${folder}/entry.lua`,
    `${block("times = 2,")}function on_user_spawned(user) user.daily_rate = user.daily_rate * config.times end`,
  );
  rig.write(`${folder}/mod.jsonc`, JSON.stringify({ id: folder.split("/").at(-1).replace("-old", "") }));
  rig.write(
    `${folder}/metadata.yaml`,
    `Parameters:\n  - Name: times\n    Label: times\n    Type: number\n    Default: 2\n    ${parameter}\n`,
  );
}
