// Puts the page together, and draws it again as the server's state changes.

import { h, keepFocus, redraw } from "./dom.js";
import { drawHeader, header } from "./header.js";
import { forgetFailure, notices } from "./notice.js";
import { latest, listen } from "./server.js";
import { drawSettings, settings } from "./settings.js";
import { startScreen } from "./start.js";
import { drawTabs, tabs } from "./tabs.js";

const workspace = h("div", { class: "workspace" }, tabs, settings);
const screen = h("div", { class: "screen" });
const app = h("div", { class: "app" }, header, screen);
const stopped = h("div", { class: "stopped", role: "alert" });

document.body.append(stopped, app, notices);

let openedPaths = "";
let openedEdition = 0;

/** @param {keyof Topics} topic */
function changed(topic) {
  const session = latest.session;
  if (!session) return;
  if (topic === "session") {
    const paths = session.mods.map((mod) => mod.path).join();
    // Other mods may call for another first tab.
    if (openedPaths && paths !== openedPaths && location.hash === "#curve") history.replaceState(null, "", ".");
    if (paths !== openedPaths) requestAnimationFrame(keepFocus);
    if (session.edition !== openedEdition) forgetFailure();
    [openedPaths, openedEdition] = [paths, session.edition];
    drawHeader(session);
    drawSettings(session);
  }
  if (!session.mods.length) {
    if (!screen.querySelector(".start")) redraw(screen, startScreen());
    return;
  }
  if (!workspace.isConnected) redraw(screen, workspace);
  drawTabs(session);
}

/** @param {boolean} isConnected */
function connected(isConnected) {
  const advice = " What is below no longer follows your files. Start towerhost again, and it opens a new page.";
  if (app.inert === isConnected) redraw(stopped, !isConnected && [h("b", {}, "towerhost has stopped."), advice]);
  app.inert = !isConnected;
  if (!isConnected) document.querySelector("dialog")?.close();
}

listen(changed, connected);
