// Putting the opened mods into the game.

import { button, h, openDialog, redraw } from "./dom.js";
import { count, message } from "./format.js";
import { act, latest, reason } from "./server.js";
import { areAllowed } from "./settings.js";
import { findingCard } from "./widgets.js";

export function openInstaller() {
  const mods = latest.session?.mods.filter((mod) => mod.on) ?? [];
  const unsaved = mods.flatMap((mod) => mod.settings).filter((setting) => setting.draft !== null).length;
  const body = h("div", { class: "stack", "aria-live": "polite" });
  const dialog = openDialog("Install in the game", body);

  /** @param {boolean} savesFirst */
  const install = async (savesFirst) => {
    const waiting = h("p", { class: "about" }, "Checking and copying…");
    redraw(body, waiting);
    try {
      if (savesFirst && !(await areAllowed())) return dialog.close();
      if (savesFirst) await act("save", {});
      /** @type {Installation[]} */
      const all = [];
      const refused = (/** @type {unknown} */ error) => ({
        is_installed: false,
        summary: reason(error),
        advice: [],
        errors: [],
      });
      for (const { path } of mods) all.push(await act("install", { mod: path }).catch(refused));
      const installed = all.filter((it) => it.is_installed);
      const total = all.length > 1 && h("strong", {}, `${installed.length} of ${count(all.length, "mod")} installed.`);
      redraw(body, total, [...all.filter((it) => !it.is_installed), ...installed].map(outcome));
    } catch (error) {
      redraw(body, h("p", { class: "refusal" }, message(reason(error))));
    }
    dialog.querySelector("button")?.focus();
  };

  if (!unsaved && mods.length === 1) return install(false);
  const what = mods.length > 1 && h("p", {}, `This installs ${count(mods.length, "mod")}: all that are switched on.`);
  const question =
    unsaved > 0 && h("p", {}, `The game gets the files, which lack ${count(unsaved, "unsaved change")}.`);
  const go = button(unsaved ? "Save and install" : "Install", () => install(unsaved > 0), { class: "primary" });
  const asSaved = unsaved > 0 && button("Install without saving", () => install(false));
  redraw(body, what, question, h("div", { class: "choices" }, go, asSaved));
  go.focus();
}

/** @param {Installation} installation */
function outcome({ is_installed, summary, advice, errors }) {
  return h(
    "section",
    { class: "stack" },
    h("p", { class: is_installed ? "fine" : "refusal" }, is_installed && "✓ ", message(summary)),
    errors.map((error) => findingCard(error)),
    advice.map((text) => h("p", {}, message(text))),
  );
}
