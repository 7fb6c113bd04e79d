// Live advice on the picture, while the user moves the camera and the lamp.

import { h, region } from "../../shared/dom.js";
import { api, store } from "../store.js";
import { attempt, button, hint, row } from "../widgets.js";

const REST_BETWEEN_CHECKS_MS = 800;

function findings(checkup, isConnected) {
  if (!isConnected) return h("p", { class: "warning" }, "There is no picture yet. Go back, and choose a camera.");
  if (!checkup) return hint("Looking at the picture...");
  const { mirror, area } = checkup.settings;
  return [
    checkup.dice > 0 && hint(`${checkup.dice} ${checkup.dice === 1 ? "die" : "dice"} in view, about ${checkup.die_pixels} pixels across.`),
    checkup.advice.map(({ words }) => h("p", { class: "warning" }, words)),
    !checkup.advice.length && h("p", { class: "all-well" }, "Nothing needs changing."),
    mirror !== undefined && row(button("Turn the picture round", () => attempt("PATCH", "/settings", { mirror, area }))),
  ];
}

export function matAdvice() {
  const element = h("div", { class: "stack", role: "status" });
  const draw = region(element, findings);
  let checkup = null, isWanted = false, isChecking = false;

  async function keepChecking() {
    isChecking = true;
    while (isWanted) {
      checkup = await api("GET", "/checkup").catch(() => null);
      draw(checkup, store.table.camera.connected);
      await new Promise((resolve) => setTimeout(resolve, REST_BETWEEN_CHECKS_MS));
    }
    [checkup, isChecking] = [null, false];
  }

  function refresh(inView) {
    isWanted = inView && store.connected && store.table.camera.connected;
    if (isWanted && !isChecking) keepChecking();
    draw(checkup, store.table.camera.connected);
  }
  return { element, refresh };
}
