// A player's own phone: the latest verdict, whose turn it is, and their rolls as buttons.

import { drawNotices } from "../console/frame/notices.js";
import { turnList } from "../console/play/turn_order.js";
import { poolAndOdds } from "../console/rolls/odds.js";
import { noVerdict, remarks, verdictCard } from "../console/rolls/verdict.js";
import { api, connect, fetched, keptToken, onChange, store } from "../console/store.js";
import { ignoreSecondTaps } from "../console/taps.js";
import { attempt, button, card, hint, labelled } from "../console/widgets.js";
import { diceOf, drawnDie, labelledDie } from "../shared/dice.js";
import { capitalised, h, region } from "../shared/dom.js";

const part = (id, draw) => region(document.getElementById(id), draw);
const ask = (action, body) => () => attempt("POST", `/player/${action}`, body);

const drawName = part("name", (name) => name);

const drawVerdict = part("verdict", (roll, names) => {
  if (!roll) return noVerdict("Tap a roll before you throw, or name it afterwards.");
  return verdictCard(roll,
    h("div", { class: "dice" }, diceOf(roll).map((die) => labelledDie(roll, die, drawnDie(die)))),
    remarks(roll),
    names.length > 0 && h("div", { class: "names" },
      labelled("If that was yours", names.map((label) => button(label, ask("name", { roll: roll.id, label }), { kind: "name" })))));
});

const drawDeclared = part("upcoming", (declared) =>
  declared && card("Declared", h("p", { class: "declared" }, capitalised(declared.title)), poolAndOdds(declared)));

const drawRolls = part("own-rolls", (labels) =>
  labels.length ? labels.map((label) => button(label, ask("declare", { label }))) : hint("Your rolls become buttons here once the table loads a game file with your character."));

const drawTurns = part("turns", (order, hasTurn) => order && [
  turnList(order),
  hasTurn && button("End my turn", ask("end-turn"), { kind: "primary" }),
]);

const playerOf = fetched();

function draw() {
  drawNotices();
  const { table, rolls } = store;
  const latest = rolls.find((roll) => !roll.undone);
  const player = table && playerOf("/player", [table, latest?.id, latest?.revision]);
  if (!player) return;
  drawName(player.name);
  drawVerdict(latest, player.unnamed_roll === latest?.id ? player.likely_names : []);
  drawDeclared(!(latest?.id === table.in_play && latest.state !== "decided") && table.declared);
  drawRolls(player.rolls);
  drawTurns(table.turn_order, player.has_turn);
}

onChange(draw);
ignoreSecondTaps();
connect(async () => {
  store.token = keptToken("dicecam-player-token");
  await api("GET", "/player");
});
