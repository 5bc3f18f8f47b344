// The `page` benchmark's second half: the same moves and saves, until Chromium has drawn the curve.

import { setTimeout as sleep } from "node:timers/promises";
import { browser, Rig } from "./tests/rig.js";

const MOVES = 5000;

const rig = new Rig();
rig.copyBundled();
const [page, source] = [await rig.serve("m"), rig.read("m/entry.lua")];
await page.locator(".plot .current").waitFor();

await page.evaluate(() => {
  const shape = () => document.querySelector(".plot .current .line").getAttribute("d");
  /** Resolves to the time of the first frame in which the curve has another shape. */
  window.nextCurve = async () => {
    const before = shape();
    do await new Promise(requestAnimationFrame);
    while (shape() === before);
    return Date.now();
  };
});

/** Gives the milliseconds of each move. */
function slide(moves) {
  return page.evaluate(async (moves) => {
    const [slider, times] = [document.querySelector("[type=range]"), []];
    while (times.length < moves) {
      const [moved, drawn] = [Date.now(), window.nextCurve()];
      slider.value = slider.valueAsNumber >= 5 ? 3 : slider.valueAsNumber + 0.1;
      slider.dispatchEvent(new Event("input"));
      times.push((await drawn) - moved);
    }
    return times;
  }, moves);
}

async function heap() {
  const tools = await page.context().newCDPSession(page);
  await tools.send("HeapProfiler.collectGarbage");
  return (await tools.send("Runtime.getHeapUsage")).usedSize;
}

const p95 = (times) => times.sort((a, b) => a - b)[Math.round((times.length - 1) * 0.95)];
const row = (label, value, unit) => console.log(`${label.padEnd(42)} ${value.toFixed(1).padStart(9)} ${unit}`);

const saves = [];
for (let round = 1; round <= 60; round++) {
  const drawn = page.evaluate(() => window.nextCurve());
  await sleep(200);
  rig.write("m/entry.lua", source.replace("apply(before,", `apply(before + ${round * 10},`));
  const saved = Date.now();
  saves.push((await drawn) - saved);
}
await slide(500);
const before = await heap();
row("in Chromium: slider to frame, p95", p95(await slide(MOVES)), "ms");
row("in Chromium: save to frame, p95", p95(saves), "ms");
row("in Chromium: heap growth over 5,000 moves", ((await heap()) - before) / 1e6, "MB");
await page.getByRole("tab", { name: "Network" }).click();
await page.getByLabel("Days", { exact: true }).fill("120");
await page.keyboard.press("Enter");
await page.getByRole("region", { name: "Floor 60" }).waitFor();
const days = await page.getByLabel("Day", { exact: true }).evaluate(async (slider) => {
  const times = [];
  for (let move = 0; move < 200; move++) {
    await new Promise(requestAnimationFrame);
    const moved = performance.now();
    slider.value = 120 - (move % 10);
    slider.dispatchEvent(new Event("input"));
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    times.push(performance.now() - moved);
  }
  return times;
});
row("in Chromium: day slider, 60 floors, p95", p95(days), "ms");
await rig.close();
await browser.close();
