// Findings: what `check` reports, by mod, with its fixes.

import { button, empty, h, keepFocus, redraw } from "./dom.js";
import { count, message } from "./format.js";
import { attempt } from "./notice.js";
import { latest } from "./server.js";
import { tally, verdicts } from "./verdicts.js";
import { findingCard } from "./widgets.js";

/** With more findings than this, notes start folded. With more errors and warnings, so does each mod. */
const MOST_UNFOLDED = 6;

const [summary, list] = [h("div", { class: "rulings" }), h("div", { class: "stack" })];
const search = h("input", {
  type: "search",
  placeholder: "Filter by mod, code or words",
  "aria-label": "Filter",
  input: drawList,
});

/** @type {unknown[]} */
let drawn = [];

/** @type {Panel} */
export const findings = {
  title: "Findings",
  part: "findings",
  element: h("div", { class: "findings" }, summary, search, list),
  draw(session) {
    const result = latest.findings?.result;
    const inputs = [result, ...session.mods.map((mod) => mod.on)];
    if (!result || inputs.every((input, index) => input === drawn[index])) return;
    drawn = inputs;
    search.hidden = result.findings.length < 2 && !search.value;
    redraw(summary, verdicts(session, result, showOnly));
    drawList();
  },
};

/** @param {string} id */
function showOnly(id) {
  search.value = id;
  search.hidden = false;
  drawList();
  search.focus();
  search.scrollIntoView({ block: "start" });
}

/** @returns {void} */
function drawList() {
  const { revision = 0, result } = latest.findings ?? {};
  const [mods, words] = [latest.session?.mods ?? [], search.value.toLowerCase().split(/\s+/).filter(Boolean)];
  const all = (result?.findings ?? []).map((finding, index) => ({ ...finding, index }));
  const shown = all.filter(({ mod, code, severity, message, related = [] }) => {
    const text = [mod, code, severity, message, ...related.map((it) => it.mod)].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const serious = shown.filter((it) => it.severity !== "note").length;
  const groups = [...Map.groupBy(shown, (it) => it.mod)].map(([id, own]) => {
    const canFix = !mods.some((mod) => mod.id === id && mod.is_zip);
    const [errors, warnings, notes] = ["error", "warning", "note"].map((severity) =>
      own
        .filter((it) => it.severity === severity)
        .sort((a, b) => a.code.localeCompare(b.code))
        .map((it) => findingCard(it, canFix && fixButton(it, revision, it.index))),
    );
    const cards = [
      errors,
      warnings,
      notes.length > 0 && folded(`notes of ${id}`, count(notes.length, "note"), shown.length <= MOST_UNFOLDED, notes),
    ];
    const heading = [h("b", {}, id), " ", h("small", {}, tally(errors.length, warnings.length) || "only notes")];
    return mods.length === 1
      ? cards
      : folded(`${id} ${words.length > 0}`, heading, serious <= MOST_UNFOLDED || words.length > 0, cards);
  });
  const nothing = words.length
    ? empty("No error or warning has those words", "Empty the filter to see all.")
    : empty("No errors or warnings", "Each save is checked again.");
  redraw(list, !serious && nothing, groups);
}

/**
 * @param {string} key
 * @param {Child} heading
 * @param {boolean} open
 * @param {Child} content
 */
function folded(key, heading, open, content) {
  return h("details", { "data-key": key, open }, h("summary", { "data-key": `${key} summary` }, heading), content);
}

/** The number of errors and warnings, for the tab. */
export function findingsBadge() {
  const serious = latest.findings?.result?.findings.filter((finding) => finding.severity !== "note") ?? [];
  const errors = serious.filter((finding) => finding.severity === "error").length;
  const attributes = { class: errors ? "badge error" : "badge warning", title: tally(errors, serious.length - errors) };
  return serious.length > 0 && h("span", attributes, String(serious.length));
}

/**
 * @param {Finding} finding
 * @param {number} revision
 * @param {number} index
 */
function fixButton({ fix }, revision, index) {
  if (!fix) return null;
  const apply = async () => {
    Object.assign(applier, { disabled: true, textContent: "Applying…" });
    const isDone = await attempt("fix", { revision, index }, `Changed \`${fix.edits[0].file}\`.`);
    applier.blur();
    keepFocus();
    if (!isDone) Object.assign(applier, { disabled: false, textContent: "Apply fix" });
  };
  const applier = button("Apply fix", apply);
  const caution = !fix.safe && h("small", {}, " This changes what the mod does, so read the result.");
  return h("p", { class: "fix" }, applier, h("span", {}, message(fix.title), ".", caution));
}
