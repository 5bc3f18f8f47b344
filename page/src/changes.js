// Changes: what `diff` says of the last save.

import { empty, h, redraw, table } from "./dom.js";
import { remark } from "./format.js";
import { latest } from "./server.js";

/** @type {Panel} */
export const changes = {
  title: "Changes",
  part: "changes",
  element: h("div", { class: "findings" }),
  draw() {
    const mods = latest.changes?.result?.mods;
    const sections = mods?.map(([heading, rows]) => [
      h("h3", {}, heading),
      rows.length > 0 &&
        table(
          "verdicts",
          ["Kind", "Name", "Before", "After"],
          rows.map(([kind, name, ...values]) => [kind, name, ...values.map((it) => remark(it))]),
        ),
    ]);
    const compared =
      "Compared with the files before your last save: findings, writes, keys, commands, settings, the curve and a short playthrough.";
    redraw(
      changes.element,
      sections
        ? [h("p", { class: "about" }, compared), sections]
        : empty("Nothing has been saved yet", "Save a file of a mod, and this tells what that changed in the game."),
    );
  },
};
