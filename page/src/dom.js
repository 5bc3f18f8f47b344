// Building elements. Text only ever becomes a text node, so nothing that a mod says can act as markup.

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens to the event of that name.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  return child ? [child] : [];
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces an element's content. What has a `data-key` keeps its focus, and stays open or closed.
 * @param {Element} element
 * @param {Child[]} children
 */
export function redraw(element, ...children) {
  const keyed = () => [.../** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll("[data-key]"))];
  const old = new Map(keyed().map((it) => [it.dataset.key, it]));
  const focused = document.activeElement;
  element.replaceChildren(...nodes(children));
  for (const now of keyed()) {
    const before = old.get(now.dataset.key);
    if (before instanceof HTMLDetailsElement && now instanceof HTMLDetailsElement) now.open = before.open;
    if (before === focused) now.focus({ preventScroll: true });
  }
}

/**
 * @param {string} text
 * @param {() => unknown} click
 * @param {Attributes} attributes
 */
export function button(text, click, attributes = {}) {
  return h("button", { type: "button", click, ...attributes }, text);
}

/**
 * @param {Attributes} attributes
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function form(attributes, submit, ...children) {
  /** @param {Event} event */
  const stayHere = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { ...attributes, submit: stayHere }, children);
}

/**
 * @param {string} text
 * @param {Child[]} controls
 */
export function labelled(text, ...controls) {
  return h("label", { class: "field" }, h("span", {}, text), controls);
}

/**
 * A state with nothing to show, which says what to do.
 * @param {string} title
 * @param {Child[]} advice
 */
export function empty(title, ...advice) {
  return h("div", { class: "empty" }, h("strong", {}, title), h("p", {}, advice));
}

/**
 * Shows a modal dialog, which is removed when it closes.
 * @param {string} title
 * @param {Child[]} children
 */
export function openDialog(title, ...children) {
  const close = button("Close", () => dialog.close(), { class: "quiet" });
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": title, close: () => dialog.remove() },
    h("div", { class: "dialog-body" }, children),
    h("header", {}, h("h2", {}, title), close),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Gives the focus to the open tab, if what had it is gone. */
export function keepFocus() {
  const tab = /** @type {HTMLElement | null} */ (document.querySelector("[role=tab][aria-selected=true]"));
  if (document.activeElement === document.body) tab?.focus({ preventScroll: true });
}

/**
 * @param {string} name
 * @param {string[]} header
 * @param {Child[][]} rows
 */
export function table(name, header, rows) {
  const heads = header.map((text) => h("th", { scope: "col" }, text));
  const lines = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, cell)),
    ),
  );
  return h("table", { class: name }, h("tr", {}, heads), lines);
}
