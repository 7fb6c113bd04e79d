// The console's frame. A page is { id, label, icon, mount }: `mount(element)` fills the element once and
// returns the function that brings it up to date, which is told whether the page is in view.

import { capitalised, h, region } from "../shared/dom.js";
import calibrate from "./pages/calibrate.js";
import fairness from "./pages/fairness.js";
import history from "./pages/history.js";
import play from "./pages/play.js";
import setup from "./pages/setup.js";
import stream from "./pages/stream.js";
import { connect, onChange, store } from "./store.js";
import { ignoreSecondTaps } from "./taps.js";
import { button } from "./widgets.js";

const PAGES = [play, history, stream, calibrate, fairness, setup];

const mounted = new Map();
let dismissed = [];

const drawTabs = region(document.querySelector("nav"), (current) =>
  PAGES.map((page) => h("a", { href: `#${page.id}`, "aria-current": page.id === current && "page" }, page.icon, page.label)));

const drawStatus = region(document.querySelector("#status"), (tone, words) => h("span", { class: "pill", "data-tone": tone }, words));

const drawProblems = region(document.querySelector("#problems"), (problems) =>
  problems.map((problem) =>
    h("div", { class: "problem" }, h("p", {}, problem),
      button("", () => (dismissed.push(problem), draw()), { symbol: "failure", kind: "plain", "aria-label": "Dismiss" }))));

function status({ connected, table }) {
  if (!connected) return ["bad", "Not connected"];
  if (!table.camera.connected) return ["bad", "No camera"];
  if (table.diverted) return ["warn", "Not counting rolls"];
  if (table.paused) return ["warn", "Paused"];
  return table.holding ? ["warn", "Holding rolls"] : ["good", "Watching"];
}

function problems({ connected, refusal, table }) {
  if (refusal) return [capitalised(refusal)];
  if (!connected) return table ? ["dicecam has stopped or cannot be reached. Reconnecting..."] : [];
  return [table.camera.problem, ...table.problems].filter(Boolean);
}

function draw() {
  const current = PAGES.find((page) => location.hash === `#${page.id}`) ?? PAGES[0];
  drawTabs(current.id);
  drawStatus(...status(store));
  const present = problems(store);
  // One that is put right and then returns is news again.
  dismissed = dismissed.filter((problem) => present.includes(problem));
  drawProblems(present.filter((problem) => !dismissed.includes(problem)));
  if (!store.table) return;
  if (!mounted.has(current)) {
    const element = document.querySelector("main").appendChild(h("div", { class: "page", id: `${current.id}-page` }));
    mounted.set(current, { element, refresh: current.mount(element) });
  }
  for (const [page, { element, refresh }] of mounted) {
    element.hidden = page !== current;
    refresh(page === current && !document.hidden);
  }
}

addEventListener("hashchange", draw);
document.addEventListener("visibilitychange", draw);
onChange(draw);
ignoreSecondTaps();
connect();
