// Playthrough: the figures of `simulate` by day, with the mods and without.

import { h, redraw, table } from "./dom.js";
import { count, number, remark } from "./format.js";
import { Plot, swatch } from "./plot.js";
import { latest } from "./server.js";
import { downloads, figure, rangeField } from "./widgets.js";

/** @type {[string, (day: Day) => number[]][]} Each plot's name, and its median and band on a day. */
const PLOTS = [
  ["Daily income", (day) => [day.income, ...day.income_band]],
  ["Cash", (day) => [day.cash, ...day.cash_band]],
  ["Daily profit", (day) => [day.profit, ...day.profit_band]],
  ["Requests served, in %", (day) => [day.service, ...day.service_band].map((share) => share * 100)],
  ["Towers not lost, in %", (day) => [day.alive * 100]],
];

const plots = PLOTS.map(([name]) => new Plot("Day", name));
const fields = [rangeField("Days", "days"), rangeField("Towers", "runs")];
const [figures, remarks, ledger] = ["figures", "remarks", "ledger"].map((name) => h("div", { class: name }));
const provisional = h(
  "p",
  { class: "warning provisional" },
  "Provisional: these figures come from coarse frames. The exact ones follow.",
);
const legend = h(
  "ul",
  { class: "legend" },
  h("li", {}, swatch("current"), "With the mods"),
  h("li", {}, swatch("file"), "No mods"),
  h("li", { class: "about" }, "Lines are medians. A band holds the middle 90% of the towers."),
);

/** @type {Playthrough | undefined} */
let drawn;

/** @type {Panel} */
export const playthrough = {
  title: "Playthrough",
  part: "playthrough",
  element: h(
    "div",
    { class: "chart" },
    provisional,
    figures,
    h(
      "div",
      { class: "toolbar" },
      fields.map((field) => field.element),
      h("span", { class: "spacer" }),
      downloads("playthrough"),
    ),
    remarks,
    legend,
    h(
      "div",
      { class: "plots" },
      plots.map((plot) => plot.element),
      ledger,
    ),
  ),
  draw() {
    for (const field of fields) field.draw();
    const result = latest.playthrough?.result;
    if (!result || result === drawn) return;
    drawn = result;
    provisional.hidden = !result.is_provisional;
    const [without, modded] = result.series;
    const [plain, last] = [without, modded].map(({ days }) => days[days.length - 1]);
    /** @type {(label: string, shown: (day: Day) => string) => Child} */
    const beside = (label, shown) => figure(label, shown(last), `${shown(plain)} with no mods`);
    redraw(
      figures,
      figure(`Income on day ${last.day}`, last.ratio === null ? "none" : `×${number(last.ratio)}`, "against no mods"),
      beside("Daily profit", (day) => number(day.profit)),
      beside("Cash", (day) => number(day.cash)),
      beside("Served", (day) => `${number(day.service * 100)}%`),
      beside("Not lost", (day) => `${number(day.alive * 100)}%`),
      figure("Tower", count(last.floors, "floor"), count(last.users, "user")),
    );
    redraw(
      remarks,
      [...modded.remarks, result.assumptions].map((text) => h("p", {}, remark(text))),
    );
    const totals = [modded, without].map((series) => new Map(series.ledger));
    const items = [...new Set(totals.flatMap((it) => [...it.keys()]))];
    const rows = items.map((item) => [item, ...totals.map((it) => number(it.get(item) ?? 0))]);
    redraw(ledger, table("numbers", ["In all", "With the mods", "No mods"], rows));
    PLOTS.forEach(([, values], index) => {
      /** @type {(day: Day) => PlotLine["points"][0]} */
      const point = (day) => {
        const [y, low, high] = values(day);
        return { x: day.day, y, band: low < high ? [low, high] : null };
      };
      plots[index].show([
        { name: "With the mods", look: "current", points: modded.days.map(point) },
        { name: "No mods", look: "file", points: without.days.map(point) },
      ]);
    });
  },
};
