// Screen: the mods' own controls, laid out by the browser. Using one is a step in the Tower's world.

import { button, empty, h, redraw } from "./dom.js";
import { luaString } from "./format.js";
import { latest } from "./server.js";
import { echoOf, keysAndCommands, step } from "./tower.js";

/** Godot's flag for a control that takes the room that is left. */
const EXPAND = 2;

const [offered, canvas, echo] = ["offered", "canvas", "log echo"].map((name) => h("div", { class: name }));
const about = h("p", { class: "about" }, "This is approximate: it lacks the game's theme, colours and positions.");

/** @type {Tower | undefined} */
let drawn;

/** @type {Panel} */
export const screen = {
  title: "Screen",
  part: "tower",
  element: h("div", { class: "tower" }, offered, about, canvas, echo),
  draw() {
    const now = latest.tower?.result;
    if (now) redraw(offered, keysAndCommands(now));
    if (!now || now === drawn) return;
    drawn = now;
    // What is being typed hasn't been sent yet.
    const typing = /** @type {HTMLInputElement | null} */ (canvas.querySelector("[data-typed]:focus"));
    const wait = button("Let 5 seconds pass", () => step("game.tick(300)"));
    const none = empty("The mods show no controls", "A key, a command or some time may open one. ", wait);
    redraw(canvas, now.controls.length ? now.controls.map((it, index) => controlOf(it, [index + 1])) : none);
    const focused = /** @type {HTMLInputElement} */ (document.activeElement);
    if (typing && focused.dataset?.key === typing.dataset.key) {
      focused.value = typing.value;
      focused.dataset.typed = "";
    }
    redraw(echo, echoOf(now));
  },
};

/**
 * A mod that polls its controls needs a few frames to notice.
 * @param {string} lua
 */
const use = (lua) => step(`${lua} game.tick(30)`);

/**
 * @param {ScreenControl} control
 * @param {number[]} places Its place among its siblings, after those of its parents.
 * @returns {HTMLElement}
 */
function controlOf(control, places) {
  const values = Object.fromEntries(control.values);
  const children = control.children.map((it, index) => controlOf(it, [...places, index + 1]));
  const own = {
    "data-key": places.join(),
    title: values.tooltip_text || undefined,
    disabled: values.disabled === "true",
  };
  const input = inputOf(control, values, `game.control(${places.join(", ")})`, own);
  const element =
    input && !children.length ? input : h("div", { class: `node ${control.look}` }, input ?? control.text, children);
  const [width, height] = control.least_size;
  if (width) element.style.minWidth = `min(${width}px, 100%)`;
  if (height) element.style.minHeight = `${height}px`;
  element.style.setProperty("--columns", values.columns ?? "1");
  element.classList.toggle("expands", (Number(values.size_flags_horizontal) & EXPAND) > 0);
  return element;
}

/**
 * `undefined` for a control that only holds text and others.
 * @param {ScreenControl} control
 * @param {Record<string, string>} values
 * @param {string} object The Lua that gives it.
 * @param {Attributes} own
 * @returns {HTMLElement | undefined}
 */
function inputOf({ look, name, text, items, class: className }, values, object, own) {
  const named = { ...own, "aria-label": values.placeholder_text || name || className };
  const click = () => use(`game.click(${object})`);
  /** @param {Event} event */
  const target = (event) => /** @type {HTMLInputElement & HTMLSelectElement} */ (event.target);
  switch (look) {
    case "BaseButton":
      return button(text || name || className, click, {
        ...own,
        "aria-pressed": values.toggle_mode === "true" && values.button_pressed,
      });
    case "CheckBox":
    case "CheckButton":
      return h(
        "label",
        { class: "field" },
        h("input", { type: "checkbox", checked: values.button_pressed === "true", change: click, ...own }),
        text || name,
      );
    case "OptionButton":
    case "ItemList": {
      const options = items.map((item, index) => h("option", { selected: String(index) === values.selected }, item));
      const change = (/** @type {Event} */ event) => use(`game.choose(${object}, ${target(event).selectedIndex})`);
      return h(
        "select",
        { ...named, size: look === "ItemList" && Math.min(Math.max(items.length, 2), 10), change },
        options,
      );
    }
    case "LineEdit":
    case "TextEdit":
      return fieldOf(look === "LineEdit", text, object, {
        ...named,
        placeholder: values.placeholder_text,
        readonly: values.editable === "false",
      });
    case "ProgressBar":
      return h("meter", { ...named, min: values.min_value, max: values.max_value, value: values.value });
    case "Range": {
      const change = (/** @type {Event} */ event) => use(`${object}.value = ${target(event).valueAsNumber || 0}`);
      const range = {
        min: values.min_value,
        max: values.max_value,
        step: Number(values.step) || "any",
        value: values.value,
      };
      return h("input", { type: className === "SpinBox" ? "number" : "range", ...named, ...range, change });
    }
    case "Separator":
      return h("hr");
    case "Window":
    case "AcceptDialog":
    case "ConfirmationDialog": {
      const answer = (/** @type {string} */ label, /** @type {string} */ which) =>
        button(label, () => use(`game.click(${object}.get_${which}_button())`));
      const answers = [
        look !== "Window" && answer(values.ok_button_text || "OK", "ok"),
        look === "ConfirmationDialog" && answer("Cancel", "cancel"),
      ];
      return h(
        "div",
        { class: "node window", role: "group", "aria-label": values.title },
        h("b", {}, values.title),
        h("p", {}, text),
        h("div", { class: "choices" }, answers),
      );
    }
  }
}

/**
 * The text goes to the mod when the field is left, or with Enter in a single line.
 * @param {boolean} isLine
 * @param {string} text
 * @param {string} object
 * @param {Attributes} attributes
 */
function fieldOf(isLine, text, object, attributes) {
  const send = (more = "") => {
    delete field.dataset.typed;
    use(`game.fill(${object}, ${luaString(field.value)})${more}`);
  };
  const events = {
    input: () => field.setAttribute("data-typed", ""),
    change: () => field.hasAttribute("data-typed") && send(),
    keydown: (/** @type {KeyboardEvent} */ event) => isLine && event.key === "Enter" && send(' game.press("enter")'),
  };
  /** @type {HTMLInputElement | HTMLTextAreaElement} */
  const field = isLine
    ? h("input", { type: "text", ...attributes, ...events })
    : h("textarea", { ...attributes, ...events });
  field.value = text;
  return field;
}
