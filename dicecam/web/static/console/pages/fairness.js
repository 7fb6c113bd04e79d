// Tests one die for bias while it is thrown. The rolls are in the log, so only the plan is kept here.

import { capitalised, h, region } from "../../shared/dom.js";
import { drawIcon } from "../../shared/icons.js";
import { liveCamera } from "../camera.js";
import { tappableDice } from "../correcting.js";
import { api, onRoll, store } from "../store.js";
import { attempt, button, card, chips, field, form, hint, row, toast, toggle } from "../widgets.js";

const PLAN_KEY = "dicecam-fairness-plan";
const NUMBERINGS = ["A", "B", "C", "D"];
const ROLLS_A_FACE = 10;
const FINDINGS = {
  "too-few-rolls": ["waiting", "Too few rolls"],
  "no-evidence-of-bias": ["success", "No evidence of bias"],
  "evidence-of-bias": ["unsure", "Evidence of bias"],
};

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const reportPath = ({ label, ...query }) => `/fairness?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;

/** The dice to choose from: those of the set in use, the ordinary ones and the Go First numberings. */
function candidates(set) {
  const own = (set?.dice ?? []).map((die) => ({ label: die.name, die: die.faces.replace(/[^,=]+=/g, ""), colour: die.colour, faces: die.grid.length }));
  const ordinary = Object.entries(store.choices.faces).map(([shape, faces]) => ({ label: shape, die: shape, faces: faces.length }));
  const goFirst = NUMBERINGS.map((letter) => ({ label: `Go First ${letter}`, die: letter, faces: 12 }));
  return [...new Map([...ordinary, ...goFirst, ...own].map((each) => [each.label, each])).values()];
}

function planner(dice, onStart) {
  const choice = h("div", {});
  const colour = h("input", { autocomplete: "off", autocapitalize: "off", placeholder: "Any" });
  const rolls = h("input", { type: "number", required: true, min: 10, max: 100000, inputmode: "numeric" });
  let chosen;
  let fromNow = true;
  const drawChoice = region(choice, (label) => chips("Die", dice.map((each) => each.label), label, choose));
  function choose(label) {
    chosen = dice.find((each) => each.label === label);
    [colour.value, rolls.value] = [chosen.colour ?? "", ROLLS_A_FACE * chosen.faces];
    drawChoice(label);
  }
  choose("d20");
  return form(() => onStart({ label: chosen.label, die: chosen.die, colour: colour.value.trim(), rolls: rolls.value, since: fromNow && "now" }),
    h("div", { class: "stack" },
      choice,
      row(field("Its colour", colour), field("Rolls", rolls)),
      hint("The verdict waits for this many rolls. Stopping when the counts look uneven would condemn many good dice."),
      toggle("Count the rolls already in the log too", false, (checked) => (fromNow = !checked)),
      row(button("Start counting", null, { type: "submit", kind: "primary" }))));
}

function histogram({ faces, rolls }) {
  const shareOf = (face) => (rolls ? face.count / rolls : 0);
  // Early intervals reach far above every bar, and are cut off so as not to flatten them.
  const tallest = Math.max(...faces.map((face) => Math.max(1.15 * shareOf(face), 2 * face.expected_share, Math.min(face.high, 3 * face.expected_share))));
  const height = (share) => percent(Math.min(1, share / tallest));
  return h("ol", { class: "histogram", "data-crowded": faces.length > 12 }, faces.map((face) => {
    const words = `${face.face} came up ${face.count} times; its true share is ${percent(face.low)} to ${percent(face.high)}`;
    const style = { "--share": height(shareOf(face)), "--low": height(face.low), "--high": height(face.high), "--expected": height(face.expected_share) };
    return h("li", { title: words, "aria-label": words, style },
      h("small", {}, String(face.count)),
      h("div", { class: "plot" }, h("i", { class: "bar" }), rolls > 0 && h("i", { class: "interval", "data-open": face.high > tallest })),
      h("b", {}, String(face.face)));
  }));
}

function result(plan, report, onEnd) {
  const [mood, title] = FINDINGS[report.finding];
  const isCounting = report.p_value === null;
  return [
    h("div", { class: "row spread-out" }, h("h2", {}, plan.colour && !plan.label.includes(plan.colour) ? `${plan.colour} ${plan.label}` : plan.label), button("New test", onEnd, { kind: "plain" })),
    h("h1", { "data-mood": isCounting ? "counting" : mood }, isCounting ? `${report.rolls} of ${report.needed} rolls` : title),
    isCounting && h("progress", { value: report.rolls, max: report.needed }),
    histogram(report),
    hint("The dashed line is an even die's share. The whiskers show where each face's true share may lie."),
    h("p", {}, report.verdict),
    !isCounting && hint(`Chi-square ${report.chi_square.toFixed(2)} with ${report.faces.length - 1} degrees of freedom.`),
    report.warnings.map((warning) => h("p", { class: "warning" }, capitalised(warning))),
  ];
}

/** Whatever would keep throws of this die from being counted, with the way out. */
function obstacle(plan, { paused, holding, diverted, standing }) {
  const warn = (words, way) => h("div", { class: "row" }, h("p", { class: "warning" }, words), way);
  if (paused || holding || diverted) return warn("Throws are not counted while the table is paused, holding rolls or calibrating.");
  if (NUMBERINGS.includes(plan.die) || !["go-first", "turn-order"].includes(standing.declaration.rules)) return null;
  return warn("The table is playing Go First, which takes no other dice.", button("Read any dice", () => attempt("PATCH", "/settings", { set: null, rules: "total" })));
}

function mount(page) {
  const camera = liveCamera();
  const [test, obstacles, latest] = [h("div", { class: "stack", id: "bias-test" }), h("div", { class: "stack" }), h("div", { class: "stack" })];
  page.append(card(null, obstacles, test), card("Camera", camera.element, latest));
  let plan = JSON.parse(localStorage.getItem(PLAN_KEY));
  let report = null;
  let dice = null;
  let shown = false;
  let asked = 0;

  function follow(newPlan, newReport) {
    [plan, report] = [newPlan, newReport];
    localStorage.setItem(PLAN_KEY, JSON.stringify(plan));
    draw();
  }
  async function start(wanted) {
    const first = await attempt("GET", reportPath(wanted));
    // The server's clock marks the start, because a phone's may differ.
    if (first) follow({ ...wanted, since: first.since }, first);
  }
  async function count() {
    const [mine, counted] = [++asked, plan];
    const fresh = counted && (await api("GET", reportPath(counted)).catch((error) => toast(error.message)));
    if (fresh && mine === asked && counted === plan) follow(plan, fresh);
  }
  async function listDice() {
    const sets = await attempt("GET", "/sets");
    dice = candidates(sets?.find((set) => set.name === store.table.settings.set));
    draw();
  }

  const drawTest = region(test, () =>
    plan ? report && result(plan, report, () => follow(null, null))
      : dice && [h("h2", {}, "Test a die for bias"), planner(dice, start)]);
  const drawObstacle = region(obstacles, (table) => plan && obstacle(plan, table));
  const drawLatest = region(latest, (roll) =>
    roll && [h("div", { class: "row spread-out" }, tappableDice(roll), button("Undo", () => attempt("POST", "/do/undo"), { symbol: "undo" })), hint("Tap a die that was misread to correct it.")]);
  function draw() {
    const { paused, holding, diverted, standing } = store.table;
    drawTest(plan, report, dice);
    drawObstacle({ paused, holding, diverted, standing }, plan);
    drawLatest(plan && store.rolls.find((roll) => !roll.undone));
  }

  onRoll(() => shown && count());
  return (inView) => {
    const isShown = inView && store.connected;
    if (isShown && !shown) {
      listDice();
      count();
    }
    shown = isShown;
    camera.refresh(inView);
    draw();
  };
}

export default { id: "fairness", label: "Fairness", icon: drawIcon("M3 20h18M6 16v-6M10 16V5M14 16V9M18 16v-4"), mount };
