// Tower: the floors with their residents and devices, before and after the mods, and what a player can do there.

import { logLine } from "./console.js";
import { button, empty, form, h, redraw } from "./dom.js";
import { count, luaString, number } from "./format.js";
import { attempt } from "./notice.js";
import { latest } from "./server.js";
import { isChanged, row } from "./things.js";
import { figure } from "./widgets.js";

/** How much of the last step's output shows here. The console has it all. */
const MOST_ECHOED = 4;

/** @param {string} lua */
export const step = (lua) => attempt("step", { lua });

/** The keys of a US keyboard that give these with Shift. */
const [SHIFTED, UNSHIFTED] = ['~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./"];

/** @param {string} typed */
function press(typed) {
  const keys = typed.trim().toLowerCase();
  if (keys === "f11") return step("game.reload()");
  // The game reports Shift and > as Shift and the period's key.
  const plain = keys.includes("shift+") ? UNSHIFTED[SHIFTED.indexOf(keys.slice(-1))] : undefined;
  return step(`game.press(${luaString(plain ? keys.slice(0, -1) + plain : keys)})`);
}

const key = h("input", { type: "text", required: true, size: 7, placeholder: "shift+m", "aria-label": "Key" });
const onlyChanged = h("input", { type: "checkbox", change: () => drawFloors() });
const changedCount = h("small");
const startOver = button("Start over", () => attempt("start_over", {}), { class: "quiet" });
const [figures, offered, echo, floors] = ["figures", "offered", "log echo", "floors"].map((name) =>
  h("div", { class: name }),
);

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
      form({ class: "joined" }, () => press(key.value), key, h("button", {}, "Press")),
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
  redraw(offered, keysAndCommands(now), offers("Buttons", "click", now.buttons));
  if (now === drawn) return;
  // A few changes among many things would be hard to find.
  const housed = now.floors.flatMap((floor) => floor.things);
  if (!drawn) onlyChanged.checked = housed.some(isChanged) && housed.filter(isChanged).length < housed.length / 2;
  // A new floor must show, even if the mods leave it alone.
  const isNew = (/** @type {Tower["floors"][0]} */ floor) => !drawn?.floors.some((it) => it.number === floor.number);
  if (drawn && now.steps > drawn.steps && now.floors.some((it) => isNew(it) && !it.things.some(isChanged)))
    onlyChanged.checked = false;
  drawn = now;
  startOver.disabled = !now.steps;
  const unmodded = now.income === now.income_without_mods ? "as" : number(now.income_without_mods);
  redraw(
    figures,
    figure("Days ended", now.day),
    figure("Cash", number(now.cash)),
    figure("Users pay a day", number(now.income), `${unmodded} with no mods`),
  );
  redraw(echo, echoOf(now));
  drawFloors();
}

/**
 * What the last step printed and changed.
 * @param {Tower} now
 */
export function echoOf({ log, steps }) {
  const lastInput = log.findLastIndex((line) => line.kind === "input");
  const output = steps || lastInput >= 0 ? log.slice(Math.max(0, lastInput)) : [];
  const unshown = output.length - MOST_ECHOED;
  return [
    output.slice(0, MOST_ECHOED).map(logLine),
    output.length === 1 && h("p", { class: "about" }, "The mods printed and changed nothing."),
    unshown > 0 && h("a", { href: "#console" }, `${count(unshown, "more line")} in the console`),
  ];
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

/** @param {Tower} now */
export function keysAndCommands({ commands }) {
  return [offers("Keys", "press", latest.findings?.result?.shortcuts ?? []), offers("Commands", "command", commands)];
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
  const rows = shown.length ? shown.map((thing) => row(thing, drawFloors)) : h("p", { class: "about" }, "Empty");
  return h("section", { class: "floor", "aria-label": title }, h("h3", {}, title), h("div", {}, rows));
}
