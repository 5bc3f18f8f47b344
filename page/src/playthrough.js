// Playthrough: income and cash by day, with the mods and without.

import { h, redraw } from "./dom.js";
import { count, message, number } from "./format.js";
import { Plot, swatch } from "./plot.js";
import { latest } from "./server.js";
import { downloads, figure, rangeField } from "./widgets.js";

const [income, cash] = [new Plot("Day", "Daily income"), new Plot("Day", "Cash")];
const fields = [rangeField("Days", "days"), rangeField("Towers", "runs")];
const figures = h("div", { class: "figures" });
const remarks = h("div", { class: "remarks" });

const legend = h(
  "ul",
  { class: "legend" },
  h("li", {}, swatch("current"), "With the mods"),
  h("li", {}, swatch("file"), "No mods"),
  h("li", { class: "about" }, "Lines are medians. A band holds the middle 90% of the towers."),
);

/** @type {Panel} */
export const playthrough = {
  title: "Playthrough",
  part: "playthrough",
  element: h(
    "div",
    { class: "chart" },
    h("div", { class: "stage" }, legend, h("div", { class: "plots" }, income.element, cash.element)),
    figures,
    h(
      "div",
      { class: "toolbar" },
      fields.map((field) => field.element),
      h("span", { class: "spacer" }),
      downloads("playthrough"),
    ),
    remarks,
  ),
  draw() {
    for (const field of fields) field.draw();
    const result = latest.playthrough?.result;
    if (!result) return;
    const [without, modded] = result.series;
    const [plain, last] = [without, modded].map(({ days }) => days[days.length - 1]);
    /** @param {(day: Day) => PlotLine["points"][0]} point */
    const lines = (point) => [
      { name: "With the mods", look: "current", points: modded.days.map(point) },
      { name: "No mods", look: "file", points: without.days.map(point) },
    ];
    const ratio = last.ratio === null ? "none" : `×${number(last.ratio)}`;
    redraw(
      figures,
      figure(`Income on day ${last.day}`, ratio, "against no mods"),
      figure("Daily income", number(last.income), `${number(plain.income)} with no mods`),
      figure("Cash", number(last.cash), `${number(plain.cash)} with no mods`),
      figure("Tower", count(last.floors, "floor"), count(last.users, "user")),
    );
    redraw(
      remarks,
      [...modded.remarks, result.assumptions].map((text) => h("p", {}, message(text))),
    );
    income.show(lines(({ day, income, income_band: band }) => ({ x: day, y: income, band: band[0] < band[1] ? band : null })));
    cash.show(lines(({ day, cash, cash_band: band }) => ({ x: day, y: cash, band: band[0] < band[1] ? band : null })));
  },
};
