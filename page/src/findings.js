// Findings: what `check` reports, with its fixes.

import { button, empty, h, redraw } from "./dom.js";
import { count, message } from "./format.js";
import { attempt } from "./notice.js";
import { latest } from "./server.js";
import { findingCard, modSwitch } from "./widgets.js";

const SEVERITIES = ["error", "warning", "note"];

/** @type {unknown[]} */
let drawn = [];

/** @type {Panel} */
export const findings = {
  title: "Findings",
  part: "findings",
  element: h("div", { class: "findings" }),
  draw(session) {
    const { revision = 0, result } = latest.findings ?? {};
    const inputs = [result, ...session.mods.map((mod) => mod.on)];
    if (!result || inputs.every((input, index) => input === drawn[index])) return;
    drawn = inputs;
    const cards = (/** @type {string} */ severity) =>
      result.findings.flatMap((finding, index) =>
        finding.severity === severity ? [findingCard(finding, fixButton(finding, revision, index))] : [],
      );
    const [errors, warnings, notes] = SEVERITIES.map(cards);
    const summary = h("summary", { "data-key": "notes summary" }, count(notes.length, "note"));
    redraw(
      findings.element,
      verdicts(session, result),
      !errors.length && !warnings.length && empty("No errors or warnings", "Each save is checked again."),
      errors,
      warnings,
      notes.length > 0 && h("details", { "data-key": "notes", open: notes.length <= 3 }, summary, notes),
    );
  },
};

/** The number of errors and warnings, for the tab. */
export function findingsBadge() {
  const serious = latest.findings?.result?.findings.filter((finding) => finding.severity !== "note") ?? [];
  const errors = serious.filter((finding) => finding.severity === "error").length;
  const attributes = { class: errors ? "badge error" : "badge warning", title: tally(errors, serious.length - errors) };
  return serious.length > 0 && h("span", attributes, String(serious.length));
}

/**
 * @param {number} errors
 * @param {number} warnings
 */
function tally(errors, warnings) {
  return [errors && count(errors, "error"), warnings && count(warnings, "warning")].filter(Boolean).join(", ");
}

/**
 * @param {Finding} finding
 * @param {number} revision
 * @param {number} index
 */
function fixButton({ fix, file }, revision, index) {
  if (!fix) return null;
  const apply = async () => {
    Object.assign(applier, { disabled: true, textContent: "Applying…" });
    if (await attempt("fix", { revision, index }, `Changed \`${file}\`.`)) return;
    Object.assign(applier, { disabled: false, textContent: "Apply fix" });
  };
  const applier = button("Apply fix", apply);
  const caution = !fix.safe && h("small", {}, " This changes what the mod does, so read the result.");
  return h("p", { class: "fix" }, applier, h("span", {}, message(fix.title), ".", caution));
}

/**
 * A row for each mod, and a column for each game version that was tried.
 * @param {Session} session
 * @param {Checked} checked
 */
function verdicts({ mods, games }, { verdicts }) {
  const tried = games.filter((game) => verdicts.some((verdict) => verdict.game === game));
  const rows = mods.map((mod) => {
    const cells = tried.map((game) => {
      const verdict = verdicts.find((it) => it.mod === mod.id && it.game === game);
      if (!verdict) return h("td", { class: "about" }, mod.on ? "not tried" : "off");
      const [worst] = [verdict.errors && "error", verdict.warnings && "warning", "fine"].filter(Boolean);
      return h("td", { class: String(worst) }, tally(verdict.errors, verdict.warnings) || "✓ fine");
    });
    const name = mods.length > 1 ? h("label", { class: "field" }, modSwitch(mod), mod.id) : mod.id;
    return h("tr", {}, h("th", { scope: "row" }, name), cells);
  });
  const header = ["Mod", ...tried.map((game) => `Game ${game}`)].map((name) => h("th", { scope: "col" }, name));
  return h("table", { class: "verdicts" }, h("tr", {}, header), rows);
}
