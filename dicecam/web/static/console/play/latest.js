// The latest roll, with its questions and the one-tap ways of saying what it was.

import { dieName } from "../../shared/dice.js";
import { h } from "../../shared/dom.js";
import { tappableDice } from "../rolls/correcting.js";
import { editRoll } from "../rolls/editing.js";
import { modifiers } from "../rolls/modifying.js";
import { nameButtons } from "../rolls/naming.js";
import { questions } from "../rolls/questions.js";
import { join, split } from "../rolls/regrouping.js";
import { noVerdict, remarks, verdictCard } from "../rolls/verdict.js";
import { button } from "../widgets.js";

const MOST_NAMES = 3;

function regrouping(roll, before) {
  const extra = roll.dice.filter((die) => die.extra);
  const mayBeBonus = before?.outcome === "failure" && !roll.declared && roll.dice.length === 1 && roll.state === "decided";
  return [
    extra.length > 0 && extra.length < roll.dice.length &&
      button(`Count ${extra.map(dieName).join(", ")} apart`, () => split(roll, extra), { symbol: "split", kind: "name" }),
    mayBeBonus && button(`Add to roll ${before.roll}`, () => join(roll), { symbol: "join", kind: "name" }),
  ];
}

export function latestRoll(roll, { names, before, entry, form }) {
  if (!roll) return noVerdict("The verdict shows here as soon as they stop.");
  if (roll.undone) return verdictCard(roll, tappableDice(roll));
  return verdictCard(roll,
    tappableDice(roll),
    remarks(roll),
    questions(roll, entry),
    // A named total has no outcome until it has a target, so that is the likeliest next tap.
    !roll.outcome && modifiers(roll, form, ({ name }) => name === "against"),
    h("div", { class: "chips names", role: "group", "aria-label": "Name this roll" },
      regrouping(roll, before),
      nameButtons(roll, names.slice(0, MOST_NAMES)),
      button("Edit…", () => editRoll(roll), { kind: "name", "aria-label": "Edit this roll" })));
}
