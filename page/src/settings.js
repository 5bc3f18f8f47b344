// Settings: each mod's parameters, and saving them.

import { Control } from "./control.js";
import { button, empty, h, redraw } from "./dom.js";
import { count } from "./format.js";
import { attempt, say } from "./notice.js";
import { latest } from "./server.js";
import { openSolver, solvable } from "./solve.js";
import { modSwitch } from "./widgets.js";

/** With fewer settings than this, there is no search. */
const FEWEST_SEARCHED = 8;

const list = h("div", { class: "settings-list" });
const state = h("span", { class: "state" });
const save = button("Save to file", saveAll, { class: "primary" });
const revert = button("Revert", () => {
  for (const control of controls) if (control.isRefused) control.undo(false);
  attempt("revert", {});
});
const search = h("input", {
  type: "search",
  placeholder: "Find a setting",
  "aria-label": "Find a setting",
  input: filter,
});
const noMatch = h("p", { class: "about", hidden: true }, "No setting has those words.");
const solve = button("Solve for a target…", openSolver, { class: "link" });
const footer = h("footer", {}, state, revert, save);

export const settings = h(
  "aside",
  { class: "settings", "aria-label": "Settings" },
  h("header", {}, h("h2", {}, "Settings"), solve),
  search,
  noMatch,
  list,
  footer,
);

/** @type {Control[]} */
let controls = [];
let drawnShape = "";
/** @type {Map<string, HTMLElement>} */
const marks = new Map();

/** @param {Mod} mod */
export const unsavedIn = (mod) => mod.settings.filter((setting) => setting.draft !== null).length;

/** Resolves to whether every field holds a value that is allowed, once the last one typed has been judged. */
export async function areAllowed() {
  while (controls.some((it) => it.isUnsettled && !it.isRefused)) await new Promise(requestAnimationFrame);
  const refused = controls.find((it) => it.isRefused);
  if (refused) say(`Mend ${refused.setting.label} first, or undo it.`, true);
  return !refused;
}

async function saveAll() {
  if (!(await areAllowed())) return;
  const mods = latest.session?.mods ?? [];
  const whose =
    mods.length > 1
      ? ` of ${mods
          .filter(unsavedIn)
          .map((mod) => mod.id)
          .join(" and ")}`
      : "";
  attempt("save", {}, `Saved to entry.lua${whose}.`);
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const { element, setting } of controls) {
    const text = `${setting.name} ${setting.label} ${setting.description}`.toLowerCase();
    element.hidden = !words.every((word) => text.includes(word));
  }
  for (const details of list.querySelectorAll("details")) {
    if (words.length) details.open = !!details.querySelector(".setting:not([hidden])");
  }
  noMatch.hidden = !controls.length || controls.some((it) => !it.element.hidden);
}

/** @param {Session} session */
export function drawSettings({ mods }) {
  // Controls are made again only when more than their values has changed, so that a drag is never cut off.
  const shape = JSON.stringify(mods, (key, value) => (key === "draft" ? undefined : value));
  if (shape !== drawnShape) {
    drawnShape = shape;
    controls = [];
    redraw(list, mods.length === 1 ? controlsOf(mods[0]) : mods.map((mod) => section(mod, mods.length)));
    search.hidden = controls.length < FEWEST_SEARCHED;
    if (search.hidden) search.value = "";
    filter();
  }
  for (const control of controls) control.draw();
  const all = mods.flatMap((mod) => mod.settings);
  const unsaved = all.filter((setting) => setting.draft !== null).length;
  const isRefused = controls.some((it) => it.isRefused);
  const whose =
    mods.length > 1 &&
    ` in ${mods
      .filter(unsavedIn)
      .map((mod) => mod.id)
      .join(", ")}`;
  redraw(
    state,
    isRefused ? "A value isn't allowed" : unsaved ? [count(unsaved, "unsaved change"), whose] : "Same as the file",
  );
  for (const mod of mods) marks.get(mod.path)?.replaceChildren(unsavedIn(mod) ? `● ${unsavedIn(mod)} unsaved` : "");
  save.disabled = !unsaved || isRefused;
  revert.disabled = !unsaved && !isRefused;
  footer.hidden = !all.length;
  solve.hidden = !solvable(mods).length;
}

/** @param {Mod} mod */
function controlsOf(mod) {
  if (!mod.settings.length) {
    const marker = (/** @type {string} */ end) => `-- ===== MOD CONFIGURATION ${end} =====`;
    const example = `${marker("START")}\nlocal config = {\n    factor = 2.0,\n}\n${marker("END")}`;
    const unusable =
      mod.declared > 0 && `metadata.yaml lists ${count(mod.declared, "parameter")}, with nowhere to keep them. `;
    return [
      empty(
        "No settings",
        unusable,
        "Values in a block like this in entry.lua get controls here, and in the mod manager.",
      ),
      h("pre", { class: "example" }, example),
    ];
  }
  const own = mod.settings.map(
    (setting) => new Control(mod.path, setting, () => latest.session && drawSettings(latest.session)),
  );
  controls.push(...own);
  return own.map((control) => control.element);
}

/**
 * @param {Mod} mod
 * @param {number} among
 */
function section(mod, among) {
  const size = mod.on ? count(mod.settings.length, "setting") : "off";
  const mark = h("small", { class: "unsaved" });
  marks.set(mod.path, mark);
  const summary = h("summary", { "data-key": `summary ${mod.path}` }, h("b", {}, mod.id), h("small", {}, size), mark);
  const content = mod.settings.length ? controlsOf(mod) : h("p", { class: "about" }, "It has no configuration block.");
  const details = h("details", { open: among <= 3, "data-key": `mod ${mod.path}` }, summary, content);
  return h("section", { class: mod.on ? "mod" : "mod off" }, modSwitch(mod), details);
}
