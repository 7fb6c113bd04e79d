// Says each verdict aloud, on the devices where that has been switched on.

import { onRoll, update } from "./store.js";

const KEY = "dicecam-speak";

export const canSpeak = "speechSynthesis" in window;
export const isSpeaking = () => canSpeak && localStorage.getItem(KEY) === "yes";

function say(words) {
  speechSynthesis.cancel();
  // Voices spell out words in capitals.
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words.toLowerCase()), { lang: "en" }));
}

export function toggleSpeech() {
  localStorage.setItem(KEY, isSpeaking() ? "no" : "yes");
  // Phones speak later only if they first spoke in answer to a tap.
  if (isSpeaking()) say("Rolls will be spoken");
  update({});
}

onRoll((roll, before) => {
  const isNews = roll.headline !== before?.headline || before.held;
  if (isSpeaking() && isNews && !roll.held && !roll.undone) say(`${before && roll.corrected ? "Correction. " : ""}${roll.headline}`);
});
