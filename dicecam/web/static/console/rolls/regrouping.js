// Moving dice from one roll to another: a damage die out of an attack, or a bonus die into a check.

import { diceOf, dieName, drawnDie, faceOf } from "../../shared/dice.js";
import { h, region } from "../../shared/dom.js";
import { store } from "../store.js";
import { attempt, button, hint, openDialog } from "../widgets.js";

export const split = (roll, dice) => attempt("POST", `/rolls/${roll.id}/split`, { dice: dice.map((die) => die.id) });
export const join = (roll) => attempt("POST", `/rolls/${roll.id}/join`);

/** The roll that `join` would add this one's dice to. */
export const rollBefore = (roll) => store.rolls.slice(store.rolls.findIndex(({ id }) => id === roll.id) + 1).find((other) => !other.undone);

export function chooseDiceToSplit(roll) {
  openDialog(`Split roll ${roll.roll}`, (close) => {
    const body = h("div", { class: "stack" });
    const draw = region(body, (chosen) => [
      hint("Tap the dice that are a roll of their own."),
      h("div", { class: "dice" }, diceOf(roll).map((die) => {
        const isChosen = chosen.includes(die);
        const onclick = () => draw(isChosen ? chosen.filter((other) => other !== die) : [...chosen, die]);
        return h("button", { class: "die", "aria-pressed": isChosen, "aria-label": `${dieName(die)} ${faceOf(die)}`, onclick },
          drawnDie(die), h("span", { class: "name" }, dieName(die)));
      })),
      button("Split them off", async () => (await split(roll, chosen)) && close(), { kind: "primary", disabled: chosen.length % roll.dice.length === 0 }),
    ]);
    draw([]);
    return body;
  });
}
