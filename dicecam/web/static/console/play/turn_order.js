// The turn order: whose turn it is, and who follows.

import { drawnDie } from "../../shared/dice.js";
import { h } from "../../shared/dom.js";

/** The players from the one whose turn it is, so that a narrow screen shows those who matter. `onTap` gets a place's number. */
export function turnList({ places, turn, round }, onTap) {
  const fromCurrent = places.map((_, n) => (turn + n) % places.length);
  return h("ol", { class: "turns", "aria-label": `Round ${round}` }, fromCurrent.map((place) =>
    h("li", { "aria-current": place === turn && "step", class: place === 0 && turn > 0 && "new-round" },
      h(onTap ? "button" : "span", { onclick: onTap && (() => onTap(place)) }, drawnDie({ shape: "d12", colour: places[place].colour }, ""), places[place].name))));
}
