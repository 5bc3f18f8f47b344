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
  return min === null || max === null ? 1 : 10 ** Math.floor(Math.log10((max - min) / SLIDER_STEPS));
}

/**
 * The nearest round value, or an end of the range.
 * @param {Setting} setting
 * @param {number} value
 */
function snapped(setting, value) {
  const [step, min, max] = [stepOf(setting), setting.min ?? -Infinity, setting.max ?? Infinity];
  const round = value <= min || value >= max ? value : Number((Math.round(value / step) * step).toFixed(6));
  return String(Math.min(Math.max(round, min), max));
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
  // A field of the type "number" would drop what it can't read, and turn 1,5 into 15 or 1.
  const field = h("input", { type: "text", inputmode: "decimal", class: "number", autocomplete: "off" });
  if (min === null || max === null || min >= max) return [field];
  return [field, h("input", { type: "range", min, max, step: "any", "aria-label": `${label}, slider` })];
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
  #inFile = h("span");
  #difference = h("p", { class: "difference" });
  /** What was typed isn't allowed, and stays in the field until it is mended. */
  isRefused = false;
  #refusal = h("p", { class: "refusal", role: "alert" });

  /**
   * @param {string} mod Its mod's path.
   * @param {Setting} setting
   * @param {() => void} judged Called when a value has been allowed or refused.
   */
  constructor(mod, setting, judged) {
    const id = `setting-${++made}`;
    this.mod = mod;
    this.name = setting.name;
    this.setting = setting;
    this.judged = judged;
    this.inputs = inputsFor(setting);
    const [field, slider] = this.inputs;
    field.id = id;
    for (const input of this.inputs) {
      input.dataset.key = `${mod} ${setting.name} ${input.type}`;
      input.setAttribute("aria-describedby", `${id}-about`);
      input.addEventListener("input", () => this.#take(input));
      input.addEventListener("blur", () => this.draw());
      input.addEventListener("keydown", (event) => this.#stepByKey(input, /** @type {KeyboardEvent} */ (event)));
    }
    // The button stays the same element, since one that is replaced under the mouse gets no click.
    this.#difference.append(
      this.#inFile,
      button("Undo", () => this.undo(), { class: "link", "aria-label": `Undo ${setting.label}` }),
    );
    const outOfRange =
      !setting.is_allowed && h("p", { class: "refusal" }, "The file's value isn't one that metadata.yaml allows.");
    const about = setting.kind === "expression" ? "This is Lua code; change it in entry.lua." : setting.description;
    this.element = h(
      "div",
      { class: "setting" },
      h("div", { class: "row" }, h("label", { for: id, title: setting.name }, setting.label), field),
      slider,
      h("p", { class: "about", id: `${id}-about` }, about !== setting.label && about),
      outOfRange,
      this.#difference,
      this.#refusal,
    );
  }

  /** Whether the server has yet to judge what was typed last, or has refused it. */
  get isUnsettled() {
    return this.#isSending || this.isRefused;
  }

  /** Shows the session's value, except in an input that the author is changing. */
  draw() {
    const setting = latest.session?.mods
      .find(({ path }) => path === this.mod)
      ?.settings.find((it) => it.name === this.name);
    if (!setting) return;
    const { saved, draft } = setting;
    const [value, edition] = [draft ?? saved ?? "", latest.session?.edition ?? 0];
    if (!this.#isSending && !this.isRefused && edition >= this.#sentIn) {
      const isFromElsewhere = edition > this.#sentIn && value !== this.#drawn;
      this.#drawn = value;
      this.#fill(value, (input) => isFromElsewhere || !isBeingTyped(input));
    }

    this.element.classList.toggle("changed", draft !== null);
    const inFile = saved === null ? "Not in the file" : ["In the file: ", h("b", {}, saved || '""')];
    redraw(this.#inFile, inFile);
    this.#difference.hidden = draft === null && !this.isRefused;
  }

  /**
   * @param {string} value
   * @param {(input: HTMLInputElement | HTMLSelectElement) => boolean} isWanted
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
    let value = input instanceof HTMLInputElement && input.type === "checkbox" ? String(input.checked) : input.value;
    if (input.type === "range") value = snapped(this.setting, Number(value));
    if (input.type === "text") input.dataset.typed = "";
    this.#fill(value, (other) => other !== input && (other.type !== "range" || Number.isFinite(Number(value))));
    this.#send(value);
  }

  /**
   * @param {HTMLInputElement | HTMLSelectElement} input
   * @param {KeyboardEvent} event
   */
  #stepByKey(input, event) {
    const sideways = input.type === "range" ? { ArrowRight: 1, ArrowLeft: -1 } : {};
    /** @type {Record<string, number | undefined>} */
    const directions = { ArrowUp: 1, ArrowDown: -1, ...sideways };
    const direction = directions[event.key];
    const [field] = this.inputs;
    if (!direction || !field.classList.contains("number")) return;
    event.preventDefault();
    const from = Number(this.isRefused ? this.setting.saved : field.value) || 0;
    const value = snapped(this.setting, from + direction * stepOf(this.setting));
    this.#fill(value, () => true);
    this.#send(value);
  }

  undo(takesFocus = true) {
    for (const input of this.inputs) delete input.dataset.typed;
    if (takesFocus) this.inputs.at(-1)?.focus();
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
      const refusal = await act("set", fields).then(
        (edition) => {
          this.#sentIn = edition;
        },
        (error) => message(reason(error).replace(/^\S+=.*?: /, "")),
      );
      this.isRefused = !!refusal;
      this.inputs[0].setAttribute("aria-invalid", String(this.isRefused));
      redraw(this.#refusal, refusal || null);
    }
    this.#isSending = false;
    this.judged();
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
