// Typing dice: a whole roll when the camera fails, or a die that it missed.

import { capitalised, h } from "../shared/dom.js";
import { store } from "./store.js";
import { attempt, button, field, form, hint, openDialog } from "./widgets.js";

const GO_FIRST = { black: "41 8 11", white: "", red: "36 3", blue: "" };
const EXAMPLES = {
  "go-first": GO_FIRST,
  "turn-order": { black: "41", white: "7", red: "36", blue: "" },
  "double-die": { player: "d6=3 d8=4", gm: "d6=2 d6=3" },
  total: { dice: "d20=17 d6=4" },
};

/** With a roll, the dice are added to it. */
export function typeDice(roll) {
  const { rules } = (roll ?? store.table.declared ?? store.table.standing).declaration;
  const inputs = Object.entries(EXAMPLES[rules]).map(([side, example]) =>
    h("input", { name: side, placeholder: example && `such as ${example}`, autocomplete: "off", autocapitalize: "off" }));
  openDialog(roll ? "Add a missed die" : "Type a roll", (close) =>
    form(
      async () => {
        const typed = Object.fromEntries(inputs.map((input) => [input.name, input.value]));
        if (await attempt("POST", roll ? `/rolls/${roll.id}/dice` : "/rolls", typed)) close();
      },
      h("div", { class: "stack" },
        hint("Write what each die shows, with spaces between."),
        inputs.map((input) => field(input.name === "gm" ? "GM" : capitalised(input.name), input)),
        button(roll ? "Add to the roll" : "Enter the roll", null, { type: "submit", kind: "primary" }))));
  inputs[0].focus();
}
