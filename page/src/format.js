// Numbers and sentences as the page shows them.

import { h } from "./dom.js";

const plain = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number | null} value */
export function number(value) {
  if (value === null) return "not a number";
  return Math.abs(value) >= 1e15 ? value.toExponential(2) : plain.format(value);
}

/**
 * For an axis, where room is short.
 * @param {number} value
 */
export function short(value) {
  if (Math.abs(value) >= 1e15) return value.toExponential(0);
  return Math.abs(value) >= 1e5 ? compact.format(value) : plain.format(value);
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/**
 * A message of the command's, with what it puts in backticks set as code.
 * @param {string} text
 */
export function message(text) {
  const sentence = /^[a-z]+ /.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
  return sentence.split(/`([^`]*)`/).map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));
}

/**
 * @param {{mod: string | null, file: string | null, line: number | null}} at
 */
export function place({ mod, file, line }) {
  return [mod, file].filter(Boolean).join("/") + (file && line ? `:${line}` : "");
}

/**
 * @param {string} text
 */
export function luaString(text) {
  /** @param {string} character */
  const escaped = (character) => `\\${String(character.charCodeAt(0)).padStart(3, "0")}`;
  return `"${text.replace(/["\\]|[^ -\uffff]/g, escaped)}"`;
}

/**
 * A command's sentence, with its numbers written as the page's own are.
 * @param {string} text
 */
export function remark(text) {
  const figures = text
    .replace(/\bx(?=\d)/g, "×")
    .replace(/(?<![\w.]|seed )\d{4,15}(?![\w.]\w)/g, (it) => number(Number(it)));
  return message(figures);
}
