import { capitalised, h, region } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { controls, orderButton, turnBar } from "../play/controls.js";
import { cameraNotes } from "../play/camera_notes.js";
import { latestRoll } from "../play/latest.js";
import { openRolls } from "../play/open_rolls.js";
import { editRoll } from "../rolls/editing.js";
import { poolAndOdds } from "../rolls/odds.js";
import { tags, timeOf } from "../rolls/tags.js";
import { moodOf, styled } from "../rolls/verdict.js";
import { onRoll, store } from "../store.js";
import { liveTrays } from "../trays.js";
import { hint } from "../widgets.js";

const EARLIER_ROLLS = 5;

const diversion = (purpose) =>
  h("div", { class: "card" }, h("div", { class: "row spread-out" },
    h("p", {}, `Throws go to ${purpose}, and make no rolls.`),
    h("a", { class: "button", href: purpose.includes("fairness") ? "#fairness" : "#calibrate" }, "Finish it")));

function everyRoll(standing, purpose, isIdle) {
  if (purpose) return diversion(purpose);
  if (!isIdle) return null;
  if (!Object.keys(standing.odds).length) return standing.declaration.one_set && hint("With one set, declare the pool before you throw, or name it afterwards.");
  return h("div", { class: "card" }, h("h2", {}, "Every roll"), h("p", { class: "declared" }, capitalised(standing.title)), poolAndOdds(standing));
}

/** Such as an attack and its damage die, which were counted apart. Neither may hide the other. */
const areOneThrow = (roll, other) => roll && other && !roll.undone && !other.undone && roll.time_s !== null && roll.time_s === other.time_s && roll.at === other.at;

const earlier = (rolls) =>
  rolls.map((roll) =>
    h("button", { ...styled(roll, "line"), onclick: () => editRoll(roll), "aria-label": `Roll ${roll.roll}: ${roll.headline}` },
      icon(moodOf(roll)), h("span", { class: "words" }, capitalised(roll.headline)), tags(roll), timeOf(roll)));

function mount(page) {
  const camera = liveTrays();
  const parts = Object.fromEntries(["verdict", "alongside", "standing", "upcoming", "ordering", "camera-notes", "turns", "controls", "earlier"].map((id) => [id, h("div", { id })]));
  parts.verdict.setAttribute("aria-live", "polite");
  page.append(
    h("div", { class: "column" }, camera.element, h("div", { id: "dock" }, parts.turns, parts.controls), parts["camera-notes"]),
    h("div", { class: "column" }, parts.standing, parts.upcoming, parts.alongside, parts.verdict, parts.earlier, parts.ordering));
  const drawVerdict = latestRoll(parts.verdict);
  const drawAlongside = latestRoll(parts.alongside, { isBrief: true });
  const drawOpen = openRolls(parts.upcoming);
  const drawStanding = region(parts.standing, everyRoll);
  const drawOrderButton = region(parts.ordering, (kind) => kind && orderButton(kind));
  const drawTurns = region(parts.turns, turnBar);
  const drawControls = region(parts.controls, controls);
  const drawEarlier = region(parts.earlier, earlier);
  const drawCameraNotes = region(parts["camera-notes"], cameraNotes);
  onRoll((roll, before) => before || page.hidden || scrollTo({ top: 0, behavior: "smooth" }));

  return (inView) => {
    const { table, rolls } = store;
    camera.refresh(inView);
    if (page.hidden) return;
    const shown = rolls.filter((roll) => !roll.joined_to);
    const thrown = shown.filter((roll) => !(roll.undone && roll.dice.every(({ doubt }) => doubt === "maybe-moved")));
    const newest = thrown.find(({ id }) => id === table.latest) ?? thrown[0];
    // A roll that was left waiting would seem to be the one that has just been declared.
    const isAbandoned = table.declared && newest?.state === "waiting" && !newest.undone && !table.rolls_in_play.includes(newest.id);
    const latest = isAbandoned ? null : newest;
    const alongside = shown.find((roll) => roll !== latest && areOneThrow(latest, roll)) ?? null;
    const past = shown.filter((roll) => roll !== latest && roll !== alongside && !table.open.some((open) => open.roll === roll.id));
    drawVerdict(latest);
    drawAlongside(alongside);
    drawOpen(table.open, shown, [latest, alongside]);
    drawStanding(table.standing, table.diverted_to, table.open.length === 0);
    drawOrderButton(!table.turn_order && !table.diverted_to && table.order_kind);
    drawTurns(table.turn_order);
    drawControls({ paused: table.paused, holding: table.holding, repeatable: table.repeatable, secrets: table.secrets, toUndo: [latest, ...shown].find((roll) => roll && !roll.undone)?.id });
    const facts = table.camera.connected ? [table.status.pose?.summary, !table.status.demo && table.camera.note] : [];
    drawCameraNotes([...table.notes, ...table.camera.advice.map(({ words }) => words)], facts);
    drawEarlier(past.slice(0, EARLIER_ROLLS));
  };
}

export default { id: "play", label: "Play", icon: icon("play"), mount };
