import { capitalised, h, region } from "../../shared/dom.js";
import { drawIcon } from "../../shared/icons.js";
import { cameraCheck } from "../calibration/checkup.js";
import { examplesGrid } from "../calibration/grid.js";
import { lesson, lessonControls, onLesson, refreshLesson, startForm } from "../calibration/lesson.js";
import { proposalsCard } from "../calibration/proposals.js";
import { playWith, setsCard } from "../calibration/sets.js";
import { liveCamera } from "../camera.js";
import { button, card, hint, row } from "../widgets.js";

const POLL_MS = 700;

function outcomeCard(outcome) {
  const [accuracy, ...rest] = outcome.summary;
  const numberings = Object.entries(outcome.numberings).map(([role, letter]) => `${role} ${letter}`).join(", ");
  return h("section", { class: "card outcome" },
    h("h2", {}, "Saved"),
    h("p", { class: "declared" }, outcome.name),
    numberings && h("p", {}, `Numberings: ${numberings}.`),
    h("p", {}, accuracy),
    rest.map((sentence) => h("p", { class: "warning" }, capitalised(sentence))),
    row(button("Play with this set", () => playWith(outcome).then((done) => done && (location.hash = "#play")), { kind: "primary" })));
}

function mount(page) {
  const camera = liveCamera();
  const check = cameraCheck(camera.element);
  const [proposals, sets] = [proposalsCard(), setsCard()];
  const [outcome, grid, controls] = [h("div", { class: "stack" }), h("div", { class: "stack" }), h("div", { class: "stack" })];
  const idle = h("div", { class: "column" }, outcome, card("Teach your dice", hint("Throw them, confirm what they show, and save. None of these throws counts as a roll."), startForm()), sets.element);
  const teaching = h("div", { class: "column" }, proposals.element, card(null, grid, controls));
  page.append(card("Camera and mat", camera.element, check.element), idle, teaching);

  const drawOutcome = region(outcome, (saved) => saved && outcomeCard(saved));
  const drawGrid = region(grid, examplesGrid);
  const drawControls = region(controls, lessonControls);
  function draw() {
    const { state } = lesson;
    idle.hidden = !state || Boolean(state.set);
    teaching.hidden = !state?.set;
    drawOutcome(lesson.outcome);
    if (!state?.set) return;
    proposals.refresh(state);
    drawGrid(state.set);
    drawControls(state.changed, state.set.examples, lesson.saving);
  }
  onLesson(draw);
  draw();

  // Polled, because a phone and a laptop may both be following one lesson.
  let timer = null;
  return (inView) => {
    camera.refresh(inView);
    check.refresh();
    sets.refresh(inView);
    if (inView && !timer) {
      timer = setInterval(refreshLesson, POLL_MS);
      refreshLesson();
    } else if (!inView) {
      clearInterval(timer);
      timer = null;
    }
  };
}

const TARGET = "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14M12 2v5M12 17v5M2 12h5M17 12h5M12 12v.1";
export default { id: "calibrate", label: "Calibrate", icon: drawIcon(TARGET), mount };
