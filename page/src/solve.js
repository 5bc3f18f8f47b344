// Finding the value of a setting that reaches a target.

import { form, h, labelled, openDialog, redraw } from "./dom.js";
import { message, number } from "./format.js";
import { say } from "./notice.js";
import { act, latest, reason } from "./server.js";

/** @type {Goal[]} */
const GOALS = ["income", "profit", "cash", "survival"];

/**
 * @param {string} label
 * @param {Solved} solved
 */
function whyNot(label, { value, got, has_effect, tried, is_bounded, outside, uncounted }) {
  const range = `${label} from ${number(tried[0])} to ${number(tried[1])}${is_bounded ? ", its range in metadata.yaml," : ""}`;
  return [
    has_effect
      ? `No value of ${range} that was tried reaches that. The nearest is ${value}, which gives ${number(got)}.`
      : `Each value of ${range} that was tried gives ${number(got)}.`,
    outside !== null && `Outside that range, ${outside} would.`,
    uncounted.length > 0 && `No figure depends on ${uncounted.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Mod[]} mods */
export function solvable(mods) {
  const isNumeric = (/** @type {Setting} */ { kind, options }) =>
    (kind === "number" || kind === "integer") && !options.length;
  return mods.filter((mod) => mod.on).flatMap((mod) => mod.settings.filter(isNumeric).map((it) => ({ mod, ...it })));
}

export function openSolver() {
  if (!latest.session) return;
  const { mods, range } = latest.session;
  const choices = solvable(mods);
  const options = choices.map(({ mod, label }) => h("option", {}, mods.length > 1 ? `${mod.id}: ${label}` : label));
  const setting = h("select", {}, options);
  /** @type {HTMLSelectElement} */
  const goal = h(
    "select",
    { change: () => showGoal() },
    h("option", {}, "A daily rate on one floor"),
    h("option", {}, "Income on one day, against no mods"),
    h("option", {}, "Profit on one day"),
    h("option", {}, "Cash on one day"),
    h("option", {}, "A share of towers not lost"),
  );
  /** @param {number} value */
  const field = (value, step = "1") => h("input", { type: "number", required: true, value, step });
  const [floor, day] = [field(range.last_floor), field(30)];
  const wanted = [field(range.base * 5), field(3, "any"), field(10_000), field(100_000), field(0.5, "any")];
  const labels = [
    `Daily rate, from ${number(range.base)}`,
    "Times the income of no mods",
    "Profit",
    "Cash",
    "Share, from 0 to 1",
  ];
  const [onFloor, onDay] = [labelled("Floor", floor), labelled("Day", day)];
  const goals = labels.map((label, index) => [index ? onDay : onFloor, labelled(label, wanted[index])]);
  const [fields, outcome] = [h("div", { class: "pair" }), h("div", { role: "alert" })];
  const showGoal = () => redraw(fields, goals[goal.selectedIndex]);
  const submit = h("button", { class: "primary" }, "Solve");

  const solve = async () => {
    const { mod, name, label } = choices[setting.selectedIndex];
    const figure = wanted[goal.selectedIndex].valueAsNumber;
    const target = goal.selectedIndex
      ? { day: day.valueAsNumber, goal: GOALS[goal.selectedIndex - 1], wanted: figure }
      : { floor: floor.valueAsNumber, rate: figure };
    submit.disabled = true;
    redraw(outcome, h("p", { class: "about" }, "Trying values…"));
    try {
      const solved = await act("solve", { mod: mod.path, name, target });
      const { value, got } = solved;
      if (!dialog.open) return;
      if (!solved.reached) throw new Error(whyNot(label, solved));
      await act("set", { mod: mod.path, name, value });
      say(`${label} is now ${value}, which gives ${number(got)}.`);
      dialog.close();
    } catch (error) {
      redraw(outcome, h("p", { class: "refusal" }, message(reason(error))));
      submit.disabled = false;
    }
  };
  showGoal();
  const content = [labelled("Change", setting), labelled("To reach", goal), fields, outcome, submit];
  const dialog = openDialog("Solve for a target", form({ class: "stack" }, solve, content));
}
