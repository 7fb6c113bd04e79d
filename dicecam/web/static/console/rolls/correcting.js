// Correcting any die. An `entry` says which sides, shapes and values a die may have under the roll's rules.

import { closeUp, diceOf, dieName, drawnDie, faceOf, labelledDie } from "../../shared/dice.js";
import { h, region } from "../../shared/dom.js";
import { pictureAddress, store } from "../store.js";
import { attempt, button, chips, field, form, hint, openDialog, row } from "../widgets.js";
import { entryOf } from "./typing.js";

const path = (roll, die) => `${store.scope}/rolls/${roll.id}/dice/${die.id}`;

export const correct = (roll, die, to) => attempt("PATCH", path(roll, die), to);

export const leaveOut = (roll, die) => attempt("DELETE", path(roll, die));

/** The correction that puts a face on top. A face is a number, or a list of symbols. */
export const showing = (face) => (Array.isArray(face) ? { symbols: face } : { value: face });

/** The correction that gives a die to a side. Where the sides are colours, that is its colour. */
export const givenTo = (side) => (store.choices.colours.includes(side) ? { colour: side } : { side });

/** A die of the one shape that the rules allow, if they allow only one. */
export const shaped = (entry) => (entry.shapes.length === 1 ? { shape: entry.shapes[0] } : {});

/** The roll's dice, each of which opens its correction. */
export const tappableDice = (roll) =>
  h("div", { class: "dice" }, diceOf(roll).map((die) => labelledDie(roll, die, drawnDie(die), () => editDie(roll, die))));

export function otherWaysOut(roll, die, done = () => {}) {
  const send = (method, suffix) => async () => (await attempt(method, path(roll, die) + suffix)) && done();
  const mayBeNoDie = ["maybe-no-die", "hidden"].includes(die.doubt);
  // A player's phone may only settle a question.
  const isConsole = !store.scope;
  const isInPlay = isConsole ? store.table.rolls_in_play.includes(roll.id) : die.question && store.table.open.some(({ id }) => id === roll.id);
  return [
    isInPlay && !die.rethrow && !die.replaced && button("Rethrow it", send("POST", "/rethrow"), { symbol: "repeat" }),
    isInPlay && die.rethrow_by === "person" && button("Keep it", send("DELETE", "/rethrow"), { symbol: "undo", title: "Cancel the rethrow" }),
    (mayBeNoDie || (isConsole && roll.dice.length > 1 && die.doubt !== "maybe-moved")) && button(mayBeNoDie ? "Not a die" : "Leave it out", send("DELETE", ""), { symbol: "failure" }),
  ];
}

function facesOf(die, shape, entry) {
  const faces = shape === die.shape && die.faces.length ? die.faces : entry.values ?? store.choices.faces[shape] ?? [];
  return [...new Map(faces.map((face) => [String(face), face])).values()];
}

/** A set that was taught from a few photos may not list every face. */
function otherFace(hasSymbols, send) {
  const input = h("input", hasSymbols ? { placeholder: "such as success + advantage", autocapitalize: "off", required: true } : { type: "number", required: true });
  const typed = () => (hasSymbols ? input.value.split(/[+,]/).map((name) => name.trim()).filter(Boolean) : Number(input.value));
  return form(() => send(typed()), row(field(hasSymbols ? "Other symbols" : "Another number", input), button("Set", null, { type: "submit" })));
}

function keypad(die, shape, entry, send) {
  const faces = facesOf(die, shape, entry);
  const wordsOf = (face) => faceOf({ shape, faces, ...showing(face) });
  const onTop = faces.find((face) => String(face) === String(die.symbols ?? die.value));
  const hasSymbols = Boolean(die.symbols) || faces.some(Array.isArray);
  return [
    h("div", { class: hasSymbols || die.faces.includes(-1) ? "faces worded" : "faces" },
      chips("Tap what it shows", faces.map((face) => [faces.indexOf(face), wordsOf(face)]), faces.indexOf(onTop), (n) => send(faces[n]))),
    !entry.values && !entry.sides.length && otherFace(hasSymbols, send),
  ];
}

/** A side, colour or shape is saved as it is tapped. A face is saved too, and closes the dialog. */
export async function editDie(roll, opened, knownEntry) {
  const entry = knownEntry ?? (await entryOf(roll));
  if (!entry) return;
  openDialog(`Correct the ${dieName(opened)} die`, (close) => {
    const body = h("div", { class: "stack" });
    const draw = region(body, (die, shape) => {
      async function save(to) {
        const saved = await correct(roll, die, to);
        if (saved) draw(saved.dice.find(({ id }) => id === die.id), to.shape ?? shape);
      }
      // A shape that cannot show the die's value waits until a value has been tapped.
      const reshape = (to) => (facesOf(die, to, entry).includes(die.value) ? save({ shape: to }) : draw(die, to));
      const send = async (face) => (await correct(roll, die, { shape, ...showing(face) })) && close();
      const sidesAreColours = entry.sides.some(({ value }) => givenTo(value).colour);
      return [
        h("div", { class: "question" },
          closeUp(roll, die, pictureAddress),
          h("div", { class: "stack" },
            chips(sidesAreColours ? "Colour" : "Side", entry.sides.map(({ value, label }) => [value, label]), die.side, (side) => save(givenTo(side))),
            entry.shapes.length > 1 && chips("Shape", entry.shapes, shape, reshape),
            die.origin === "corrected" && hint(`The camera read ${dieName(die.seen)} ${faceOf(die.seen)}.`))),
        keypad(die, shape, entry, send),
        !sidesAreColours && chips("Colour", store.choices.colours, die.colour, (colour) => save({ colour })),
        row(otherWaysOut(roll, die, close)),
      ];
    });
    draw(opened, shaped(entry).shape ?? opened.shape);
    return body;
  });
}
