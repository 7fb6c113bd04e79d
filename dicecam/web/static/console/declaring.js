// Declaring a roll. Each form turns its choices into controls and into the fields that the server takes.

import { capitalised, h, region } from "../shared/dom.js";
import { poolAndOdds } from "./odds.js";
import { api, store } from "./store.js";
import { attempt, button, chips, field, form, hint, openDialog, row, stepper, toggle } from "./widgets.js";

const PLAYER_DICE = ["d4", "d6", "d8", "d10", "d12"];
const GM_DICE = [...PLAYER_DICE, "d20"];
const COLOURS = ["black", "white", "red", "blue"];
const MODIFIERS = { bonus: "Bonus", penalty: "Penalty", gm_bonus: "GM bonus", gm_penalty: "GM penalty" };

// Choices are remembered from one roll to the next, but modifiers last for one roll only.
const remembered = {};
const pickOnly = (chosen, ...names) => Object.fromEntries(names.map((name) => [name, chosen[name]]));

function modifierControls(chosen, set) {
  return h("div", { class: "modifiers" }, Object.entries(MODIFIERS).map(([name, label]) =>
    chips(label, [2, 3, 4].map((size) => [size, `${name.endsWith("bonus") ? "+" : "−"}${size}`]), chosen[name],
      (size) => set({ [name]: size === chosen[name] ? null : size }))));
}

function turnOrderForm(chosen, set) {
  const players = chosen.players ?? COLOURS;
  const flip = (colour) => set({ players: COLOURS.filter((each) => players.includes(each) !== (each === colour)) });
  return { controls: chips("Players' dice", COLOURS, players, flip), fields: { kind: "turn-order", players } };
}

function goFirstForm(chosen, set, pick, text) {
  const { kind = "attack", black = 3, red = 2, blue = false, name } = chosen;
  const kinds = pick("Roll", [["attack", "Attack"], ["check", "Skill check"], ["defence", "Defence"], ["turn-order", "Turn order"]], "kind", kind);
  if (kind === "turn-order") {
    const { controls, fields } = turnOrderForm(chosen, set);
    return { controls: [kinds, controls], fields };
  }
  return {
    controls: [
      kinds,
      row(stepper("Black dice", black, 0, (count) => set({ black: count })), stepper("Red dice", red, 0, (count) => set({ red: count }))),
      kind === "defence" && toggle("The enemy adds a blue die", blue, (on) => set({ blue: on })),
      !store.choices.game && text("Who rolls (optional)", "name"),
    ],
    fields: { kind, black, red, blue: blue && kind === "defence", who: store.choices.game ? null : name },
  };
}

function doubleDieForm(chosen, set, pick, text) {
  const { kind = "challenge", statDie = "d6", skillDie = "d6", general = "d6", specific = "d6", name } = chosen;
  const isContest = kind === "contest";
  return {
    controls: [
      pick("Roll", [["challenge", "Challenge"], ["contest", "Contest"]], "kind", kind),
      pick("Stat die", PLAYER_DICE, "statDie", statDie),
      pick("Skill die", PLAYER_DICE, "skillDie", skillDie),
      isContest ? pick("General competence", GM_DICE, "general", general) : pick("Difficulty", GM_DICE.map((die) => [die, `2${die}`]), "general", general),
      isContest && pick("Specific competence", GM_DICE, "specific", specific),
      modifierControls(chosen, set),
      !store.choices.game && text("Who rolls (optional)", "name"),
    ],
    fields: {
      kind,
      player: [statDie, skillDie],
      gm: [general, isContest ? specific : general],
      who: store.choices.game ? null : name,
      ...pickOnly(chosen, ...Object.keys(MODIFIERS)),
    },
  };
}

function totalForm(chosen, set, pick, text) {
  return {
    controls: [
      pick("Common rolls", ["1d20", "2d20kh1", "2d20kl1", "2d6", "3d6", "d100"], "notation", chosen.notation),
      text("Dice", "notation", "such as 2d6+3 or 1d20+5 vs 15"),
      text("Who rolls (optional)", "name"),
    ],
    fields: chosen.notation && { kind: "total", notation: chosen.notation, who: chosen.name },
  };
}

