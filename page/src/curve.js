// Curve: the daily rate by floor, beside the file's, the last save's and the pinned ones.

import { button, h, redraw, table } from "./dom.js";
import { count, number, remark } from "./format.js";
import { attempt } from "./notice.js";
import { Plot, swatch } from "./plot.js";
import { latest } from "./server.js";
import { downloads, rangeField } from "./widgets.js";

const plot = new Plot("Floor", "Daily rate");
const fields = [rangeField("Floors", "first_floor"), rangeField("to", "last_floor"), rangeField("Base rate", "base")];
fields[1].element.querySelector("input")?.setAttribute("aria-label", "Last floor");
const legend = h("ul", { class: "legend", "aria-label": "Curves" });
const remarks = h("div", { class: "remarks" });
const numbers = h("div");
const values = h("details", { toggle: drawTable }, h("summary", {}, "Values by floor"), numbers);

/** @type {Curves | undefined} */
let drawn;

/** @type {Panel} */
export const curve = {
  title: "Curve",
  part: "curve",
  element: h(
    "div",
    { class: "chart" },
    h("div", { class: "stage" }, legend, plot.element),
    h(
      "div",
      { class: "toolbar" },
      fields.map((field) => field.element),
      h("span", { class: "spacer" }),
      button("Pin curve", () => attempt("pin", {}), { title: "Keep this curve, to compare with" }),
      downloads("curve"),
    ),
    remarks,
    values,
  ),
  draw() {
    for (const field of fields) field.draw();
    const result = latest.curve?.result;
    if (!result || result === drawn) return;
    drawn = result;
    let pins = 0;
    const lines = result.lines.map(({ role, name, points }) => ({
      name,
      role,
      look: role === "pinned" ? `pinned-${pins++}` : role,
      points: points.map(({ floor, rate, band, multiplier }) => ({
        x: floor,
        y: rate,
        band,
        remark: multiplier === null ? "" : `×${number(multiplier)}`,
      })),
    }));
    redraw(legend, lines.map(legendEntry));
    const flat = [
      "The mods leave new users' rates alone. ",
      h("a", { href: "#tower" }, "Tower"),
      " shows what they do.",
    ];
    const sentences = isFlat(result) ? [flat] : result.remarks.map(remark);
    redraw(
      remarks,
      [lastSave(result), ...sentences].map((sentence) => sentence && h("p", {}, sentence)),
    );
    plot.show(lines);
    drawTable();
  },
};

/** @param {Curves} curves */
export function isFlat({ lines }) {
  return lines[0].points.every(({ multiplier, band }) => multiplier === 1 && !band);
}

/** @param {{name: string, role: string, look: string}} line */
function legendEntry({ name, role, look }) {
  const attributes = { class: "quiet remove", "aria-label": `Remove ${name}`, "data-key": name };
  const remove =
    (role === "pinned" || role === "before_save") && button("×", () => attempt("unpin", { name }), attributes);
  return h("li", {}, swatch(look), h("span", { title: name }, name), remove);
}

/** @param {Curves} curves */
function lastSave({ lines }) {
  const before = new Map(lines.find((line) => line.role === "before_save")?.points.map((it) => [it.floor, it.rate]));
  const changes = lines[0].points
    .map(({ floor, rate }) => ({ floor, from: before.get(floor), to: rate }))
    .flatMap(({ floor, from, to }) => (from === undefined || from === to ? [] : [{ floor, from, to }]));
  const size = (/** @type {{from: number | null, to: number | null}} */ it) => Math.abs((it.to ?? 0) - (it.from ?? 0));
  const [most] = changes.toSorted((a, b) => size(b) - size(a));
  if (!most) return null;
  const largest = `floor ${most.floor} most, from ${number(most.from)} to ${number(most.to)}`;
  return `Since before the last save, ${count(changes.length, "floor")} changed: ${largest}.`;
}

function drawTable() {
  const lines = latest.curve?.result?.lines;
  if (!values.open || !lines) return;
  const rates = lines.map((line) => new Map(line.points.map(({ floor, rate }) => [floor, number(rate)])));
  const rows = lines[0].points.map(({ floor, multiplier }) => [
    String(floor),
    number(multiplier),
    ...rates.map((byFloor) => byFloor.get(floor)),
  ]);
  redraw(numbers, table("numbers", ["Floor", "Multiplier", ...lines.map((line) => line.name)], rows));
}
