// Says each verdict aloud, on the devices where that has been switched on.

import { region } from "../../shared/dom.js";
import { onRoll } from "../store.js";
import { button } from "../widgets.js";

const KEY = "dicecam-speak";

const canSpeak = "speechSynthesis" in window;
const isSpeaking = () => canSpeak && localStorage.getItem(KEY) === "yes";

function say(words) {
  speechSynthesis.cancel();
  // Voices spell out words in capitals.
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words.toLowerCase()), { lang: "en" }));
}

function toggleSpeech() {
  localStorage.setItem(KEY, isSpeaking() ? "no" : "yes");
  // Phones speak later only if they first spoke in answer to a tap.
  if (isSpeaking()) say("Rolls will be spoken");
  drawSpeechButton();
}

const drawButton = region(document.querySelector("#speech"), (speaking) =>
  canSpeak && button("", toggleSpeech, {
    symbol: "speak", kind: speaking ? "on" : "plain", title: "Say verdicts aloud on this device", "aria-label": "Speak", "aria-pressed": speaking, "data-key": "Speak",
  }));

export const drawSpeechButton = () => drawButton(isSpeaking());

onRoll((roll, before) => {
  const isNews = roll.headline !== before?.headline || before.held;
  if (isSpeaking() && isNews && !roll.held && !roll.undone) say(`${before && roll.corrected ? "Correction. " : ""}${roll.headline}`);
});
