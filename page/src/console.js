// Console: the live world's log, and a line of Lua to run in it.

import { empty, form, h, redraw } from "./dom.js";
import { count } from "./format.js";
import { attempt } from "./notice.js";
import { latest } from "./server.js";

/** @type {string[]} */
const history = [];
let recalled = 0;

const log = h("div", { class: "log", role: "log", "aria-label": "Log", tabindex: 0 });
const input = h("input", {
  type: "text",
  required: true,
  autocomplete: "off",
  spellcheck: "false",
  "aria-label": "A line of Lua",
  placeholder: "game.spawn_user{floor = 5, daily_rate = 400}",
  keydown: recall,
});

/** @type {Tower | undefined} */
let drawn;
let followsEnd = true;
log.addEventListener("scroll", () => {
  followsEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
});

/** @type {Panel} */
export const consolePanel = {
  title: "Console",
  part: "tower",
  element: h("div", { class: "console" }, log, form({ class: "joined" }, run, input, h("button", {}, "Run"))),
  draw() {
    const tower = latest.tower?.result;
    if (tower && tower !== drawn) {
      drawn = tower;
      redraw(
        log,
        tower.dropped_lines > 0 && h("p", { class: "about" }, `${count(tower.dropped_lines, "earlier line")} not kept`),
        tower.log.map(logLine),
        !tower.log.length &&
          empty("Nothing has been printed", "Run a line of Lua below. It acts on the Tower's world."),
      );
    }
    if (followsEnd) log.scrollTop = log.scrollHeight;
  },
};

/** @param {LogLine} line */
export function logLine({ kind, mod, text }) {
  const hasSeveralMods = latest.session?.mods.length !== 1;
  const isFinding = kind === "error" || kind === "warning" || kind === "note";
  return h(
    "p",
    { class: kind },
    isFinding && [h("span", { class: "severity" }, kind), " "],
    mod && hasSeveralMods && [h("small", {}, mod), " "],
    text,
  );
}

async function run() {
  const lua = input.value;
  if (history.at(-1) !== lua) history.push(lua);
  recalled = history.length;
  followsEnd = true;
  input.value = "";
  if (!(await attempt("step", { lua }))) input.value ||= lua;
}

/** @param {KeyboardEvent} event */
function recall(event) {
  if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
  event.preventDefault();
  recalled = Math.min(Math.max(recalled + (event.key === "ArrowUp" ? -1 : 1), 0), history.length);
  input.value = history[recalled] ?? "";
}
