// The dialog that names and describes one kind of die.

import { h } from "../../shared/dom.js";
import { store } from "../store.js";
import { button, field, form, hint, openDialog, row } from "../widgets.js";
import { menu } from "./inputs.js";
import { changeLesson, lesson } from "./lesson.js";

export const GO_FIRST_ROLES = ["black", "white", "red", "blue"];
const ROLES = [[null, "Anyone's"], ["player", "The player's"], ["gm", "The GM's"], ...GO_FIRST_ROLES.map((role) => [role, `Go First: ${role}`])];

/** `die` is one of the set's, or the starting point for a new one. `onSaved` gets it as the server took it. */
export function describeDie(die, isNew, onSaved = () => {}) {
  const text = (value, placeholder) => h("input", { value, placeholder, autocomplete: "off", autocapitalize: "off" });
  const usualFaces = store.choices.faces[die.shape].join(", ");
  const name = text(isNew ? "" : die.name, "Left empty: its colour and shape");
  const colour = text(die.colour, "Any words, such as sea green");
  const faces = text(die.faces === usualFaces ? "" : die.faces, "Left empty: the usual numbers");
  let { shape, role } = die;

  openDialog(isNew ? "Describe the die" : `Change ${die.name}`, (close) => {
    async function save() {
      const place = isNew ? -1 : lesson.state.set.dice.findIndex((each) => each.name === die.name);
      const query = new URLSearchParams(isNew ? {} : { replacing: die.name });
      const state = await changeLesson("PUT", `/die?${query}`, { name: name.value, shape, colour: colour.value, faces: faces.value, role });
      if (!state) return;
      close();
      onSaved(state.set.dice.at(place));
    }
    const remove = async () => (await changeLesson("DELETE", `/die?${new URLSearchParams({ name: die.name })}`)) && close();
    return form(save, h("div", { class: "stack" },
      field("Name", name),
      row(
        field("Shape", menu(Object.keys(store.choices.faces).map((each) => [each, each]), shape, (chosen) => (shape = chosen))),
        field("Whose", menu(ROLES, role, (chosen) => (role = chosen)))),
      field("Colour", colour),
      field("Faces", faces),
      hint("Write a logo with the value that it stands for: 1, 2, 3, 4, 5, skull=6. For symbols, name each side's: blank, blank, hit, hit, hit+hit, hit+surge"),
      row(button("Save the die", null, { type: "submit", kind: "primary" }), !isNew && button("Remove it and its examples", remove, { kind: "plain" }))));
  });
}
