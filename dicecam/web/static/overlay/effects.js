// A critical's effect, which fills the screen for a few seconds. motion.css moves its pieces.

import { h } from "../shared/dom.js";

const LASTS_MS = 4200;

const between = (least, most) => least + Math.random() * (most - least);
const several = (count, name, style) => Array.from({ length: count }, (_, n) => h("i", { class: name, style: style(n / count, n) }));

/** The player's: rays and rings from the emblem, a burst of stars, and gold that drifts down afterwards. */
const triumph = () => [
  h("i", { class: "glow" }),
  h("i", { class: "rays" }),
  several(3, "ring", (_, n) => ({ "--delay": `${0.16 * n}s` })),
  several(44, "star", (share) => ({
    "--turn": `${360 * share + between(-4, 4)}deg`,
    "--reach": `${between(14, 52)}vmax`,
    "--size": `${between(1.4, 5)}rem`,
    "--delay": `${between(0, 0.25)}s`,
  })),
  several(46, "leaf", (share) => ({
    left: `${100 * share + between(-1, 1)}%`,
    "--drift": `${between(-7, 7)}rem`,
    "--spin": `${between(-900, 900)}deg`,
    "--size": `${between(0.7, 1.7)}rem`,
    "--delay": `${between(0.15, 1.3)}s`,
  })),
];

/** The enemy's: the edges of the screen darken, three claws cross it, and embers rise. */
const disaster = () => [
  h("i", { class: "gloom" }),
  several(3, "claw", (_, n) => ({ "--offset": `${(n - 1) * 13}vmin`, "--size": `${n === 1 ? 105 : 85}vmin`, "--delay": `${0.07 * n}s` })),
  h("i", { class: "ring", style: { "--delay": "0.15s" } }),
  several(36, "ember", (share) => ({
    left: `${100 * share + between(-1, 1)}%`,
    "--drift": `${between(-5, 5)}rem`,
    "--reach": `${between(25, 75)}vh`,
    "--size": `${between(0.35, 0.95)}rem`,
    "--delay": `${between(0.2, 1.4)}s`,
  })),
];

export function playEffect(mood, panel) {
  const { left, top, width, height } = (panel.querySelector(".deciding") ?? panel).getBoundingClientRect();
  const style = { "--x": `${left + width / 2}px`, "--y": `${top + height / 2}px` };
  const effect = h("div", { class: "effect", "data-mood": mood, style }, mood === "critical-success" ? triumph() : disaster());
  document.body.prepend(effect);
  setTimeout(() => effect.remove(), LASTS_MS);
}
