// A line plot that fills its element, with values under the pointer or the arrow keys.

import { h, redraw, svg } from "./dom.js";
import { number, short } from "./format.js";
import { share, valueScale, wholeScale } from "./scale.js";

const MARGIN = { top: 26, right: 14, bottom: 38, left: 56 };

/**
 * A sample of a line, for a legend.
 * @param {string} look
 */
export function swatch(look) {
  const size = { width: 26, height: 8, "aria-hidden": "true" };
  return svg("svg", { class: `swatch ${look}`, ...size }, svg("path", { class: "line", d: "M1 4H25" }));
}

export class Plot {
  /** @type {PlotLine[]} */
  #lines = [];
  /** @type {import("./scale.js").Scale | undefined} */
  #yScale;
  /** @type {number | null} */
  #pointed = null;
  #xEnds = [0, 0];
  #toX = (/** @type {number} */ value) => value;
  #toY = this.#toX;
  #canvas = svg("svg", { "aria-hidden": "true" });
  #marks = svg("g");
  #tip = h("div", { class: "tip", "aria-live": "polite", hidden: true });

  /**
   * @param {string} xName
   * @param {string} yName
   */
  constructor(xName, yName) {
    this.xName = xName;
    this.yName = yName;
    this.element = h(
      "div",
      {
        class: "plot",
        role: "group",
        tabindex: 0,
        "aria-label": `${yName} by ${xName.toLowerCase()}. The arrow keys read its values.`,
        pointermove: (/** @type {PointerEvent} */ event) => this.#pointNear(event.clientX),
        pointerleave: () => this.#point(null),
        blur: () => this.#point(null),
        keydown: (/** @type {KeyboardEvent} */ event) => this.#pointByKey(event),
      },
      this.#canvas,
      this.#tip,
    );
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** @param {PlotLine[]} lines The first is drawn on top, and decides the horizontal range. */
  show(lines) {
    const xs = lines[0].points.map((point) => point.x);
    const [first, last] = [Math.min(...xs), Math.max(...xs)];
    this.#xEnds = [first, last];
    this.#lines = lines.map((line) => ({ ...line, points: line.points.filter(({ x }) => x >= first && x <= last) }));
    this.#draw();
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !this.#lines.length) return;
    const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
    const points = this.#lines.flatMap((line) => line.points);
    const values = points.flatMap(({ y, band }) => (y === null ? [] : [y, ...(band ?? [])]));
    const xScale = wholeScale(this.#xEnds[0], this.#xEnds[1], Math.max(2, (right - left) / 50));
    const yScale = valueScale(values, Math.max(3, Math.min(8, (bottom - top) / 36)), this.#yScale);
    this.#yScale = yScale;
    this.#toX = (value) => left + share(xScale, value) * (right - left);
    this.#toY = (value) => bottom - share(yScale, value) * (bottom - top);
    redraw(
      this.#canvas,
      yScale.ticks.map((tick) => [
        svg("path", { class: tick === 0 ? "axis" : "grid", d: `M${left} ${this.#toY(tick)}H${right}` }),
        svg("text", { x: left - 8, y: this.#toY(tick) + 4, "text-anchor": "end" }, short(tick)),
      ]),
      xScale.ticks.map((tick) =>
        svg("text", { x: this.#toX(tick), y: bottom + 17, "text-anchor": "middle" }, short(tick)),
      ),
      svg("text", { class: "name", x: 0, y: 12 }, this.yName, yScale.isLog && " (log scale)"),
      svg("text", { class: "name", x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, this.xName),
      this.#lines.toReversed().map((line) => this.#drawLine(line)),
      this.#marks,
    );
    this.#point(this.#pointed);
  }

  /** @param {PlotLine} line */
  #drawLine({ look, points }) {
    const at = (/** @type {number} */ x, /** @type {number} */ y) =>
      `${this.#toX(x).toFixed(1)} ${this.#toY(y).toFixed(1)}`;
    const isGap = (/** @type {number} */ index) => (points[index]?.y ?? null) === null;
    // A run starts with a step of no length, so that a point between two gaps still shows as a dot.
    const path = points.map(({ x, y }, index) => {
      if (y === null) return "";
      return isGap(index - 1) ? `M${at(x, y)}h0` : `L${at(x, y)}`;
    });
    /** @param {0 | 1} end */
    const edge = (end) => points.flatMap(({ x, y, band }) => (y === null ? [] : [at(x, band?.[end] ?? y)]));
    const hasBand = points.some((point) => point.band);
    return svg(
      "g",
      { class: look },
      hasBand && svg("path", { class: "band", d: `M${[...edge(0), ...edge(1).reverse()].join("L")}Z` }),
      svg("path", { class: "line", d: path.join("") }),
    );
  }

  /** @param {number} clientX */
  #pointNear(clientX) {
    const [first] = this.#xEnds;
    const along = clientX - this.element.getBoundingClientRect().left - this.#toX(first);
    this.#point(first + Math.round(along / (this.#toX(first + 1) - this.#toX(first))));
  }

  /** @param {KeyboardEvent} event */
  #pointByKey(event) {
    const [first, last] = this.#xEnds;
    const now = this.#pointed;
    /** @type {Record<string, number>} */
    const moves = { ArrowLeft: (now ?? last + 1) - 1, ArrowRight: (now ?? first - 1) + 1, Home: first, End: last };
    if (!(event.key in moves)) return;
    event.preventDefault();
    this.#point(moves[event.key]);
  }

  /** @param {number | null} wanted */
  #point(wanted) {
    const x = wanted === null ? null : Math.min(Math.max(wanted, this.#xEnds[0]), this.#xEnds[1]);
    this.#pointed = x;
    this.#tip.hidden = x === null || !this.#lines.length;
    if (x === null) return redraw(this.#marks);
    const found = this.#lines.flatMap((line) =>
      line.points.filter((point) => point.x === x).map((point) => ({ ...line, ...point })),
    );
    const across = this.#toX(x);
    redraw(
      this.#marks,
      svg("path", { class: "axis", d: `M${across} ${MARGIN.top}V${this.element.clientHeight - MARGIN.bottom}` }),
      found.map(({ look, y }) => y !== null && svg("circle", { class: look, cx: across, cy: this.#toY(y), r: 4 })),
    );
    const rows = found.map(({ look, name, y, band, remark }) => {
      const detail = [remark, band && `${number(band[0])} to ${number(band[1])}`].filter(Boolean).join(", ");
      return h("p", {}, swatch(look), h("span", {}, name), " ", h("b", {}, number(y)), " ", h("small", {}, detail));
    });
    redraw(this.#tip, h("strong", {}, `${this.xName} ${x}`), rows);
    const room = this.element.clientWidth - this.#tip.offsetWidth;
    const beside = across + 14 <= room ? across + 14 : across - 14 - this.#tip.offsetWidth;
    this.#tip.style.left = `${Math.max(0, beside)}px`;
  }
}
