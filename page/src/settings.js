// Settings: each mod's parameters, and saving them.

import { Control } from "./control.js";
import { button, empty, h, redraw } from "./dom.js";
import { count } from "./format.js";
import { attempt } from "./notice.js";
import { openSolver, solvable } from "./solve.js";
import { modSwitch } from "./widgets.js";

const list = h("div", { class: "settings-list" });
const state = h("span", { class: "state" });
const save = button("Save to file", () => attempt("save", {}, "Saved to entry.lua."), { class: "primary" });
const revert = button("Revert", () => attempt("revert", {}));
const solve = button("Solve for a target…", openSolver, { class: "link" });
const footer = h("footer", {}, state, revert, save);

export const settings = h(
  "aside",
  { class: "settings", "aria-label": "Settings" },
  h("header", {}, h("h2", {}, "Settings"), solve),
  list,
  footer,
);

/** @type {Control[]} */
let controls = [];
let drawnShape = "";

/** @param {Session} session */
export function drawSettings({ mods }) {
  // Controls are made again only when more than their values has changed, so that a drag is never cut off.
  const shape = JSON.stringify(mods, (key, value) => (key === "draft" ? undefined : value));
  if (shape !== drawnShape) {
    drawnShape = shape;
    controls = [];
    redraw(list, mods.length === 1 ? controlsOf(mods[0]) : mods.map((mod) => section(mod, mods.length)));
  }
  for (const control of controls) control.draw();
  const all = mods.flatMap((mod) => mod.settings);
  const unsaved = all.filter((setting) => setting.draft !== null).length;
  redraw(state, unsaved ? count(unsaved, "unsaved change") : "Same as the file");
  save.disabled = revert.disabled = !unsaved;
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
  const own = mod.settings.map((setting) => new Control(mod.path, setting));
  controls.push(...own);
  return own.map((control) => control.element);
}

/**
 * @param {Mod} mod
 * @param {number} among
 */
function section(mod, among) {
  const size = mod.on ? count(mod.settings.length, "setting") : "off";
  const summary = h("summary", { "data-key": `summary ${mod.id}` }, h("b", {}, mod.id), h("small", {}, size));
  const content = mod.settings.length ? controlsOf(mod) : h("p", { class: "about" }, "It has no configuration block.");
  const details = h("details", { open: among <= 3, "data-key": `mod ${mod.id}` }, summary, content);
  return h("section", { class: mod.on ? "mod" : "mod off" }, modSwitch(mod), details);
}
