// The page that makes a phone the camera. It shows its picture, what dicecam sees in it and the last verdict.

import { faceOf } from "../shared/dice.js";
import { capitalised, h, region, svg } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { Lens } from "./lens.js";
import { sendFrames } from "./sending.js";

const WISHES_KEY = "dicecam-lens";

const token = new URLSearchParams(location.search).get("token");
const lens = new Lens(JSON.parse(localStorage.getItem(WISHES_KEY)) ?? {}, drawEverything);
const marks = document.querySelector("#marks");

const drawStatus = region(document.querySelector("#status"), (lines) => lines.map(([tone, words]) => h("p", { class: tone }, capitalised(words))));

const drawVerdict = region(document.querySelector("#verdict"), (verdict) => {
  const mood = verdict && (verdict.outcome ?? verdict.state);
  return h("p", { "data-mood": mood }, verdict ? [icon(mood), capitalised(verdict.headline)] : "Point it down at the mat, and throw.");
});

const drawMarks = region(marks, (dice, mirror, width, height) => {
  marks.setAttribute("viewBox", `0 0 ${width} ${height}`);
  return dice.map((die) => {
    const [left, top, right, bottom] = die.box;
    const [x, side] = [mirror ? width - right : left, right - left];
    return svg("g", { class: die.sure ? "sure" : "unsure" },
      svg("rect", { x, y: top, width: side, height: bottom - top, rx: side / 5 }),
      svg("text", { x: x + side / 2, y: top, dy: "-.25em", "font-size": Math.max(width, height) / 24 }, die.sure ? faceOf(die) : "?"));
  });
});

const drawControls = region(document.querySelector("#controls"), (isLive, { torch, zoom }, settings, cameras, sharp) => {
  if (!isLive) return lens.trouble && h("button", { onclick: () => lens.reopen() }, "Try again");
  const slider = zoom?.max > zoom?.min && h("input", {
    type: "range", min: zoom.min, max: zoom.max, step: zoom.step || 0.1, value: settings.zoom,
    oninput: () => lens.control({ zoom: Number(slider.value) }),
  });
  const options = cameras.map(({ deviceId, label }) => h("option", { value: deviceId, selected: deviceId === settings.deviceId }, label));
  return [
    slider && h("label", {}, "Zoom", slider),
    torch && h("button", { "aria-pressed": Boolean(settings.torch), onclick: () => lens.control({ torch: !settings.torch }).then(drawEverything) }, "Torch"),
    h("button", { "aria-pressed": sharp, onclick: () => choose({ sharp: !sharp }) }, "Sharper"),
    options.length > 1 && h("select", { "aria-label": "Camera", onchange: ({ target }) => choose({ deviceId: target.value }) }, options),
  ];
});

function choose(changes) {
  lens.reopen(changes);
  localStorage.setItem(WISHES_KEY, JSON.stringify(lens.wishes));
}

async function drawEverything() {
  if (lens.trouble) drawStatus([["bad", lens.trouble]]);
  drawControls(!lens.trouble, lens.abilities, lens.settings, await lens.cameras(), Boolean(lens.wishes.sharp));
}

function show({ receipt, trouble }) {
  drawMarks(receipt?.dice ?? [], receipt?.mirror, lens.video.videoWidth, lens.video.videoHeight);
  if (trouble) return drawStatus([["bad", trouble]]);
  const state = receipt.paused ? ["warn", "Paused: throws are ignored."] : ["good", "This is dicecam's camera. Keep the page open."];
  drawStatus([state, ...receipt.advice.map((words) => ["warn", words])]);
  drawVerdict(receipt.verdict);
}

document.querySelector("#stage").prepend(lens.video);
if (navigator.mediaDevices) {
  drawStatus([["warn", "Allow the camera when the browser asks."]]);
  sendFrames(lens, () => token, show);
} else {
  drawStatus([["bad", "The browser lends its camera only to a secure page. Choose \"Use a phone\" on the console's Setup page, and scan its code."]]);
}
