// Choosing the dice to test, and the kind of test.

import { h, region } from "../../shared/dom.js";
import { menu } from "../calibration/inputs.js";
import { store } from "../store.js";
import { attempt, button, chips, field, form, hint, row, toggle } from "../widgets.js";

const ROLLS_A_FACE = 10;
const TESTS = [[true, "Until I stop"], [false, "A fixed number of rolls"]];

/** The dice to choose from: those of the sets in use, the ordinary ones and the Go First numberings. */
function candidates(sets) {
  const named = (set, die) => (sets.length > 1 ? `${set.name}: ${die.name}` : die.name);
  const taught = sets.flatMap((set) => (set.dice ?? []).map((die) => ({ die: named(set, die), faces: die.grid.length, isTaught: true })));
  const ordinary = Object.entries(store.choices.faces).map(([shape, faces]) => ({ die: shape, faces: faces.length }));
  const goFirst = [..."ABCD"].map((letter) => ({ die: letter, label: `Go First ${letter}`, faces: 12 }));
  return new Map([...ordinary, { die: "dF", label: "Fate", faces: 3 }, ...goFirst, ...taught].map((each) => [each.die, each]));
}

export function planner(sets) {
  const known = candidates(sets);
  const dice = [{ die: "d20", colour: null }];
  const [list, stopping] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  const rolls = h("input", { type: "number", required: true, min: 10, max: 100000, inputmode: "numeric" });
  let [isSequential, fromLog] = [true, false];

  function dieRow(entry, place) {
    const change = (changes) => (Object.assign(entry, changes), draw());
    const kinds = [...known.values()].map(({ die, label }) => [die, label ?? die]);
    const colours = [[null, "Any"], ...store.choices.colours.map((colour) => [colour, colour])];
    return h("div", { class: "row", role: "group", "aria-label": `Die ${place + 1}` },
      field("Die", menu(kinds, entry.die, (die) => change({ die }), { "data-key": `die ${place}` })),
      !known.get(entry.die).isTaught && field("Colour", menu(colours, entry.colour, (colour) => change({ colour }), { "data-key": `colour ${place}` })),
      dice.length > 1 && button("", () => (dice.splice(place, 1), draw()), { symbol: "failure", kind: "plain", "aria-label": "Remove" }));
  }

  function chooseTest(chosen) {
    isSequential = chosen;
    rolls.value = ROLLS_A_FACE * Math.max(...dice.map(({ die }) => known.get(die).faces));
    draw();
  }

  const drawList = region(list, () => dice.map(dieRow));
  const drawStopping = region(stopping, () => [
    chips("How long", TESTS, isSequential, chooseTest),
    isSequential ? hint("This test stays valid however often you look, and whenever you stop. It needs about twice the rolls to show a bias.")
      : [row(field("Rolls of each die", rolls)), hint("The verdict waits for this many rolls. Stopping when the counts look uneven would condemn many good dice.")],
  ]);
  const draw = () => (drawList(dice), drawStopping(isSequential));
  draw();

  const start = () => attempt("POST", "/fairness/test", { dice, rolls: isSequential ? null : Number(rolls.value), from_log: fromLog });
  return [
    h("h2", {}, "Test dice for bias"),
    hint("Throw them together. They are told apart by shape and colour, or by what you have taught. These throws are not logged, shown on stream or posted."),
    form(start, h("div", { class: "stack" },
      list,
      row(button("Add a die", () => (dice.push({ ...dice.at(-1), colour: null }), draw()))),
      stopping,
      toggle("Count the rolls already in the log too", false, (checked) => (fromLog = checked)),
      row(button("Start counting", null, { type: "submit", kind: "primary" })))),
  ];
}
