// Tower: the floors with their residents and devices, before and after the mods, and what a player can do there.

import { logLine } from "./console.js";
import { button, empty, form, h, redraw } from "./dom.js";
import { count, luaString, number, place } from "./format.js";
import { attempt } from "./notice.js";
import { latest } from "./server.js";
import { figure, sourceLine } from "./widgets.js";

/** How much of the last step's output shows here. The console has it all. */
const MOST_ECHOED = 4;

/** @param {string} lua */
const step = (lua) => attempt("step", { lua });

const key = h("input", { type: "text", required: true, size: 7, placeholder: "shift+m", "aria-label": "Key" });
const onlyChanged = h("input", { type: "checkbox", change: () => drawFloors() });
const changedCount = h("small");
const startOver = button("Start over", () => attempt("start_over", {}), { class: "quiet" });
const [figures, offered, echo, floors] = ["figures", "offered", "log echo", "floors"].map((name) =>
  h("div", { class: name }),
);

/** The property whose writes are shown, as its object and name. */
let explained = "";
/** @type {Tower | undefined} */
let drawn;

/** @type {Panel} */
export const tower = {
  title: "Tower",
  part: "tower",
  element: h(
    "div",
    { class: "tower" },
    h(
      "div",
      { class: "toolbar" },
      button("Build a floor", () => step("game.build_floor()")),
      button("End the day", () => step("game.end_day()")),
      form({ class: "joined" }, () => step(`game.press(${luaString(key.value)})`), key, h("button", {}, "Press")),
      button("Reload (F11)", () => step("game.reload()"), { title: "Load the mods again in this world, as F11 does" }),
      h("span", { class: "spacer" }),
      startOver,
    ),
    offered,
    echo,
    h(
      "div",
      { class: "summary" },
      figures,
      h("label", { class: "field" }, onlyChanged, "Only what changed", changedCount),
    ),
    floors,
  ),
  draw,
};

/** @returns {void} */
function draw() {
  const now = latest.tower?.result;
  if (!now) {
    drawn = undefined;
    return;
  }
  redraw(
    offered,
    offers("Keys", "press", latest.findings?.result?.shortcuts ?? []),
    offers("Buttons", "click", now.buttons),
    offers("Commands", "command", now.commands),
  );
  if (now === drawn) return;
  // A few changes among many things would be hard to find.
  const housed = now.floors.flatMap((floor) => floor.things);
  if (!drawn) onlyChanged.checked = housed.some(isChanged) && housed.filter(isChanged).length < housed.length / 2;
  drawn = now;
  startOver.disabled = !now.steps;
  const unmodded = now.income === now.income_without_mods ? "as" : number(now.income_without_mods);
  redraw(
    figures,
    figure("Days ended", now.day),
    figure("Cash", number(now.cash)),
    figure("Users pay a day", number(now.income), `${unmodded} with no mods`),
  );
  drawEcho(now);
  drawFloors();
}

/** @param {Tower} now */
function drawEcho({ log, steps }) {
  const lastInput = log.findLastIndex((line) => line.kind === "input");
  const output = steps || lastInput >= 0 ? log.slice(Math.max(0, lastInput)) : [];
  const unshown = output.length - MOST_ECHOED;
  redraw(
    echo,
    output.slice(0, MOST_ECHOED).map(logLine),
    output.length === 1 && h("p", { class: "about" }, "The mods printed and changed nothing."),
    unshown > 0 && h("a", { href: "#console" }, `${count(unshown, "more line")} in the console`),
  );
}

/** @returns {void} */
function drawFloors() {
  if (!drawn) return;
  const { elsewhere, takes_keys, unlisted_things } = drawn;
  const things = [...elsewhere, ...drawn.floors.flatMap((floor) => floor.things)];
  const changed = things.filter(isChanged).length;
  const next = takes_keys ? "They listen for keys: press one above." : "Try a step above, or read Findings.";
  const [controls, others] = [true, false].map((wanted) =>
    elsewhere.filter((it) => (it.kind === "control") === wanted),
  );
  redraw(changedCount, `${changed} of ${things.length}`);
  redraw(
    floors,
    !changed && empty("The mods haven't changed anything yet", next),
    unlisted_things > 0 && h("p", { class: "about" }, `Left out: the newest ${count(unlisted_things, "object")}.`),
    others.length > 0 && section("Game", others),
    drawn.floors.toReversed().map((floor) => section(`Floor ${floor.number}`, floor.things)),
    controls.length > 0 && section("Screen", controls),
  );
}

/**
 * A long decimal in four digits. Its writes show it whole.
 * @param {string} value
 */
function brief(value) {
  return /^-?\d+\.\d{5,}$/.test(value)
    ? `≈${Number(Number(value).toPrecision(Math.max(4, value.indexOf("."))))}`
    : value;
}

/** @param {Thing} thing */
function isChanged(thing) {
  return thing.values.some((value) => value.writes.length);
}

/**
 * @param {string} title
 * @param {string} call The driver's function that takes each text.
 * @param {string[]} texts
 */
function offers(title, call, texts) {
  const offer = (/** @type {string} */ text) =>
    button(text, () => step(`game.${call}(${luaString(text)})`), { "data-key": `${call} ${text}` });
  return texts.length > 0 && h("div", { role: "group", "aria-label": title }, h("h3", {}, title), texts.map(offer));
}

/**
 * @param {string} title
 * @param {Thing[]} things
 */
function section(title, things) {
  const shown = onlyChanged.checked ? things.filter(isChanged) : things;
  if (!shown.length && onlyChanged.checked) return null;
  const rows = shown.length ? shown.map(row) : h("p", { class: "about" }, "Empty");
  return h("section", { class: "floor", "aria-label": title }, h("h3", {}, title), h("div", {}, rows));
}

/** @param {Thing} thing */
function row({ kind, name, values }) {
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
    h("div", { class: "values" }, values.map(chip)),
    open && why(open),
  );
}

/** @param {Property} value */
function keyOf({ object, name }) {
  return `${object} ${name}`;
}

/** @param {Property} value */
function chip(value) {
  const { name, before, after, writes } = value;
  const isOpen = keyOf(value) === explained;
  const click = () => {
    explained = isOpen ? "" : keyOf(value);
    drawFloors();
  };
  const attributes = { type: "button", "aria-expanded": String(isOpen), "data-key": keyOf(value), click };
  const change = writes.length
    ? [h("span", {}, brief(before)), " → ", h("b", {}, brief(after))]
    : h("span", {}, brief(after));
  return h(
    "button",
    { class: writes.length ? "chip changed" : "chip", ...attributes },
    h("small", {}, name),
    " ",
    change,
  );
}

/** @param {Property} value */
function why({ name, writes, has_earlier_writes }) {
  const entries = writes.map((write) =>
    h(
      "div",
      {},
      h("p", {}, h("b", {}, `${write.from} → ${write.to}`), " by ", h("code", {}, place(write)), ` in ${write.hook}`),
      write.source && sourceLine(write.line, write.source.trim()),
    ),
  );
  return h(
    "div",
    { class: "why", role: "region", "aria-label": `Why ${name} is what it is` },
    has_earlier_writes && h("p", { class: "about" }, `The last ${writes.length} writes:`),
    entries.length ? entries : h("p", { class: "about" }, "No mod has changed this. It is the game's own value."),
  );
}
