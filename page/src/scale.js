// An axis: its ends, its ticks, and where a value lies between the ends.

/** As in the command's plots, values that span this factor get a log scale. */
const LOG_SCALE_FROM = 200;
/** An axis is kept while the values fill this share of it. One that followed them would hide a slider's effect. */
const KEPT_WHILE_FILLED = 0.4;

/** @typedef {{low: number, high: number, isLog: boolean, ticks: number[]}} Scale */

/** @param {number} least */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} step
 */
function multiples(low, high, step) {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step + 0);
}

/**
 * For floors and days.
 * @param {number} low
 * @param {number} high
 * @param {number} mostTicks
 * @returns {Scale}
 */
export function wholeScale(low, high, mostTicks) {
  const step = Math.max(1, roundStep(Math.max(1, high - low) / mostTicks));
  const margin = low === high ? 1 : 0;
  return { low: low - margin, high: high + margin, isLog: false, ticks: multiples(low, high, step) };
}

/**
 * @param {number[]} values
 * @param {number} mostTicks
 * @param {Scale} [previous]
 * @returns {Scale}
 */
export function valueScale(values, mostTicks, previous) {
  const least = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const most = values.reduce((a, b) => Math.max(a, b), values[0] ?? 0);
  if (least > 0 && most / least >= LOG_SCALE_FROM) {
    const [low, high] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
    const ticks = multiples(low, high, Math.ceil((high - low) / mostTicks)).map((power) => 10 ** power);
    return { low: 10 ** low, high: 10 ** high, isLog: true, ticks };
  }
  let [low, high] = [Math.min(least, 0), Math.max(most, least < 0 ? 0 : 1)];
  const fits = previous && !previous.isLog && low >= previous.low && high <= previous.high;
  const isKept = fits && high - low >= (previous.high - previous.low) * KEPT_WHILE_FILLED;
  if (isKept) {
    [low, high] = [previous.low, previous.high];
  } else {
    const step = roundStep((high - low) / mostTicks);
    [low, high] = [Math.floor(low / step) * step, Math.ceil(high / step) * step];
  }
  return { low, high, isLog: false, ticks: multiples(low, high, roundStep((high - low) / (mostTicks + 1))) };
}

/**
 * From 0 at the low end to 1 at the high end.
 * @param {Scale} scale
 * @param {number} value
 */
export function share({ low, high, isLog }, value) {
  return isLog ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
}
