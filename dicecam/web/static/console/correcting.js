// Settling an unsure die, and correcting any die.

import { closeUp, dieName, drawnDie, faceText, inOrder, labelledDie } from "../shared/dice.js";
import { capitalised, h, region } from "../shared/dom.js";
import { pictureAddress, store } from "./store.js";
import { attempt, button, chips, field, form, hint, openDialog, row } from "./widgets.js";

const GO_FIRST_COLOURS = ["black", "white", "red", "blue"];
const GO_FIRST_VALUES = Array.from({ length: 48 }, (_, n) => n + 1);
const MOST_ANSWERS = 6;
const SIDES = [["player", "Player"], ["gm", "GM"]];

const path = (roll, die) => `/rolls/${roll.id}/dice/${die.id}`;
const isGoFirst = (roll) => ["go-first", "turn-order"].includes(roll.declaration.rules);

/** The roll's dice, each of which opens its correction. */
export const tappableDice = (roll) =>
  h("div", { class: "dice" }, inOrder(roll.dice).map((die) => labelledDie(roll, die, drawnDie(die), () => editDie(roll, die))));

/** What the die most likely is, as pairs of a label and a correction. */
function likelyAnswers(roll, die) {
  const { value } = die;
  if (value == null || die.doubt === "cocked") return [];
  if (roll.declaration.rules === "double-die" && (die.sure || die.doubt === "colour")) {
    return SIDES.map(([side, words]) => [`${words}: ${value}`, { value, side }]);
  }
  if (isGoFirst(roll) && (die.doubt === "colour" || !die.colour)) {
    return GO_FIRST_COLOURS.map((colour) => [`${colour} ${value}`, { value, colour, shape: "d12" }]);
  }
  if (die.doubt === "shape" && !isGoFirst(roll)) {
    const shapes = Object.keys(store.choices.faces).filter((shape) => store.choices.faces[shape].includes(value));
    return [...new Set([die.shape, ...shapes])].map((shape) => [`${shape}: ${value}`, { value, shape }]);
  }
  const shape = isGoFirst(roll) ? "d12" : die.shape;
  return [...new Set([value, ...die.plausible])].map((each) => [faceText(shape, each), { value: each, shape }]);
}

function otherWaysOut(roll, die, done = () => {}) {
  const send = (method, suffix) => async () => (await attempt(method, path(roll, die) + suffix)) && done();
  return [
    roll.id === store.table.in_play && !die.rethrow && button("Rethrow it", send("POST", "/rethrow"), { symbol: "undo" }),
    roll.dice.length > 1 && button(die.doubt === "maybe-no-die" ? "Not a die" : "Leave it out", send("DELETE", ""), { symbol: "failure" }),
  ];
}

export function question(roll, die) {
  const answers = likelyAnswers(roll, die).slice(0, MOST_ANSWERS);
  const reason = die.question ?? `the ${dieName(die)} die is unsure${roll.state === "decided" ? ", but cannot change the verdict" : ""}`;
  return h("div", { class: "question" },
    closeUp(roll, die, pictureAddress),
    h("div", { class: "stack" },
      h("p", {}, die.rethrow ? `Throw the ${dieName(die)} die again.` : `${capitalised(reason)}.`),
      answers.length > 0 && row(answers.map(([label, to]) => button(label, () => attempt("PATCH", path(roll, die), to), { kind: "answer" }))),
      row(button("Other value", () => editDie(roll, die), { symbol: "type" }), otherWaysOut(roll, die))));
}

export function editDie(roll, die) {
  openDialog(`Correct the ${dieName(die)} die`, (close) => {
    const body = h("div", { class: "stack" });
    let to = { shape: isGoFirst(roll) ? "d12" : die.shape, colour: die.colour, side: null };
    const choose = (name) => (value) => redraw((to = { ...to, [name]: value }));
    const send = async (value) => (await attempt("PATCH", path(roll, die), { ...to, value })) && close();
    const redraw = region(body, () => {
      const other = h("input", { type: "number", required: true, inputmode: "numeric" });
      const values = isGoFirst(roll) ? GO_FIRST_VALUES : store.choices.faces[to.shape] ?? [];
      return [
        h("div", { class: "question" },
          closeUp(roll, die, pictureAddress),
          h("div", { class: "stack" },
            isGoFirst(roll) ? chips("Colour", GO_FIRST_COLOURS, to.colour, choose("colour")) : chips("Shape", Object.keys(store.choices.faces), to.shape, choose("shape")),
            roll.declaration.rules === "double-die" && chips("Side", SIDES, to.side ?? die.side, choose("side")),
            die.seen && hint(`The camera read ${faceText(die.seen.shape, die.seen.value)}.`))),
        h("div", { class: "faces" }, chips("Tap what it shows", values.map((value) => [value, faceText(to.shape, value)]), die.value, send)),
        roll.declaration.rules === "total" && form(() => send(Number(other.value)), row(field("Another number", other), button("Set", null, { type: "submit" }))),
        row(otherWaysOut(roll, die, close)),
      ];
    });
    redraw(to);
    return body;
  });
}
