// The live picture, with each die outlined and labelled.

import { counts, dieName, faceOf } from "../shared/dice.js";
import { h, region } from "../shared/dom.js";
import { editDie } from "./rolls/correcting.js";
import { apiAddress, store } from "./store.js";

/** Gives the element and the function that keeps it up to date. It streams only while in view. */
export function liveCamera() {
  const picture = h("img", { alt: "The camera's picture" });
  const marks = h("div", { class: "marks" });
  const element = h("div", { class: "camera" }, picture, marks);

  const drawMarks = region(marks, (lying, roll, size, area, notice) => [
    area && h("div", { class: "watched", style: placed(area, [1, 1]) }),
    size && lying.map((seen) => outline(seen, roll, size)),
    notice && h("p", { class: "notice" }, notice),
  ]);

  function refresh(inView) {
    const { camera, lying, in_play: inPlay, paused, settings } = store.table;
    const streaming = inView && store.connected;
    if (!streaming) picture.removeAttribute("src");
    else if (!picture.src) picture.src = apiAddress("/camera.mjpg", { fps: 15, since: Date.now() });
    element.style.setProperty("--aspect", camera.size ? camera.size[0] / camera.size[1] : 16 / 9);
    picture.hidden = !(streaming && camera.size);
    const notice = !camera.connected ? "No picture. You can still type rolls." : paused ? "Paused: throws are ignored" : null;
    drawMarks(camera.connected ? lying : [], store.rolls.find((roll) => roll.id === inPlay), camera.size, settings.area, notice);
  }
  return { element, refresh };
}

function placed([left, top, right, bottom], [width, height]) {
  const percent = (part, whole) => `${(100 * part) / whole}%`;
  return { left: percent(left, width), top: percent(top, height), width: percent(right - left, width), height: percent(bottom - top, height) };
}

function outline(seen, roll, size) {
  const die = roll?.dice.find((each) => each.id === seen.id);
  const kind = !die || !counts(die) ? "spare" : !die.sure || die.extra ? "unsure" : die.deciding ? "deciding" : "counted";
  const value = `${faceOf(seen)}${seen.sure || faceOf(seen) === "?" ? "" : "?"}`;
  return h("button",
    { class: "outline", "data-kind": kind, style: placed(seen.box, size), disabled: !die, "aria-label": `Outline of ${dieName(die ?? seen)} ${value}`, onclick: () => editDie(roll, die) },
    h("span", {}, h("small", {}, `${dieName(die ?? seen)} `), value));
}
