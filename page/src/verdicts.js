// Each mod's verdict: a table by game version for an author, and a line for a player.

import { button, h } from "./dom.js";
import { count } from "./format.js";
import { modSwitch } from "./widgets.js";

/**
 * @param {number} errors
 * @param {number} warnings
 */
export function tally(errors, warnings) {
  return [errors && count(errors, "error"), warnings && count(warnings, "warning")].filter(Boolean).join(", ");
}

/**
 * A conflict is told once, at the later mod, and counts for both.
 * @param {Mod} mod
 * @param {Mod[]} mods
 * @param {Finding[]} findings
 */
function clashes(mod, mods, findings) {
  const pairs = findings
    .filter((it) => it.code === "conflict")
    .flatMap((it) => (it.related ?? []).map((other) => [it.mod, other.mod]));
  const rivals = new Set(
    pairs
      .filter((pair) => pair.includes(mod.id))
      .flat()
      .filter((id) => id && id !== mod.id),
  );
  const hasNamesake = mods.some((it) => it !== mod && it.on && it.id === mod.id);
  const namesake = mod.is_loaded ? "shares its id with another mod" : "isn't loaded, as another mod has its id";
  return [hasNamesake && namesake, rivals.size > 0 && `clashes with ${[...rivals].join(", ")}`]
    .filter(Boolean)
    .join("; ");
}

/**
 * @param {Session} session
 * @param {Checked} checked
 * @param {(id: string) => void} show Shows one mod's findings.
 */
export function verdicts({ mods, games, is_player }, checked, show) {
  const byPath = new Map(checked.verdicts);
  const tried = games.filter((game) => [...byPath.values()].flat().some((verdict) => verdict.game === game));
  const rows = mods.map((mod) => {
    const clash = clashes(mod, mods, checked.findings);
    const cells = tried.map((game) => {
      const verdict = byPath.get(mod.path)?.find((it) => it.game === game);
      if (!verdict) return h("td", { class: "about" }, mod.on ? "not tried" : "off");
      const { errors, warnings } = verdict;
      const forPlayer = errors ? "✕ fails" : warnings ? `! runs, with ${count(warnings, "problem")}` : "";
      const text = [is_player ? forPlayer : tally(errors, warnings), clash].filter(Boolean).join("; ");
      if (!text) return h("td", { class: "fine" }, is_player ? "✓ works" : "✓ fine");
      return h(
        "td",
        { class: errors ? "error" : "warning" },
        button(text, () => show(mod.id), { class: "link", "data-key": `${mod.path} ${game}` }),
      );
    });
    const name = mods.length > 1 ? h("label", { class: "field" }, modSwitch(mod), mod.id) : mod.id;
    return h("tr", {}, h("th", { scope: "row" }, name), cells);
  });
  const header = ["Mod", ...tried.map((game) => `Game ${game}`)].map((name) => h("th", { scope: "col" }, name));
  const about = '"Works" means that nothing was found. If your game has another version, choose it at the top.';
  return [
    h("div", { class: "wide" }, h("table", { class: "verdicts" }, h("tr", {}, header), rows)),
    is_player && h("p", { class: "about" }, about),
  ];
}
