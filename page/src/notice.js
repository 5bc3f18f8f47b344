// The line at the foot of the page that says how an action went.

import { button, h, redraw } from "./dom.js";
import { message } from "./format.js";
import { act, reason } from "./server.js";

const SHOWN_FOR_MS = 5000;

export const notices = h("div", { class: "notices", role: "status" });
let timer = 0;

/**
 * Good news goes away by itself, and a failure stays until something else works.
 * @param {string} text
 */
export function say(text, isFailure = false) {
  const dismiss = () => redraw(notices);
  const kind = isFailure ? "notice failed" : "notice";
  redraw(notices, h("div", { class: kind }, h("span", {}, message(text)), button("Dismiss", dismiss)));
  clearTimeout(timer);
  if (!isFailure) timer = setTimeout(dismiss, SHOWN_FOR_MS);
}

/** Takes a failure away, since whatever happened next may have mended its cause. */
export function forgetFailure() {
  if (notices.querySelector(".failed")) redraw(notices);
}

/**
 * Does an action whose result shows on the page by itself. Resolves to whether it worked.
 * @template {keyof Actions} Name
 * @param {Name} name
 * @param {Actions[Name][0]} fields
 * @param {string} [success]
 */
export async function attempt(name, fields, success) {
  try {
    await act(name, fields);
    forgetFailure();
    if (success) say(success);
    return true;
  } catch (error) {
    say(reason(error), true);
    return false;
  }
}
