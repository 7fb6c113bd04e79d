// A roll that has just been made, with its questions and the one-tap ways of saying what it was.

import { dieName } from "../../shared/dice.js";
import { h, region } from "../../shared/dom.js";
import { tappableDice } from "../rolls/correcting.js";
import { editRoll, undoButton } from "../rolls/editing.js";
import { formsOfRolls, modifiers } from "../rolls/modifying.js";
import { likelyNames, nameButtons } from "../rolls/naming.js";
import { diceInQuestion, questions } from "../rolls/questions.js";
import { join, rollBefore, split } from "../rolls/regrouping.js";
import { briefCard, noVerdict, remarks, verdictCard } from "../rolls/verdict.js";
import { fetched, store } from "../store.js";
import { button } from "../widgets.js";

const MOST_NAMES = 4;

function regrouping(roll, before) {
  const extra = roll.dice.filter((die) => die.extra);
  const isLoneDie = !roll.declared && roll.dice.length === 1 && roll.state === "decided";
  const mayBeBonus = isLoneDie && before?.outcome === "failure" && !before.dice.some(({ shape }) => shape === roll.dice[0].shape);
  return [
    extra.length > 0 && extra.length < roll.dice.length &&
      button(`Count ${extra.map(dieName).join(", ")} apart`, () => split(roll, extra), { symbol: "split", kind: "name" }),
    mayBeBonus && button(`Add to roll ${before.roll}`, () => join(roll), { symbol: "join", kind: "name" }),
  ];
}

const lacksTarget = (roll) => Boolean(roll.declaration.using) && !roll.outcome && roll.dice.some(({ shape }) => shape === "d20");

function drawRoll(roll, isBrief, { names, before, entry, form }) {
  if (!roll) return !isBrief && noVerdict("The verdict shows here as soon as they stop.");
  if (roll.undone) return verdictCard(roll, tappableDice(roll), h("div", { class: "chips names" }, undoButton(roll, { kind: "name" })));
  const nextTaps = [
    questions(roll, entry),
    modifiers(roll, form, ({ name }) => name === "against"),
    h("div", { class: "chips names", role: "group", "aria-label": `Name roll ${roll.roll}` },
      regrouping(roll, before),
      nameButtons(roll, names.slice(0, MOST_NAMES)),
      !isBrief && button("Edit…", () => editRoll(roll), { kind: "name", "aria-label": `Edit roll ${roll.roll}` })),
  ];
  return isBrief ? briefCard(roll, () => editRoll(roll), nextTaps) : verdictCard(roll, tappableDice(roll), remarks(roll), nextTaps);
}

/** Gives the function that shows a roll in the element. A brief one has its headline in place of the large words and dice. */
export function latestRoll(element, { isBrief = false } = {}) {
  const draw = region(element, drawRoll);
  const [namesOf, formOf, descriptionOf] = [likelyNames(), formsOfRolls(), fetched("POST")];
  const around = (roll) => ({
    names: roll.declared ? [] : namesOf(roll),
    before: rollBefore(roll),
    entry: diceInQuestion(roll).length > 0 && descriptionOf("/odds", roll.declaration)?.entry,
    form: lacksTarget(roll) && formOf(roll),
    isInPlay: roll.id === store.table.in_play,
  });
  return (roll) => draw(roll, isBrief, roll ? around(roll) : {});
}
