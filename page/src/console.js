// Console: the live world's log, and a line of Lua to run in it.

import { empty, form, h, redraw } from "./dom.js";
import { count } from "./format.js";
import { attempt } from "./notice.js";
import { latest } from "./server.js";

const HELP = `Lua runs here in the Tower's world, with the calls of game, such as game.spawn_user{floor = 5}.
game.find("user1") gives a user by its name. Tab completes a name, Up recalls a line, and Shift+Enter adds one.`;

/** @type {string[]} */
const history = JSON.parse(sessionStorage.getItem("history") ?? "[]");
let recalled = history.length;
/** What was being typed before Up was pressed. */
let unfinished = "";
const hint = h("p", { class: "about hint", "aria-live": "polite" });

const log = h("div", { class: "log", role: "log", "aria-label": "Log", tabindex: 0 });
const input = h("textarea", {
  rows: 1,
  required: true,
  autocomplete: "off",
  spellcheck: "false",
  "aria-label": "A line of Lua",
  placeholder: "game.spawn_user{floor = 5, daily_rate = 400}",
  keydown: answerKey,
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
  element: h("div", { class: "console" }, log, hint, form({ class: "joined" }, run, input, h("button", {}, "Run"))),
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
  sessionStorage.setItem("history", JSON.stringify(history.slice(-100)));
  recalled = history.length;
  followsEnd = true;
  input.value = "";
  const wantsHelp = /^\s*(help|exit|quit)\s*$/.test(lua);
  redraw(hint, wantsHelp && HELP);
  if (!wantsHelp && !(await attempt("step", { lua }))) input.value ||= lua;
}

/** @param {KeyboardEvent} event */
function answerKey(event) {
  const action = { Enter: run, Tab: complete, ArrowUp: () => recall(-1), ArrowDown: () => recall(1) }[event.key];
  const [before, after] = [input.value.slice(0, input.selectionStart), input.value.slice(input.selectionEnd)];
  // Tab still leaves an empty field, and the arrows still move between several lines.
  const isUsual = { Tab: !/[\w.]$/.test(before), ArrowUp: before.includes("\n"), ArrowDown: after.includes("\n") }[
    event.key
  ];
  if (!action || isUsual || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (input.value || event.key !== "Enter") action();
}

/** @param {number} direction */
function recall(direction) {
  if (recalled === history.length) unfinished = input.value;
  recalled = Math.min(Math.max(recalled + direction, 0), history.length);
  input.value = history[recalled] ?? unfinished;
}

function complete() {
  const [, path = "", word] = /(?:([\w.]+)[.:])?(\w*)$/.exec(input.value.slice(0, input.selectionStart)) ?? [];
  const known = new Map(Object.entries(latest.tower?.result?.completions ?? {}));
  const names = known.get(path)?.filter((name) => name.startsWith(word)) ?? [];
  let common = names[0] ?? word;
  while (!names.every((name) => name.startsWith(common))) common = common.slice(0, -1);
  input.setRangeText(common.slice(word.length), input.selectionStart, input.selectionEnd, "end");
  redraw(hint, names.length > 1 && names.join("  "));
}
