// Naming a roll after its throw.

import { h } from "../../shared/dom.js";
import { fetched, store } from "../store.js";
import { button, chips } from "../widgets.js";
import { nameRoll } from "./declaring.js";

/** Gives a function from a roll to its likely names, likeliest first. They are empty until the server has answered. */
export function likelyNames() {
  const ask = fetched();
  return (roll) => {
    const { players, game, turn_order: order } = store.table;
    return (roll && !roll.undone && ask(`/rolls/${roll.id}/suggestions`, [roll.revision, players, game, order?.turn])) || [];
  };
}

export const nameButtons = (roll, names) =>
  names.map(({ label, fields }) => button(label, () => nameRoll(roll, fields), { kind: "name" }));

/** The players, and the game file's other characters. */
export const rollers = () => [...new Set([...store.table.players.map(({ name }) => name), ...(store.choices.game?.who ?? [])])];

export const rollerChips = (roll, names) => chips("Who rolled", names, roll.who, (who) => nameRoll(roll, { who }));

export const labelled = (label, ...children) =>
  h("div", { class: "field", role: "group", "aria-label": label }, h("span", { class: "label" }, label), h("div", { class: "chips" }, children));
