import { capitalised, h, region } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { moodOf, wordsOf } from "../../shared/wording.js";
import { liveCamera } from "../camera.js";
import { question, tappableDice } from "../correcting.js";
import { declareRoll } from "../declaring.js";
import { poolAndOdds } from "../odds.js";
import { canSpeak, isSpeaking, toggleSpeech } from "../speech.js";
import { onRoll, store } from "../store.js";
import { tags, timeOf } from "../tags.js";
import { typeDice } from "../typing.js";
import { attempt, button, hint, row } from "../widgets.js";

const MOST_QUESTIONS = 3;
const EARLIER_ROLLS = 5;

const act = (action) => () => attempt("POST", `/do/${action}`);

function verdict(roll) {
  if (!roll) {
    return h("div", { class: "card verdict empty", "data-mood": "waiting" },
      h("h1", {}, icon("play"), h("span", {}, "Throw the dice")),
      h("p", { class: "detail" }, "The verdict shows here as soon as they stop."));
  }
  const { title, detail } = wordsOf(roll);
  const pressing = roll.dice.filter((die) => die.question || die.rethrow);
  const asked = roll.undone ? [] : pressing.length ? pressing : roll.dice.filter((die) => !die.sure).slice(0, 1);
  return h("div", { class: `card verdict${roll.undone ? " undone" : ""}`, "data-mood": moodOf(roll) },
    h("div", { class: "meta" }, `Roll ${roll.roll}`, roll.who && h("b", {}, roll.who), tags(roll), timeOf(roll)),
    h("h1", { style: { "--letters": title.length } }, icon(moodOf(roll)), h("span", {}, title)),
    detail && !(roll.state === "unsure" && asked.length) && h("p", { class: "detail" }, detail),
    tappableDice(roll),
    [...roll.notes, ...roll.warnings].map((warning) => h("p", { class: "warning" }, capitalised(warning))),
    asked.slice(0, MOST_QUESTIONS).map((die) => question(roll, die)));
}

function nextRoll(declared, standing, repeatable) {
  const shown = declared ?? (Object.keys(standing.odds).length ? standing : null);
  return [
    h("h2", {}, declared ? "Declared" : shown ? "Every roll" : "Next roll"),
    shown ? [h("p", { class: "declared" }, capitalised(shown.title)), poolAndOdds(shown)]
      : hint(standing.declaration.one_set ? "With one set, declare the pool before you throw." : "Just throw, or declare the roll first to see its odds."),
    row(
      button(declared ? "Change" : "Declare a roll", declareRoll, { kind: declared ? "" : "primary" }),
      declared ? button("Cancel", act("cancel")) : repeatable && button("Repeat", act("repeat"), { title: repeatable })),
    !declared && repeatable && hint(`Last declared: ${repeatable}`),
  ];
}

function controls(paused, holding, speaking, canUndo) {
  return [
    button("Undo", act("undo"), { symbol: "undo", disabled: !canUndo }),
    paused ? button("Resume", act("resume"), { symbol: "resume", kind: "on" }) : button("Pause", act("pause"), { symbol: "pause" }),
    holding ? button("Reveal", act("reveal"), { symbol: "reveal", kind: "on" })
      : button("Hold", act("hold"), { symbol: "hold", title: "Keep the next rolls off the stream until you reveal them" }),
    button("Type", () => typeDice(), { symbol: "type" }),
    canSpeak && button("Speak", toggleSpeech, { symbol: "speak", kind: speaking ? "on" : "", "aria-pressed": speaking }),
  ];
}

const earlier = (rolls) =>
  rolls.map((roll) =>
    h("a", { href: "#history", class: roll.undone ? "undone" : "", "data-mood": moodOf(roll) },
      icon(moodOf(roll)), h("span", {}, capitalised(roll.headline)), tags(roll), timeOf(roll)));

function mount(page) {
  const camera = liveCamera();
  const parts = {
    verdict: h("section", { id: "verdict", "aria-live": "polite" }),
    next: h("section", { id: "next", class: "card" }),
    controls: h("div", { id: "controls" }),
    earlier: h("div", { id: "earlier" }),
  };
  page.append(h("div", { class: "column" }, camera.element, parts.controls, parts.earlier), h("div", { class: "column" }, parts.verdict, parts.next));
  const drawVerdict = region(parts.verdict, verdict);
  const drawNext = region(parts.next, nextRoll);
  const drawControls = region(parts.controls, controls);
  const drawEarlier = region(parts.earlier, earlier);
  // On a phone, declaring leaves the verdict scrolled out of sight.
  onRoll((roll, before) => before || page.hidden || scrollTo({ top: 0, behavior: "smooth" }));
  return (inView) => {
    const { table, rolls } = store;
    camera.refresh(inView);
    // A roll that was left waiting would seem to be the one that has just been declared.
    const abandoned = table.declared && !table.in_play && rolls[0]?.state === "waiting";
    const [current, ...past] = abandoned ? [null, ...rolls] : rolls;
    drawVerdict(current, table.in_play);
    drawNext(table.declared, table.standing, table.repeatable);
    drawControls(table.paused, table.holding, isSpeaking(), rolls.some((roll) => !roll.undone));
    drawEarlier(past.slice(0, EARLIER_ROLLS));
  };
}

export default { id: "play", label: "Play", icon: icon("play"), mount };
