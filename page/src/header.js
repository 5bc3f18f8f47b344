// The bar at the top: what is open, the game version, and the way into the game.

import { button, h, labelled, openDialog, redraw } from "./dom.js";
import { count } from "./format.js";
import { openInstaller } from "./install.js";
import { attempt } from "./notice.js";
import { chooser } from "./start.js";

const title = h("h1");
/** @type {HTMLSelectElement} */
const game = h("select", { change: () => attempt("game", { version: game.value || null }) });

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
  button("Open…", openChooser),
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
