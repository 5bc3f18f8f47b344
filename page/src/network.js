// Network: one tower of the playthrough as a picture, day by day.

import { h, redraw } from "./dom.js";
import { count, number } from "./format.js";
import { latest } from "./server.js";
import { row } from "./things.js";
import { figure, rangeField } from "./widgets.js";

/** A user who was served less than this share is marked. */
const UNHAPPY_BELOW = 0.95;
/** The player keeps a quarter in reserve, so a hop is busy from here. */
const BUSY_FROM = 0.8;
const GEAR = { Routers: "Routers", DnsServers: "DNS", Switches: "Switches", Links: "Link" };

const days = rangeField("Days", "days");
const slider = h("input", { type: "range", min: 1, value: 1, "aria-label": "Day", input: drawDay });
const [figures, picture, details] = ["figures", "picture", "details"].map((name) => h("div", { class: name }));
const key = h(
  "p",
  { class: "about" },
  "A bar is a hop's load in its busiest hour; ! marks one that is overloaded. ● is a user, ▲ one who is poorly served, ▪ a device, and ✕ a device that failed that day.",
);

/** @type {Network | undefined} */
let drawn;
/** The object whose values are shown. */
let opened = "";

/** @type {Panel} */
export const network = {
  title: "Network",
  part: "network",
  element: h(
    "div",
    { class: "network" },
    h("div", { class: "controls" }, h("div", { class: "toolbar" }, slider, days.element), figures, details),
    key,
    picture,
  ),
  draw() {
    days.draw();
    const result = latest.network?.result;
    if (!result || result === drawn) return;
    const isAtEnd = !drawn || slider.value === slider.max;
    drawn = result;
    slider.max = String(result.days.length);
    if (isAtEnd) slider.value = slider.max;
    drawDay();
  },
};

/** @returns {void} */
function drawDay() {
  const day = drawn?.days[slider.valueAsNumber - 1];
  if (!drawn || !day) return;
  const { things } = drawn;
  const users = day.floors.flatMap((floor) => floor.users);
  redraw(
    figures,
    figure("Day", slider.value, day.is_alive ? undefined : "the tower is lost"),
    figure("Cash", number(day.cash)),
    figure(
      "Served",
      `${number(day.service * 100)}%`,
      `${users.filter(([, share]) => share < UNHAPPY_BELOW).length} of ${count(users.length, "user")} poorly served`,
    ),
  );
  showFloors(day.floors.map((floor) => floorOf(floor, things)));
  const present = [...users.map(([index]) => index), ...day.floors.flatMap((floor) => floor.devices)];
  const open = present.map((index) => things[index]).find((thing) => thing.values[0].object === opened);
  redraw(details, open && row(open, drawDay));
}

/**
 * Keeps the parts that are drawn already, since laying out 60 floors anew makes the slider lag.
 * @param {HTMLElement[]} floors from the ground up
 */
function showFloors(floors) {
  const shown = [...picture.children].toReversed();
  for (const gone of shown.slice(floors.length)) gone.remove();
  for (const [index, floor] of floors.entries()) {
    const old = shown[index];
    if (!old) picture.prepend(floor);
    else if (!old.children[0].isEqualNode(floor.children[0])) old.replaceWith(floor);
    else {
      for (const [at, part] of /** @type {HTMLElement[]} */ ([...old.children]).entries()) {
        if (!part.isEqualNode(floor.children[at])) redraw(part, [...floor.children[at].childNodes]);
      }
    }
  }
}

/**
 * @param {Thing} thing
 * @param {string} sign
 * @param {string} [trouble]
 */
function mark(thing, sign, trouble) {
  const [object, label] = [thing.values[0].object, [thing.name, trouble].filter(Boolean).join(", ")];
  const click = () => {
    opened = opened === object ? "" : object;
    drawDay();
  };
  const attributes = {
    type: "button",
    title: label,
    "aria-label": label,
    "aria-pressed": String(opened === object),
    "data-key": object,
    click,
  };
  return h("button", { class: trouble ? "mark error" : "mark", ...attributes }, sign);
}

/** @param {NetworkFloor["hops"][0]} hop */
function bar([gear, load, capacity]) {
  const share = load ? load / capacity : 0;
  const tone = share > 1 ? "error" : share > BUSY_FROM ? "warning" : "calm";
  const text = `${share > 1 ? "! " : ""}${GEAR[gear]} ${Math.ceil(load)}/${capacity}`;
  const element = h(
    "span",
    { class: `hop ${gear} ${tone}`, title: `${text}: traversals a tick, of its capacity` },
    text,
  );
  element.style.setProperty("--load", `${Math.min(share, 1) * 100}%`);
  return element;
}

/**
 * @param {NetworkFloor} floor
 * @param {Thing[]} things
 */
function floorOf({ number: level, name, users, devices, hops, failed }, things) {
  const isCore = hops.some(([gear]) => gear === "Routers");
  const poorly = (/** @type {number} */ share) =>
    share < UNHAPPY_BELOW ? `${Math.round(share * 100)}% served` : undefined;
  return h(
    "section",
    { class: isCore ? "storey core" : "storey", "aria-label": `Floor ${level}` },
    h("h3", { title: name }, String(level), " ", h("small", {}, isCore ? "Core" : name)),
    h(
      "div",
      { class: "rooms" },
      users.map(([index, share]) => mark(things[index], poorly(share) ? "▲" : "●", poorly(share))),
      h("span", { class: "spacer" }),
      devices.map((index) => mark(things[index], "▪")),
      failed.map((product) =>
        h(
          "span",
          { class: "mark error", role: "img", title: `${product} failed`, "aria-label": `${product} failed` },
          "✕",
        ),
      ),
    ),
    h("div", { class: "hops" }, hops.filter(([, load, capacity]) => load || capacity).map(bar)),
  );
}
