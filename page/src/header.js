// The bar at the top: what is open, the game version, and the way into the game.

import { button, h, labelled, openDialog, redraw } from "./dom.js";
import { count } from "./format.js";
import { openInstaller } from "./install.js";
import { attempt } from "./notice.js";
import { latest } from "./server.js";
import { areAllowed, unsavedIn } from "./settings.js";
import { chooser } from "./start.js";

const title = h("h1");
/** @type {HTMLSelectElement} */
const game = h("select", { change: () => attempt("game", { version: game.value || null }) });

function askToOpen() {
  const unsaved = latest.session?.mods.reduce((sum, mod) => sum + unsavedIn(mod), 0) ?? 0;
  if (!unsaved) return openChooser();
  const goOn = async (/** @type {boolean} */ saves) => {
    dialog.close();
    if (!saves || ((await areAllowed()) && (await attempt("save", {})))) openChooser();
  };
  const dialog = openDialog(
    "Save first?",
    h("p", {}, `Opening another mod drops ${count(unsaved, "unsaved change")}.`),
    h(
      "div",
      { class: "choices" },
      button("Save, then open", () => goOn(true), { class: "primary" }),
      button("Open without saving", () => goOn(false)),
    ),
  );
}

function openChooser() {
  const dialog = openDialog(
    "Open a mod",
    chooser(() => dialog.close()),
  );
}

const tools = h(
  "div",
  { class: "tools" },
  labelled("Game", game),
  button("Open…", askToOpen),
  button("Install", openInstaller, { class: "primary", title: "Put the mod into the game's mods folder" }),
);

export const header = h("header", { class: "bar" }, h("img", { src: "icon.svg", alt: "" }), title, tools);

let drawnGames = "";

/** @param {Session} session */
export function drawHeader({ mods, games, game: chosen, default_game }) {
  const only = mods.length === 1 ? mods[0] : null;
  const name = only?.id ?? (mods.length ? count(mods.length, "mod") : "towerhost");
  const off = mods.filter((mod) => !mod.on).length;
  redraw(title, name, " ", h("small", {}, only?.version, off > 0 && `${off} off`));
  title.title = mods.map((mod) => mod.path).join("\n");
  document.title = mods.length ? `${name} · towerhost` : name;
  tools.hidden = !mods.length;
  if (drawnGames !== default_game) {
    drawnGames = default_game;
    const versions = games.map((version) => h("option", {}, version));
    redraw(game, h("option", { value: "" }, `Auto (${default_game})`), versions);
  }
  game.value = chosen ?? "";
}
