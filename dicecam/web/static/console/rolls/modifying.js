// Changing a roll's modifiers after its throw, each with one tap.

import { h } from "../../shared/dom.js";
import { fetched, query } from "../store.js";
import { button, chips, field, form, row, toast } from "../widgets.js";
import { nameRoll } from "./declaring.js";
import { drawControl } from "./form.js";

const USUAL_COUNTS = [-5, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

/** Gives a function from a roll to its form, which is null until the server has answered. */
export function formsOfRolls() {
  const ask = fetched("POST");
  return ({ declaration }) => ask("/form", declaration.using || declaration.against ? declaration : { ...declaration, by: "dice" });
}

/** A roll from a game file is filled in again from its names, since another foe has another target. */
async function modify(roll, { values }, change) {
  if (values.by !== "name") return nameRoll(roll, { ...roll.declaration, ...change });
  const changed = await query("/form", { ...values, ...change }).catch((error) => toast(error.message));
  return changed?.fields && nameRoll(roll, changed.fields);
}

function countChips({ label, value, least }, set) {
  const counts = [...new Set([...USUAL_COUNTS, value])].filter((count) => count >= least).sort((a, b) => a - b);
  return chips(label, counts.map((count) => [count, `${["−", "", "+"][Math.sign(count) + 1]}${Math.abs(count)}`]), value, set);
}

function textForm({ label, value }, set) {
  const input = h("input", { value, maxlength: 200, autocomplete: "off", "data-key": label });
  return form(() => set(input.value), row(field(label, input), button("Set", null, { type: "submit" })));
}

const QUICKER = { count: countChips, text: textForm };

export function modifiers(roll, rollForm, isWanted = () => true) {
  const controls = (rollForm ? rollForm.controls : []).filter((control) => control.modifier && isWanted(control));
  return h("div", { class: "choosing" }, controls.map((control) =>
    (QUICKER[control.type] ?? drawControl)(control, (value) => modify(roll, rollForm, { [control.name]: value }))));
}
