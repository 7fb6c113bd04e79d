// A roll's headline, split into a few large words and the rest.

import { capitalised } from "./dom.js";

const UNDECIDED = { waiting: "Waiting", unsure: "Unsure", impossible: "Check the dice" };

/** The name of the roll's icon and style. */
export const moodOf = (roll) => roll.outcome ?? roll.state;

export function wordsOf(roll) {
  const { headline, declaration } = roll;
  if (roll.state === "waiting") return { title: UNDECIDED.waiting, detail: `for ${roll.waiting_for}` };
  if (roll.state !== "decided") return { title: UNDECIDED[roll.state], detail: capitalised(headline.replace(/^unsure: /, "")) };
  if (!roll.outcome && roll.total != null) {
    return { title: `Total ${roll.total}`, detail: declaration.who || declaration.notation ? headline : "" };
  }
  const hasNames = ["who", "against", "on_success", "on_failure"].some((field) => declaration[field]);
  const split = headline.match(hasNames && roll.outcome ? /^([A-Z ]*CRITICAL [A-Z]+)! (.*)/ : /^(.*?): (.*)/);
  if (split && (!hasNames || !roll.outcome || roll.outcome.startsWith("critical"))) return { title: split[1], detail: split[2] };
  return { title: roll.outcome?.replace("-", " ") ?? headline, detail: roll.outcome ? headline : "" };
}
