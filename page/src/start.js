// Choosing what to open: installed mods, a folder by its path, or a new mod.

import { button, form, h, labelled, redraw } from "./dom.js";
import { message } from "./format.js";
import { act, reason } from "./server.js";

/**
 * @param {string} title
 * @param {(attempt: (action: Promise<unknown>) => void) => Child} content
 * @param {() => void} opened
 */
function card(title, content, opened) {
  const refusal = h("p", { class: "refusal", role: "alert" });
  /** @param {Promise<unknown>} action */
  const attempt = (action) => action.then(opened, (error) => redraw(refusal, message(reason(error))));
  return h("section", { class: "card" }, h("h3", {}, title), content(attempt), refusal);
}

/**
 * @param {Places} places
 * @param {(action: Promise<unknown>) => void} attempt
 */
function installedMods({ installed, mods_folder, problems }, attempt) {
  const where = mods_folder ? h("code", {}, mods_folder) : "the game's folder";
  const unreadable = problems.map((text) => h("p", { class: "refusal" }, text));
  if (!installed.length) return [h("p", { class: "about" }, "No Lua mod is in ", where, "."), unreadable];
  /** @param {{path: string}[]} mods */
  const open = (mods) => attempt(act("open", { paths: mods.map((mod) => mod.path) }));
  const each = installed.map((mod) => button(`${mod.id} ${mod.version ?? ""}`.trim(), () => open([mod])));
  const together = installed.length > 1 && button("All of them together", () => open(installed), { class: "link" });
  const check = () => {
    location.hash = "#findings";
    attempt(act("open", { paths: installed.map((mod) => mod.path), as_player: true }));
  };
  return [
    h("div", { class: "choices" }, button("Check my installed mods", check, { class: "primary" })),
    h("p", { class: "about" }, "Or tune one of those in ", where),
    h("div", { class: "choices" }, each, together),
    unreadable,
  ];
}

/** @param {() => void} opened */
export function chooser(opened = () => {}) {
  const element = h("div", { class: "chooser" });
  /** @param {Attributes} attributes */
  const text = (attributes = {}) => h("input", { type: "text", required: true, spellcheck: "false", ...attributes });
  /** @param {Places} places */
  const draw = (places) => {
    const [path, name, parent] = [text(), text({ placeholder: "my-mod" }), text({ value: places.home })];
    /** @param {(action: Promise<unknown>) => void} attempt */
    const byPath = (attempt) =>
      form(
        { class: "line" },
        () => attempt(act("open", { paths: [path.value] })),
        labelled("The path of a mod's folder, a folder of mods, or a zip", path),
        h("button", {}, "Open"),
      );
    /** @param {(action: Promise<unknown>) => void} attempt */
    const fromTemplate = (attempt) =>
      form(
        { class: "line" },
        () => attempt(act("create", { parent: parent.value, name: name.value })),
        labelled("Name", name),
        labelled("Inside the folder", parent),
        h("button", {}, "Create"),
      );
    redraw(
      element,
      card("Installed mods", (attempt) => installedMods(places, attempt), opened),
      card("A folder", byPath, opened),
      card("A new mod", fromTemplate, opened),
    );
  };
  act("places", {}).then(draw, (error) => redraw(element, h("p", { class: "refusal" }, reason(error))));
  return element;
}

export function startScreen() {
  const pitch = "Move a slider or save a file, see what it does to the tower, and put the result into the game.";
  return h("main", { class: "start" }, h("h2", {}, "Open a mod"), h("p", { class: "about" }, pitch), chooser());
}
