// The tabs, and what stands over each part: that it is waiting, or broken.

import { changes } from "./changes.js";
import { consolePanel } from "./console.js";
import { curve, isFlat } from "./curve.js";
import { button, empty, h, redraw } from "./dom.js";
import { findings, findingsBadge } from "./findings.js";
import { message } from "./format.js";
import { network } from "./network.js";
import { attempt } from "./notice.js";
import { playthrough } from "./playthrough.js";
import { screen } from "./screen.js";
import { act, isCurrent, latest } from "./server.js";
import { tower } from "./tower.js";
import { findingCard } from "./widgets.js";

/** The slow parts wait for this much quiet, so that they don't take the processor from a drag. */
const QUIET_MS = { curve: 0, tower: 0, playthrough: 120, network: 120, findings: 400, changes: 120 };
const MOST_ERRORS_SHOWN = 2;

/** @type {Panel[]} */
const PANELS = [curve, playthrough, network, tower, screen, findings, changes, consolePanel];

/** @param {Panel} panel */
const hashOf = (panel) => `#${panel.title.toLowerCase()}`;

const badge = h("span");
const buttons = PANELS.map((panel) => {
  const attributes = { type: "button", role: "tab", id: `tab-${panel.title}`, "aria-controls": "panel" };
  return h("button", { ...attributes, click: () => choose(panel) }, panel.title, panel === findings && badge);
});
const stop = button("Stop", () => attempt("stop", {}), { class: "link" });
const working = h("span", { class: "working" }, "Working… ", stop);
const trouble = h("div", { class: "trouble", role: "alert" });
const waiting = empty("Running the mods…", "A mod that never returns is stopped at its time limit, and named here.");
const content = h("div", { class: "content" });
const view = h("div", { class: "panel", id: "panel", role: "tabpanel" }, trouble, content);

export const tabs = h(
  "main",
  {},
  h("nav", {}, h("div", { role: "tablist", "aria-label": "Parts", keydown: moveByKey }, buttons), working),
  view,
);

/** @type {Map<Panel, number>} */
const scrolled = new Map();
/** @type {Panel | undefined} */
let shown;
/** @type {unknown} */
let drawnPart;
/** @type {Partial<Record<PartName, {revision: number, timer: number}>>} */
const asked = {};

window.addEventListener("hashchange", () => latest.session && drawTabs(latest.session));

/** @param {Panel} panel */
function choose(panel) {
  location.hash = hashOf(panel);
}

/** @param {KeyboardEvent} event */
function moveByKey(event) {
  const now = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  const next = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  const index = (next + PANELS.length) % PANELS.length;
  event.preventDefault();
  buttons[index].focus();
  choose(PANELS[index]);
}

/** The chosen tab. At first that is Curve, or Tower for mods that leave the rates alone. */
function chosenPanel(/** @type {Session} */ session) {
  const first = latest.curve;
  if (!location.hash && first?.result && isCurrent(session, "curve")) {
    history.replaceState(null, "", hashOf(isFlat(first.result) && !first.errors.length ? tower : curve));
  }
  return PANELS.find((panel) => hashOf(panel) === location.hash) ?? curve;
}

/**
 * @param {Session} session
 * @param {PartName} part
 */
function keepCurrent(session, part) {
  const revision = session.revisions[part];
  if (isCurrent(session, part) || asked[part]?.revision === revision) return;
  clearTimeout(asked[part]?.timer);
  // If the server is gone, the page says so by itself.
  const ask = () => act("refresh", { part }).catch(() => delete asked[part]);
  asked[part] = { revision, timer: setTimeout(ask, latest[part]?.result ? QUIET_MS[part] : 0) };
}

/** @param {Part<unknown> | undefined} part */
function troubleOf(part) {
  const { failure, errors = [] } = part ?? {};
  if (!failure && !errors.length) return null;
  const unshown = errors.length - MOST_ERRORS_SHOWN;
  const title = part?.is_last_good ? "Below is the last good result." : "Something went wrong.";
  const isConsoleLine = shown?.part === "tower" && errors.length === 1 && errors[0].mod === null;
  const advice = isConsoleLine
    ? "That line was stopped, so go on with another."
    : "Fix this and save, and the page will follow.";
  return [
    h("p", {}, h("b", {}, title), " ", advice),
    failure && h("p", { class: "refusal" }, message(failure)),
    errors.slice(0, MOST_ERRORS_SHOWN).map((error) => findingCard(error)),
    unshown > 0 && h("a", { href: hashOf(findings) }, `${unshown} more in Findings`),
  ];
}

/** @param {Session} session */
export function drawTabs(session) {
  const panel = chosenPanel(session);
  const part = latest[panel.part];
  const isNewPanel = panel !== shown;
  if (isNewPanel && shown) scrolled.set(shown, view.scrollTop);
  shown = panel;
  buttons.forEach((tab, index) => {
    tab.setAttribute("aria-selected", String(PANELS[index] === panel));
    tab.tabIndex = PANELS[index] === panel ? 0 : -1;
  });
  redraw(badge, findingsBadge());
  stop.hidden = panel.part !== "tower";
  tabs.classList.toggle("stale", !isCurrent(session, panel.part));
  view.setAttribute("aria-busy", String(!isCurrent(session, panel.part)));
  view.setAttribute("aria-labelledby", `tab-${panel.title}`);
  content.classList.toggle("last-good", part?.is_last_good === true);

  // The server keeps the curve current without being asked.
  for (const wanted of new Set([panel.part, findings.part])) if (wanted !== "curve") keepCurrent(session, wanted);
  if (isNewPanel || part !== drawnPart) redraw(trouble, troubleOf(part));
  const element = part?.result ? panel.element : !trouble.hasChildNodes() && waiting;
  if (content.firstChild !== element) redraw(content, element);
  panel.draw(session);
  drawnPart = part;
  if (isNewPanel) view.scrollTop = scrolled.get(panel) ?? 0;
}
