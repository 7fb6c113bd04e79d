// A roll's verdict, in large words and in one line.

import { capitalised, h, svg } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { drawnSymbols } from "../../shared/symbols.js";
import { chanceBar } from "./odds.js";
import { smallPrint } from "./tags.js";

/** The name of the roll's icon and style. */
export const moodOf = (roll) => roll.outcome ?? roll.certain ?? roll.state;

export const styled = (roll, kind) => ({ class: `${kind}${roll.undone ? " undone" : ""}`, "data-mood": moodOf(roll) });

const largeWords = (mood, words) => h("h1", { style: { "--letters": words.length } }, icon(mood), h("span", {}, capitalised(words)));

export const headline = (roll) => h("h3", { class: "headline" }, icon(moodOf(roll)), h("span", {}, capitalised(roll.headline)));

export const remarks = (roll) => [...roll.notes, ...roll.warnings].map((remark) => h("p", { class: "warning" }, capitalised(remark)));

function symbolCounts(symbols) {
  const counted = Object.entries(symbols).map(([name, count]) =>
    h("li", {}, svg("svg", { viewBox: "0 0 100 100", "aria-hidden": true }, drawnSymbols([name], 50, 90)), h("b", {}, String(count)), ` ${name}`));
  return counted.length > 0 && h("ul", { class: "symbol-counts", "aria-label": "Symbols" }, counted);
}

/** `more` goes under the words: the dice, and whatever can be done about them. */
export function verdictCard(roll, ...more) {
  const { title, numbers, aside } = roll.parts;
  const isWaiting = roll.state === "waiting";
  const story = isWaiting && roll.certain ? "The rest need not be thrown" : roll.parts.story;
  const storyHasTitle = isWaiting && story.startsWith(title);
  return h("div", styled(roll, "card verdict"),
    smallPrint(roll),
    storyHasTitle ? h("h1", { class: "sentence" }, icon(moodOf(roll)), story) : largeWords(moodOf(roll), title),
    story && !storyHasTitle && h("p", { class: "story" }, capitalised(story)),
    (numbers || roll.modifiers.length > 0) && h("div", { class: "row" },
      numbers && h("p", { class: "detail" }, numbers),
      roll.modifiers.map((modifier) => h("span", { class: "modifier" }, modifier))),
    symbolCounts(roll.symbols),
    aside && h("p", { class: "aside" }, capitalised(aside)),
    roll.chance && !roll.certain && chanceBar(roll.chance),
    more);
}

export const briefCard = (roll, onTap, ...more) =>
  h("div", styled(roll, "card verdict brief"), h("button", { class: "line", onclick: onTap }, headline(roll)), more);

export const noVerdict = (words) =>
  h("div", { class: "card verdict empty", "data-mood": "waiting" }, largeWords("play", "Throw the dice"), h("p", { class: "detail" }, words));
