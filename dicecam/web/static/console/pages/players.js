import { drawnDie } from "../../shared/dice.js";
import { capitalised, h, region } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { describePlayer } from "../players/describing.js";
import { showDeckAddresses, showPhoneCode } from "../players/devices.js";
import { fetched, store } from "../store.js";
import { attempt, button, hint, row } from "../widgets.js";

function ownedDice({ colours, dice }) {
  const owned = [...colours.map((colour) => ({ colour, words: colour })), ...dice.map((name) => ({ colour: name, words: name }))];
  if (!owned.length) return hint("No dice of their own.");
  return row(owned.map(({ colour, words }) => h("span", { class: "owned" }, drawnDie({ shape: "d12", colour }, ""), capitalised(words))));
}

async function declare(fields) {
  if (await attempt("POST", "/do/declare", fields)) location.hash = "#play";
}

function playerCard(player, players) {
  return h("article", { class: "card player", "aria-label": player.name },
    h("div", { class: "row spread-out" },
      row(h("h3", {}, player.name), player.gm && h("span", { class: "tag" }, "GM")),
      button("Edit…", () => describePlayer(player, players), { kind: "plain" })),
    ownedDice(player),
    player.rolls.length > 0 && h("details", {},
      h("summary", {}, `Declare one of ${player.rolls.length} rolls`),
      h("div", { class: "chips" }, player.rolls.map(({ label, fields }) => button(label, () => declare(fields), { kind: "name" })))),
    row(button("Phone", () => showPhoneCode(player)), player.rolls.length > 0 && button("Stream Deck", () => showDeckAddresses(player))));
}

function mount(page) {
  const playersOf = fetched();
  const draw = region(page, (players) => players && [
    h("div", { class: "row spread-out" }, h("h1", {}, "Players"), button("Add a player", () => describePlayer(null, players), { symbol: "add", kind: "primary" })),
    hint("A roll of somebody's dice carries their name, and so does their place in a turn order. A game file, loaded in Setup, adds its characters and their rolls."),
    h("div", { class: "player-cards" }, players.map((player) => playerCard(player, players))),
  ]);
  return (inView) => inView && draw(playersOf("/players", [store.table.players, store.table.game, store.choices.game]));
}

export default { id: "players", label: "Players", icon: icon("players"), mount };
