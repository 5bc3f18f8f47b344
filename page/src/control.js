// One setting, with the control that its type and range call for.

import { button, h, redraw } from "./dom.js";
import { message } from "./format.js";
import { act, latest, reason } from "./server.js";

/** A slider without a declared step gets about this many. */
const SLIDER_STEPS = 100;

/** @param {Setting} setting */
function stepOf({ step, kind, min, max }) {
  if (kind === "integer") return Math.max(1, Math.round(step ?? 1));
  if (step && step > 0) return step;
  return min === null || max === null ? "any" : 10 ** Math.floor(Math.log10((max - min) / SLIDER_STEPS));
}

/**
 * The input that the label names, and a slider beside it if the setting has two ends.
 * @param {Setting} setting
 * @returns {(HTMLInputElement | HTMLSelectElement)[]}
 */
function inputsFor(setting) {
  const { kind, options, min, max, saved, label } = setting;
  if (kind === "boolean") return [h("input", { type: "checkbox", role: "switch" })];
  if (kind === "expression") return [h("input", { type: "text", readonly: true })];
  if (options.length) {
    const all = saved === null || options.includes(saved) ? options : [saved, ...options];
    const listed = all.map((option) => h("option", { value: option }, option));
    return [h("select", {}, listed)];
  }
  if (kind === "text") return [h("input", { type: "text", spellcheck: "false" })];
  const field = h("input", { type: "number", min, max, step: kind === "integer" ? 1 : "any" });
  if (min === null || max === null || min >= max) return [field];
  return [field, h("input", { type: "range", min, max, step: stepOf(setting), "aria-label": `${label}, slider` })];
}

let made = 0;

export class Control {
  /**
   * The newest value that the server hasn't been sent. `null` goes back to the file's.
   * @type {string | null | undefined}
   */
  #waiting;
  #isSending = false;
  /** The session's edition that has the last value sent. Older sessions are still on their way. */
  #sentIn = 0;
  /** The session's value when it was last drawn. */
  #drawn = "";
  #difference = h("p", { class: "difference" });
  #refusal = h("p", { class: "refusal", role: "alert" });

  /**
   * @param {string} mod Its mod's path.
   * @param {Setting} setting
   */
  constructor(mod, setting) {
    const id = `setting-${++made}`;
    this.mod = mod;
    this.name = setting.name;
    this.inputs = inputsFor(setting);
    const [field, slider] = this.inputs;
    field.id = id;
    for (const input of this.inputs) {
      input.dataset.key = `${mod} ${setting.name} ${input.type}`;
      input.setAttribute("aria-describedby", `${id}-about`);
      input.addEventListener("input", () => this.#take(input));
      input.addEventListener("blur", () => this.draw());
    }
    const about = setting.kind === "expression" ? "This is Lua code; change it in entry.lua." : setting.description;
    this.element = h(
      "div",
      { class: "setting" },
      h("div", { class: "row" }, h("label", { for: id, title: setting.name }, setting.label), field),
      slider,
      h("p", { class: "about", id: `${id}-about` }, about !== setting.label && about),
      this.#difference,
      this.#refusal,
    );
  }

  /** Shows the session's value, except in an input that the author is changing. */
  draw() {
    const setting = latest.session?.mods
      .find(({ path }) => path === this.mod)
      ?.settings.find((it) => it.name === this.name);
    if (!setting) return;
    const { saved, draft, label } = setting;
    const [value, edition] = [draft ?? saved ?? "", latest.session?.edition ?? 0];
    if (!this.#isSending && edition >= this.#sentIn) {
      const isFromElsewhere = edition > this.#sentIn && value !== this.#drawn;
      this.#drawn = value;
      this.#fill(value, (input) => isFromElsewhere || !isBeingTyped(input));
    }
    if (!this.inputs.some((input) => input === document.activeElement)) redraw(this.#refusal);
    this.element.classList.toggle("changed", draft !== null);
    const inFile = saved === null ? "Not in the file" : ["In the file: ", h("b", {}, saved || '""')];
    const undo = button("Undo", () => this.#undo(), {
      class: "link",
      "aria-label": `Undo ${label}`,
      "data-key": "undo",
    });
    redraw(this.#difference, draft !== null && [h("span", {}, inFile), undo]);
  }

  /**
   * @param {string} value
   * @param {(input: Element) => boolean} isWanted
   */
  #fill(value, isWanted) {
    for (const input of this.inputs.filter(isWanted)) {
      if (input instanceof HTMLInputElement && input.type === "checkbox") input.checked = value === "true";
      else input.value = value;
      delete input.dataset.typed;
    }
  }

  /** @param {HTMLInputElement | HTMLSelectElement} input */
  #take(input) {
    const value = input instanceof HTMLInputElement && input.type === "checkbox" ? String(input.checked) : input.value;
    if (input.type === "number" || input.type === "text") input.dataset.typed = "";
    if (input.type === "number" && value === "") return;
    this.#fill(value, (other) => other !== input);
    this.#send(value);
  }

  #undo() {
    this.inputs.at(-1)?.focus();
    this.#send(null);
  }

  /**
   * Sends one value at a time, so that they arrive in order. Those that a drag passes meanwhile are skipped.
   * @param {string | null} value
   */
  async #send(value) {
    this.#waiting = value;
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.#waiting !== undefined) {
      const fields = { mod: this.mod, name: this.name, value: this.#waiting };
      this.#waiting = undefined;
      await act("set", fields).then(
        (edition) => {
          this.#sentIn = edition;
          redraw(this.#refusal);
        },
        (error) => redraw(this.#refusal, message(reason(error).replace(/^\S+=.*?: /, ""))),
      );
    }
    this.#isSending = false;
    this.draw();
  }
}

/**
 * Rewriting a field under the cursor would turn "1." into "1".
 * @param {Element} input
 */
function isBeingTyped(input) {
  return input === document.activeElement && input.hasAttribute("data-typed") && document.hasFocus();
}
