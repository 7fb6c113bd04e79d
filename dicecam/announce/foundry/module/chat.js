// Rolls that Foundry did not ask for. Each is one chat message, which a correction or an undo edits.

import { escaped, warn } from "./words.js";

/** @typedef {{dice: {faces: number, result: number}[], modifier: number}} Sum */
/** @typedef {{id: string, headline: string, details: string[], sum: Sum | null}} Announced */

/** @type {Map<string, ChatMessage.Implementation | undefined>} */
const messages = new Map();
let posting = Promise.resolve();

/** @param {Announced} announced */
export function postToChat(announced) {
  // One at a time, so that a correction finds the message that it edits.
  posting = posting.then(() => post(announced)).catch((error) => void warn(`A roll from dicecam was not posted: ${error.message}`));
}

/** @param {Announced} announced */
async function post({ id, headline, details, sum }) {
  const flavor = escaped(headline);
  const roll = sum && evaluatedRoll(sum);
  const content = roll ? String(roll.total) : details.map((line) => `<p>${escaped(line)}</p>`).join("");
  if (messages.has(id)) {
    await messages.get(id)?.update({ flavor, content, rolls: roll ? [JSON.stringify(roll)] : [] });
  } else {
    const fields = { flavor, speaker: ChatMessage.getSpeaker() };
    messages.set(id, await (roll ? roll.toMessage(fields) : ChatMessage.create({ ...fields, content })));
  }
}

/** @param {Sum} sum */
function evaluatedRoll({ dice, modifier }) {
  const sizes = [...new Set(dice.map((die) => die.faces))];
  const groups = sizes.map((faces) => {
    const results = dice.filter((die) => die.faces === faces).map(({ result }) => ({ result, active: true }));
    return { class: "Die", evaluated: true, number: results.length, faces, results };
  });
  /** @param {string} operator */
  const sign = (operator) => ({ class: "OperatorTerm", evaluated: true, operator });
  const bonus = modifier ? [sign(modifier > 0 ? "+" : "-"), { class: "NumericTerm", evaluated: true, number: Math.abs(modifier) }] : [];
  const formula = groups.map(({ number, faces }) => `${number}d${faces}`).join(" + ");
  return Roll.fromData({
    formula: modifier ? `${formula} ${modifier > 0 ? "+" : "-"} ${Math.abs(modifier)}` : formula,
    // The published types give every term the results that only a die has.
    terms: /** @type {any[]} */ ([...groups.flatMap((group) => [sign("+"), group]).slice(1), ...bonus]),
    total: dice.reduce((total, die) => total + die.result, modifier),
    // Foundry does not read this, but its published types demand it.
    results: [],
  });
}
