// The line at the foot of the page that says how an action went.

import { button, h, redraw } from "./dom.js";
import { message } from "./format.js";
import { act, reason } from "./server.js";

const SHOWN_FOR_MS = 5000;

export const notices = h("div", { class: "notices", role: "status" });
let timer = 0;

/**
 * Good news goes away by itself, and a failure stays until it is dismissed.
 * @param {string} text
 */
export function say(text, isFailure = false) {
  const dismiss = () => redraw(notices);
  const kind = isFailure ? "notice failed" : "notice";
  redraw(notices, h("div", { class: kind }, h("span", {}, message(text)), button("Dismiss", dismiss)));
  clearTimeout(timer);
  if (!isFailure) timer = setTimeout(dismiss, SHOWN_FOR_MS);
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
    if (success) say(success);
    return true;
  } catch (error) {
    say(reason(error), true);
    return false;
  }
}
