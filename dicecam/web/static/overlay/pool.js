// A roll's dice in groups, each named in words, with an empty place for every die that is still to come.

import { closeUp, counts, dieName, drawnDie, faceOf } from "../shared/dice.js";
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { address } from "../shared/server.js";
import { options } from "./options.js";

const MOST_DICE = options.layout === "list" ? 10 : 24;
const OPPONENTS = ["red", "blue", "gm"];
const SIDES = ["black", "white", "player", ...OPPONENTS];
const ORDINALS = ["1st", "2nd", "3rd"];

const pictureAddress = (roll, number) => address(`/api/rolls/${roll.id}/pictures/${number}`, options.token);

export function diceOf(roll) {
  const dice = roll.dice.filter((die) => !die.stray);
  const isSettled = roll.state === "decided";
  // A tick on every die would single out none.
  const decider = (die) => isSettled && die.deciding && !dice.every((each) => each.deciding || !counts(each));
  const draw = (die) => thrownDie(roll, die, decider(die));
  if (isSettled && roll.ranking.length) {
    const places = roll.ranking.slice(0, MOST_DICE).map(({ name, die }, n) =>
      ({ name: [h("b", {}, ORDINALS[n] ?? `${n + 1}th`), ` ${name}`], dice: [thrownDie(roll, roll.dice[die], false)] }));
    return tray(places, roll.ranking.length - places.length, "ranked");
  }
  const shown = [...dice].sort((a, b) => decider(b) - decider(a)).slice(0, MOST_DICE);
  const thrown = dice.filter((die) => shown.includes(die)).map((die) => ({ die, element: draw(die) }));
  const missing = roll.state === "waiting" ? roll.missing : [];
  const toCome = placesFor(missing, MOST_DICE - thrown.length);
  return tray(grouped([...thrown, ...toCome]), dice.length + countOf(missing) - thrown.length - toCome.length, dice.some(decider) ? "contested" : "");
}

export function emptyPlaces(pool) {
  const places = placesFor(pool, MOST_DICE);
  return tray(grouped(places), countOf(pool) - places.length, "");
}

const countOf = (pool) => pool.reduce((sum, { count }) => sum + count, 0);

function placesFor(pool, most) {
  const dice = pool.flatMap(({ side, shape, count }) => Array(Math.min(count, most)).fill({ side, shape })).slice(0, most);
  return dice.map((die) => ({ die, element: h("span", { class: "piece empty" }, drawnDie(die, "")) }));
}

function thrownDie(roll, die, decides) {
  const isPhoto = options.closeUps && die.picture != null && die.box;
  const isOut = !counts(die) || die.extra;
  const was = die.picture != null && die.seen && faceOf(die.seen) !== faceOf(die) && faceOf(die.seen);
  return h("span",
    {
      class: ["piece", decides && "deciding", isOut && "out", die.rethrow && !die.replaced && "again"].filter(Boolean).join(" "),
      "data-face": `${roll.id} ${die.id} ${die.sure && faceOf(die)}`,
      role: "img",
      "aria-label": `${dieName(die)} ${die.sure ? faceOf(die) : "unsure"}${decides ? " deciding" : ""}`,
    },
    isPhoto ? closeUp(roll, die, pictureAddress) : drawnDie(die, die.sure ? null : "?"),
    isPhoto && die.sure && !die.symbols && h("span", { class: "value" }, faceOf(die)),
    decides && h("span", { class: "tick" }, icon("success")),
    was && !die.symbols && h("s", { class: "was" }, was),
    // Among dice that the camera read, a typed one is marked by itself.
    die.origin === "typed" && roll.dice.some((other) => other.picture != null) && h("span", { class: "was" }, "typed"));
}

/** The player's dice come first. Dice with no side are grouped by shape, since their colour means nothing. */
function grouped(entries) {
  const groups = new Map();
  for (const { die, element } of [...entries].sort((a, b) => SIDES.indexOf(a.die.side) - SIDES.indexOf(b.die.side))) {
    const key = die.side ?? die.shape;
    const name = { player: "player", gm: "GM" }[die.side] ?? (die.side ? dieName(die) : die.shape ?? "die");
    if (!groups.has(key)) groups.set(key, { name, dice: [], isOpponent: OPPONENTS.includes(die.side) });
    groups.get(key).dice.push(element);
  }
  return [...groups.values()];
}

function tray(groups, leftOut, kind) {
  const count = groups.reduce((sum, { dice }) => sum + dice.length, 0);
  const firstOpponent = groups.findIndex((group) => group.isOpponent);
  return count > 0 && h("div", { class: `tray ${kind}`, "data-crowd": count > 12 ? "many" : count > 6 ? "several" : "few" },
    groups.map(({ name, dice }, n) => [
      n > 0 && n === firstOpponent && h("span", { class: "versus" }, "vs"),
      h("div", { class: "group" }, h("div", { class: "pieces" }, dice), h("div", { class: "name" }, name)),
    ]),
    leftOut > 0 && h("span", { class: "more" }, `+${leftOut}`));
}
