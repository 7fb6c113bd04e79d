// Settling an unsure die with one tap.

import { closeUp, counts, dieName, faceOf } from "../../shared/dice.js";
import { capitalised, h } from "../../shared/dom.js";
import { pictureAddress, store } from "../store.js";
import { button, row } from "../widgets.js";
import { correct, editDie, givenTo, leaveOut, otherWaysOut, shaped, showing } from "./correcting.js";
import { split } from "./regrouping.js";

const MOST_QUESTIONS = 3;
const MOST_ANSWERS = 6;

/** What the die most likely is, as pairs of a label and a correction. */
function likelyAnswers(die, entry) {
  const face = die.symbols ?? die.value;
  if (face == null || die.doubt === "cocked") return [];
  const asRead = { ...shaped(entry), ...showing(face) };
  if (entry.sides.length && (die.sure || die.doubt === "colour" || !die.side)) {
    return entry.sides.map(({ value, label }) => [`${label} ${faceOf(die)}`, { ...asRead, ...givenTo(value) }]);
  }
  if (die.doubt === "shape" && entry.shapes.length > 1) {
    const shapes = entry.shapes.filter((shape) => store.choices.faces[shape]?.includes(face));
    return [...new Set([die.shape, ...shapes])].map((shape) => [`${shape}: ${faceOf(die)}`, { ...asRead, shape }]);
  }
  return [...new Set([face, ...die.plausible])].map((each) => {
    const to = { ...shaped(entry), ...showing(each) };
    return [(die.doubt === "maybe-moved" ? "Thrown: " : "") + faceOf({ ...die, symbols: null, ...to }), to];
  });
}

function question(roll, die, entry) {
  const answers = die.rethrow || !entry ? [] : likelyAnswers(die, entry).slice(0, MOST_ANSWERS);
  const reason = die.question ?? `the ${dieName(die)} die ${die.doubt === "maybe-moved" ? "may have been moved and not thrown" : "is unsure"}${roll.state === "decided" ? ", but cannot change the verdict" : ""}`;
  const notThrown = die.doubt === "maybe-moved" && button("Not thrown", () => leaveOut(roll, die), { kind: "answer" });
  return h("div", { class: "question" },
    closeUp(roll, die, pictureAddress),
    h("div", { class: "stack" },
      h("p", {}, die.rethrow ? `Throw the ${dieName(die)} die again.` : `${capitalised(reason)}.`),
      (answers.length > 0 || notThrown) && row(answers.map(([label, to]) => button(label, () => correct(roll, die, to), { kind: "answer" })), notThrown),
      row(button(answers.length ? "Other value" : "Say its value", () => editDie(roll, die, entry), { symbol: "type" }), otherWaysOut(roll, die))));
}

/** The dice that hold up the verdict, or else one that is unsure without mattering. */
export function diceInQuestion(roll) {
  const pressing = roll.dice.filter((die) => die.question || die.rethrow_by === "person");
  return pressing.length ? pressing.slice(0, MOST_QUESTIONS) : roll.dice.filter((die) => !die.sure && counts(die)).slice(0, 1);
}

/** Two rolls have a place for these dice, and nothing tells which is whose. */
function whoseDie(roll) {
  return h("div", { class: "stack" },
    h("p", {}, `Which is for ${roll.rival}?`),
    row(roll.dice.filter((die) => die.question).map((die) => button(`${dieName(die)} ${faceOf(die)}`, () => split(roll, [die]), { kind: "answer" }))));
}

export const questions = (roll, entry) =>
  roll.rival && roll.state === "unsure" ? whoseDie(roll) : diceInQuestion(roll).map((die) => question(roll, die, entry));
