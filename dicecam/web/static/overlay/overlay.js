// The overlay. It keeps nothing of its own: each connection starts from the server's snapshot.

import { closeUp, drawnDie, faceText, inOrder, labelledDie } from "../shared/dice.js";
import { h, region } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { address, follow, withRoll } from "../shared/server.js";
import { moodOf, wordsOf } from "../shared/wording.js";
import { SAMPLES } from "./samples.js";

const LIST_LENGTH = 5;
const MOST_DICE = 14;
const STALE_AFTER_S = 3600;
const SPARKS = 18;

// A local file in OBS has no parameters of its own, and passes them on this script's address.
const parameters = new URLSearchParams(new URL(import.meta.url).search || location.search);
const token = parameters.get("token");
const choice = (name, ...allowed) => (allowed.includes(parameters.get(name)) ? parameters.get(name) : allowed[0]);
const layout = choice("layout", "banner", "card", "minimal", "list", "camera");
const seconds = Number(parameters.get("seconds")) || 0;

const root = document.documentElement;
root.dataset.layout = layout;
root.dataset.theme = choice("theme", "dark", "light");
root.dataset.position = choice("position", "bottom", "bottom-left", "bottom-right", "top", "top-left", "top-right", "centre");
if (Number(parameters.get("scale")) > 0) root.style.setProperty("--scale", Number(parameters.get("scale")));
if (/^[0-9a-f]{6}$/i.test(parameters.get("accent"))) root.style.setProperty("--accent", `#${parameters.get("accent")}`);

const stage = document.body.appendChild(h("main", { id: "stage" }));
let rolls = [];
let table = {};
let fresh = null; // the roll whose verdict has just come in, and so may play its effect
let shownUntil = 0;

const pictureAddress = (roll, number) => address(`/api/rolls/${roll.id}/pictures/${number}`, token);
const headlineOf = (roll) => roll && `${roll.id} ${roll.headline}`;

function face(roll, die) {
  if (choice("dice", "drawn", "close-up") === "close-up") return closeUp(roll, die, pictureAddress);
  // A guess is for the table to settle, not for the audience to read.
  return drawnDie(die, faceText(die.shape, die.sure ? die.value : null));
}

function panel(mood, who, title, detail, dice, isFresh) {
  const sparks = Array.from({ length: SPARKS }, (_, n) => h("i", { style: { "--n": n, "--turn": `${(360 * n) / SPARKS}deg` } }));
  return h("section", { class: `roll${isFresh ? " fresh" : ""}`, "data-mood": mood },
    isFresh && mood.startsWith("critical") && h("div", { class: "effect" }, sparks),
    h("div", { class: "badge" }, icon(mood)),
    h("div", { class: "words" },
      who && h("div", { class: "who" }, who),
      h("div", { class: "title" }, title),
      detail && h("div", { class: "detail" }, detail)),
    dice && h("div", { class: "dice" }, dice));
}

function rollPanel(roll, isFresh) {
  const quiet = roll.state === "unsure" || roll.state === "impossible";
  const { title, detail } = quiet ? { title: "Checking the dice" } : wordsOf(roll);
  const rest = roll.dice.length - MOST_DICE;
  const shown = [...roll.dice].sort((a, b) => Boolean(b.deciding) - Boolean(a.deciding)).slice(0, MOST_DICE);
  const dice = inOrder(shown).map((die) => labelledDie(roll, die, face(roll, die)));
  const who = [roll.who, roll.corrected && "corrected"].filter(Boolean).join(" · ");
  return panel(quiet ? "unsure" : moodOf(roll), who, title, detail, [dice, rest > 0 && h("span", { class: "more" }, `+${rest}`)], isFresh);
}

const drawStage = region(stage, (shown, notice, freshId) => [
  notice && panel("waiting", notice.who, notice.title, notice.detail),
  shown.map((roll) => rollPanel(roll, roll.id === freshId)),
]);

function noticeOf({ declared, holding, in_play: inPlay }) {
  if (declared && !inPlay) return { who: declared.title, title: "To roll", detail: declared.pool_words };
  return holding ? { title: "The GM rolls in secret" } : null;
}

function draw() {
  const notice = noticeOf(table);
  let shown = rolls.slice(0, notice || Date.now() > shownUntil ? 0 : 1).filter((roll) => !roll.undone);
  if (layout === "list") shown = rolls.filter((roll, n) => !roll.undone && (n === 0 || roll.state === "decided")).slice(0, LIST_LENGTH);
  drawStage(shown, notice, fresh);
}

function showFrom(time) {
  shownUntil = seconds ? time + 1000 * seconds : Date.now() - time > 1000 * STALE_AFTER_S ? 0 : Infinity;
  if (seconds) setTimeout(draw, shownUntil - Date.now() + 20);
}

function receive(message) {
  if (message.type === "roll") {
    const before = rolls[0];
    rolls = withRoll(rolls, message.roll, 30);
    if (rolls[0] === message.roll) {
      const isNews = headlineOf(before) !== headlineOf(message.roll);
      fresh = isNews ? message.roll.id : null;
      showFrom(Date.now());
    }
  } else {
    if (message.type === "snapshot") {
      [rolls, fresh] = [message.rolls, null];
      showFrom(rolls.length ? Date.parse(rolls[0].at) : 0);
    }
    table = message.table;
    // A roll that comes back from behind a notice does not play its effect again.
    if (noticeOf(table)) fresh = null;
  }
  draw();
}

function showCamera(message) {
  if (message.type !== "snapshot") return;
  const annotated = choice("annotated", "false", "true");
  const src = address("/api/camera.mjpg", token, { annotated, since: Date.now() });
  stage.querySelector("img")?.removeAttribute("src");
  stage.replaceChildren(h("img", { class: "camera", alt: "", crossorigin: "anonymous", src }));
}

if (layout !== "camera" && Object.hasOwn(SAMPLES, parameters.get("sample"))) {
  const sample = SAMPLES[parameters.get("sample")];
  const others = layout === "list" ? Object.values(SAMPLES).filter((each) => each.outcome && each !== sample) : [];
  drawStage([sample, ...others], null, sample.id);
} else {
  // The audience is never shown an error: what was last known stays until the server is back.
  follow(() => token, layout === "camera" ? showCamera : receive, () => {});
}
