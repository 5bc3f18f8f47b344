// Finding the value of a setting that reaches a target.

import { form, h, labelled, openDialog, redraw } from "./dom.js";
import { message, number } from "./format.js";
import { say } from "./notice.js";
import { act, latest, reason } from "./server.js";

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
  );
  /** @param {number} value */
  const field = (value, step = "1") => h("input", { type: "number", required: true, value, step });
  const [floor, rate, day, ratio] = [field(range.last_floor), field(range.base * 5), field(30), field(3, "any")];
  const goals = [
    [labelled("Floor", floor), labelled(`Daily rate, from ${number(range.base)}`, rate)],
    [labelled("Day", day), labelled("Times the income of no mods", ratio)],
  ];
  const [fields, outcome] = [h("div", { class: "pair" }), h("div", { role: "alert" })];
  const showGoal = () => redraw(fields, goals[goal.selectedIndex]);
  const submit = h("button", { class: "primary" }, "Solve");

  const solve = async () => {
    const { mod, name, label } = choices[setting.selectedIndex];
    const target =
      goal.selectedIndex === 0
        ? { floor: floor.valueAsNumber, rate: rate.valueAsNumber }
        : { day: day.valueAsNumber, goal: /** @type {const} */ ("income"), wanted: ratio.valueAsNumber };
    submit.disabled = true;
    redraw(outcome, h("p", { class: "about" }, "Trying values…"));
    try {
      const { value, got, reached, has_effect } = await act("solve", { mod: mod.path, name, target });
      if (!reached && !has_effect)
        throw new Error(`Each value of ${label} that was tried gives ${number(got)}, with the other settings as they are.`);
      if (!reached)
        throw new Error(`No value of ${label} that was tried reaches that. The nearest is ${value}, which gives ${number(got)}.`);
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
