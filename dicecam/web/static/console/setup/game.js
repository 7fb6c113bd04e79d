// Choosing the dice, the rules and the game file. Each gives its element and the function that keeps it up to date.

import { capitalised, h, region } from "../../shared/dom.js";
import { refreshChoices, store } from "../store.js";
import { attempt, button, chips, hint, row, toggle } from "../widgets.js";

const BUILT_IN_SETS = { __proto__: null, "go-first": "Go First Dice", fate: "Fate" };
const RULE_LABELS = { "go-first": "Go First", "double-die": "Double Die", "turn-order": "Turn order", total: "Total" };
const RULE_HINTS = {
  "go-first": "Pools of Go First Dice, in which the highest die decides.",
  "double-die": "The player and the GM each roll, and their dice are compared.",
  "turn-order": "Everybody throws one die, and the highest goes first.",
  total: "The dice are added up. You can declare notation such as 4d6kh3.",
};

const change = (name) => (value) => attempt("PATCH", "/settings", { [name]: value });
const flipped = (list, item) => (list.includes(item) ? list.filter((each) => each !== item) : [...list, item]);

function part(draw, data) {
  const element = h("div", { class: "stack" });
  const redraw = region(element, draw);
  return { element, refresh: () => redraw(...data()) };
}

function sets(chosen, known) {
  const options = [...new Set([...known, ...chosen])].map((name) => [name, BUILT_IN_SETS[name] ?? name]);
  return [
    chips("Sets", [[null, "Any dice"], ...options], chosen.length ? chosen : null, (name) => change("sets")(name && flipped(chosen, name))),
    hint("Plain d4s to d20s need no set. Choose several if players bring their own. Dice with logos or ornate numerals ",
      h("a", { href: "#calibrate", class: "link" }, "can be taught"), "."),
  ];
}

function sides({ sides: how, player_colour: colours, player_half: half }) {
  const chosen = colours ? colours.split(",").map((colour) => colour.trim()) : [];
  const flip = (colour) => change("player_colour")(flipped(chosen, colour).join(","));
  return [
    chips("Tell the player's dice from the GM's by", [["colour", "Colour"], ["half", "Half of the mat"], ["order", "Order of throwing"]], how ?? "colour", change("sides")),
    (how ?? "colour") === "colour" && chips("The player's colours", [...new Set([...store.choices.colours, ...chosen])], chosen, flip),
    how === "half" && chips("The player's half", ["left", "right", "top", "bottom"], half ?? "left", change("player_half")),
    how === "order" && hint("The player throws first, then the GM."),
  ];
}

function rules(settings, chosen, known) {
  return [
    chips("Rules", known.map((name) => [name, RULE_LABELS[name] ?? capitalised(name)]), chosen, change("rules")),
    RULE_HINTS[chosen] && hint(RULE_HINTS[chosen]),
    chosen === "go-first" && toggle("We own one set, so a pool takes several throws", settings.one_set, change("one_set")),
    chosen === "double-die" && sides(settings),
  ];
}

function gameFile(game) {
  async function load({ target }) {
    const [file] = target.files;
    if (file && (await attempt("PUT", `/game?${new URLSearchParams({ name: file.name })}`, file))) await refreshChoices();
    target.value = "";
  }
  const input = h("input", { type: "file", hidden: true, onchange: load });
  const cast = game && [game.who, game.against.map((each) => each.name)].map((names) => names.join(", ")).filter(Boolean).join(" against ");
  return [
    game ? [h("p", { class: "declared" }, game.title || "Untitled game"), hint(cast)]
      : hint("A game file is optional. With one, you declare rolls by name: who does what to whom."),
    game?.warnings.map((warning) => h("p", { class: "warning" }, capitalised(warning))),
    row(input, button("Load a game file", () => input.click()), game && button("Remove", () => attempt("DELETE", "/game"), { kind: "plain" })),
  ];
}

export const setChooser = () => part(sets, () => [store.table.settings.sets, store.choices.sets]);
export const rulesChooser = () => part(rules, () => [store.table.settings, store.table.standing.declaration.rules, store.choices.rules]);
export const gameChooser = () => part(gameFile, () => [store.choices.game]);
