// Typing dice: a whole roll when the camera fails, or a die that it missed.

import { h } from "../../shared/dom.js";
import { store } from "../store.js";
import { attempt, button, field, form, hint, openDialog } from "../widgets.js";

/** How dice are typed and corrected under a roll's rules, or null if the server does not answer. */
export const entryOf = async (roll) => (await attempt("POST", "/odds", roll.declaration))?.entry;

/** With a roll, the dice are added to it. */
export async function typeDice(roll) {
  const entry = roll ? await entryOf(roll) : (store.table.declared ?? store.table.standing).entry;
  if (!entry) return;
  const inputs = entry.boxes.map(({ name, example }) =>
    h("input", { name, placeholder: example && `such as ${example}`, autocomplete: "off", autocapitalize: "off" }));
  openDialog(roll ? "Add a missed die" : "Type a roll", (close) =>
    form(
      async () => {
        const typed = Object.fromEntries(inputs.map((input) => [input.name, input.value]));
        if (await attempt("POST", roll ? `/rolls/${roll.id}/dice` : "/rolls", typed)) close();
      },
      h("div", { class: "stack" },
        hint("Write what each die shows, with spaces between."),
        inputs.map((input, n) => field(entry.boxes[n].label, input)),
        button(roll ? "Add to the roll" : "Enter the roll", null, { type: "submit", kind: "primary" }))));
  inputs[0].focus();
}
