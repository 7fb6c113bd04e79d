// The words that say what has been done to a roll.

import { h } from "../shared/dom.js";

export function tags(roll) {
  const applies = { Held: roll.held, Corrected: roll.corrected, Undone: roll.undone, Typed: !roll.pictures.length };
  return Object.keys(applies).filter((name) => applies[name]).map((name) => h("span", { class: "tag" }, name));
}

export function timeOf(roll) {
  const at = new Date(roll.at);
  const day = at.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
  return h("time", { datetime: roll.at }, at.toLocaleString([], { ...day, hour: "2-digit", minute: "2-digit" }));
}
