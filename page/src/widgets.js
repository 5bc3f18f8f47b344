// Pieces that several parts show.

import { button, h, labelled } from "./dom.js";
import { message, place } from "./format.js";
import { attempt } from "./notice.js";
import { latest } from "./server.js";

const MOST_RELATED = 8;

/**
 * A field for one of the session's ranges.
 * @param {string} label
 * @param {keyof Ranges} name
 */
export function rangeField(label, name) {
  const show = () => {
    input.value = String(latest.session?.range[name]);
  };
  const change = async () => {
    const [now, value] = [latest.session?.range, Math.round(input.valueAsNumber)];
    if (!now || !Number.isSafeInteger(value)) return show();
    const range = { ...now, [name]: value };
    // On the way from 0 to 20 to 30 to 50, the first end passes the last.
    if (name === "first_floor" && value > now.last_floor) range.last_floor = value + now.last_floor - now.first_floor;
    if (!(await attempt("range", range))) show();
  };
  const input = h("input", { type: "number", step: 1, change });
  return { element: labelled(label, input), draw: () => document.activeElement === input || show() };
}

/** @param {"curve" | "playthrough"} part */
export function downloads(part) {
  const links = ["svg", "csv"].map((ending) => {
    const name = ending.toUpperCase();
    const link = { href: `download/${part}.${ending}`, download: true, "aria-label": `Download ${name}` };
    return h("a", { class: "button", ...link }, `↓ ${name}`);
  });
  return h("span", { class: "tools" }, links);
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} [detail]
 */
export function figure(label, value, detail) {
  return h("div", { class: "figure" }, h("span", {}, label), " ", h("b", {}, value), " ", h("small", {}, detail));
}

/** @param {Mod} mod */
export function modSwitch(mod) {
  const change = async () => {
    if (!(await attempt("switch", { mod: mod.path, on: input.checked }))) input.checked = !input.checked;
  };
  const attributes = { type: "checkbox", role: "switch", checked: mod.on, "data-key": `switch ${mod.path}` };
  const input = h("input", { ...attributes, "aria-label": `Load ${mod.id}`, change });
  return input;
}

/**
 * @param {number | null} line
 * @param {Child[]} text
 */
export function sourceLine(line, ...text) {
  return h("pre", { class: "source" }, h("span", { class: "gutter" }, String(line ?? "")), h("code", {}, text));
}

/**
 * The finding's line, with the words that it is about underlined.
 * @param {Finding} finding
 */
function quoted({ source, line, column, end_line, end_column }) {
  if (!source?.trim()) return null;
  const letters = [...source];
  const indent = source.length - source.trimStart().length;
  if (!column || !end_column) return sourceLine(line, source.trim());
  const [start, end] = [column - 1, end_line === line ? end_column - 1 : letters.length];
  const piece = (/** @type {number} */ from, /** @type {number} */ to = letters.length) =>
    letters.slice(from, to).join("");
  return sourceLine(line, piece(indent, start), h("mark", {}, piece(start, end)), piece(end));
}

/** @param {string} lua */
function scenarioOf(lua) {
  const play = async () => {
    if (
      (await attempt("start_over", {})) &&
      (await attempt("step", { lua: lua.includes("game.restart") ? lua : `game.restart()\n${lua}` }))
    ) {
      location.hash = "#console";
    }
  };
  return h("div", { class: "scenario" }, h("pre", { class: "source" }, lua), button("Play it", play));
}

/**
 * @param {Finding} finding
 * @param {Child[]} more
 */
export function findingCard(finding, ...more) {
  const { severity, code, help, games, related, scenario } = finding;
  return h(
    "article",
    { class: `finding ${severity}` },
    h(
      "header",
      {},
      h("span", { class: "severity" }, severity),
      h("code", {}, place(finding)),
      h("span", { class: "code" }, code, !!games?.length && ` · game ${games.join(", ")}`),
    ),
    h("p", {}, message(finding.message)),
    quoted(finding),
    related
      ?.slice(0, MOST_RELATED)
      .map((other) => h("p", { class: "help" }, h("code", {}, place(other)), " ", message(other.message))),
    help && h("p", { class: "help" }, message(help)),
    scenario && scenarioOf(scenario),
    more,
  );
}