function gameForm(chosen, set, pick) {
  const { game } = store.choices;
  const who = game.who.includes(chosen.who) ? chosen.who : game.who[0];
  const opponent = game.against.find((each) => each.name === chosen.against);
  const first = [
    pick("Who", game.who, "who", who),
    chips("Against", game.against.map((each) => each.name), opponent?.name, (against) => set({ against, move: null, competence: null, using: null, stat: null })),
  ];
  if (!opponent) return { controls: first, fields: null };
  const { controls, fields } = (game.rules === "go-first" ? goFirstMove : doubleDieMove)(chosen, set, pick, game, opponent);
  return { controls: [first, controls], fields: { who, against: opponent.name, ...fields } };
}

function goFirstMove(chosen, set, pick, game, opponent) {
  const weapons = opponent.kinds.includes("attack") ? game.using : [];
  const moves = [...weapons.map((using) => ({ kind: "attack", using })), ...opponent.using.map((using) => ({ kind: "defence", using }))];
  const move = moves[chosen.move ?? 0];
  const choices = (label, kind) =>
    chips(label, moves.flatMap((each, n) => (each.kind === kind ? [[n, each.using]] : [])), chosen.move ?? 0, (n) => set({ move: n }));
  return {
    controls: [choices("Attacks with", "attack"), choices("Or defends against", "defence"), otherStat("Other attribute", chosen, set, game)],
    fields: { ...move, stat: chosen.stat },
  };
}

function doubleDieMove(chosen, set, pick, game, opponent) {
  const isContest = opponent.kinds.includes("contest");
  const improvised = GM_DICE.includes(chosen.competence) && !opponent.competence.includes(chosen.competence);
  return {
    controls: [
      pick("Skill", game.using, "using", chosen.using),
      pick("Their competence", opponent.competence, "competence", chosen.competence),
      isContest && pick("Or improvised", GM_DICE, "competence", chosen.competence),
      modifierControls(chosen, set),
      otherStat("Other stat", chosen, set, game),
    ],
    fields: { ...pickOnly(chosen, "using", "stat", ...Object.keys(MODIFIERS)), [improvised ? "improvised" : "competence"]: chosen.competence },
  };
}

const otherStat = (label, chosen, set, game) =>
  chips(label, game.stat, chosen.stat, (stat) => set({ stat: stat === chosen.stat ? null : stat }));

const POOL_FORMS = { "go-first": goFirstForm, "double-die": doubleDieForm, "turn-order": turnOrderForm, total: totalForm };

export function declareRoll() {
  const { rules } = store.table.standing.declaration;
  const hasGame = store.choices.game?.rules === rules;
  const chosen = (remembered[rules] ??= {});
  for (const name of [...Object.keys(MODIFIERS), "stat"]) chosen[name] = null;

  const controls = h("div", { class: "stack choosing" });
  const preview = h("div", { class: "preview", "aria-live": "polite" });
  const submit = button("Declare", null, { type: "submit", kind: "primary" });
  let fields = null;

  const set = (changes) => refresh(Object.assign(chosen, changes));
  const pick = (label, options, name, current) => chips(label, options, current, (value) => set({ [name]: value }));
  function text(label, name, placeholder) {
    // Typing changes only the preview: redrawing the input would move its cursor.
    const oninput = (event) => ((chosen[name] = event.target.value), showPreview(build().fields));
    return field(label, h("input", { value: chosen[name], placeholder, maxlength: 200, autocomplete: "off", oninput }));
  }
  const byName = () => hasGame && chosen.by !== "dice";
  const build = () => (byName() ? gameForm : POOL_FORMS[rules])(chosen, set, pick, text);
  const drawControls = region(controls, () => [
    hasGame && pick("Declare", [["name", store.choices.game.title || "From the game"], ["dice", "By dice"]], "by", byName() ? "name" : "dice"),
    build().controls,
  ]);

  async function showPreview(wanted) {
    fields = wanted;
    submit.disabled = !wanted;
    const shown = wanted
      ? await api("POST", "/odds", wanted).then(poolAndOdds, (error) => h("p", { class: "warning" }, capitalised(error.message)))
      : hint("The dice to roll and their odds will show here.");
    if (fields === wanted) preview.replaceChildren(shown);
  }
  function refresh() {
    drawControls(chosen);
    showPreview(build().fields);
  }

  openDialog("Declare a roll", (close) =>
    form(async () => (await attempt("POST", "/do/declare", fields)) && close(), controls, h("div", { class: "sheet-foot stack" }, preview, submit)));
  refresh();
}
