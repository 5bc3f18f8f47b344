// A user's or a device's values before and after the mods, and the lines that wrote each.

import { h } from "./dom.js";
import { place } from "./format.js";
import { sourceLine } from "./widgets.js";

/** The property whose writes are shown, as its object and name. */
let explained = "";

/**
 * A long decimal in four digits. Its writes show it whole.
 * @param {string} value
 */
function brief(value) {
  return /^-?\d+\.\d{5,}$/.test(value)
    ? `≈${Number(Number(value).toPrecision(Math.max(4, value.indexOf("."))))}`
    : value;
}

/** @param {Property} value */
const differs = ({ writes, before, after }) => writes.length > 0 && before !== after;

/** @param {Thing} thing */
export function isChanged(thing) {
  return thing.values.some(differs);
}

/**
 * @param {Thing} thing
 * @param {() => void} drawAgain
 */
export function row({ kind, name, values }, drawAgain) {
  const open = values.find((value) => keyOf(value) === explained);
  return h(
    "div",
    { class: "thing" },
    h(
      "div",
      { class: "who" },
      h("span", {}, name),
      " ",
      h("small", {}, kind !== "other" && kind !== "control" && kind),
    ),
    h(
      "div",
      { class: "values" },
      values.map((value) => chip(value, drawAgain)),
    ),
    open && why(open),
  );
}

/** @param {Property} value */
function keyOf({ object, name }) {
  return `${object} ${name}`;
}

/**
 * @param {Property} value
 * @param {() => void} drawAgain
 */
function chip(value, drawAgain) {
  const { name, before, after } = value;
  const isOpen = keyOf(value) === explained;
  const click = () => {
    explained = isOpen ? "" : keyOf(value);
    drawAgain();
  };
  const attributes = { type: "button", "aria-expanded": String(isOpen), "data-key": keyOf(value), click };
  const change = differs(value)
    ? [h("span", {}, brief(before)), " → ", h("b", {}, brief(after))]
    : h("span", {}, brief(after));
  return h(
    "button",
    { class: differs(value) ? "chip changed" : "chip", ...attributes },
    h("small", {}, name),
    " ",
    change,
  );
}

/** @param {Property} value */
function why({ name, writes, has_earlier_writes, is_from_console }) {
  const entries = writes.map((write) =>
    h(
      "div",
      {},
      h(
        "p",
        {},
        h("b", {}, `${write.from} → ${write.to}`),
        " by ",
        write.mod === null ? write.hook : [h("code", {}, place(write)), ` in ${write.hook}`],
      ),
      write.source && sourceLine(write.line, write.source.trim()),
    ),
  );
  return h(
    "div",
    { class: "why", role: "region", "aria-label": `Why ${name} is what it is` },
    has_earlier_writes && h("p", { class: "about" }, `The last ${writes.length} writes:`),
    entries.length
      ? entries
      : h(
          "p",
          { class: "about" },
          `No mod has changed this. ${is_from_console ? "It was set in the Console." : "It is the game's own value."}`,
        ),
  );
}
