// Made-up rolls for placing and styling the overlay. They show only with `sample=` in its address.

function sample(outcome, headline, values, state = "decided") {
  const dice = Object.entries(values).flatMap(([side, list]) =>
    list.map((value) => ({ shape: "d12", colour: side, side, value, sure: state !== "unsure" || side !== "red" })));
  if (outcome) dice.reduce((best, die) => (die.value > best.value ? die : best)).deciding = true;
  const declaration = { who: "Skye", against: "Goblin" };
  return { id: headline, at: new Date().toISOString(), state, outcome, headline, dice, declaration, who: "Skye", waiting_for: "2 more red" };
}

export const SAMPLES = {
  success: sample("success", "Skye hits Goblin: black 41 beats red 36", { black: [41, 11, 8], white: [7], red: [36, 3] }),
  failure: sample("failure", "Skye misses Goblin: red 43 beats black 30", { black: [30, 14], white: [23], red: [43, 12] }),
  "critical-success": sample("critical-success", "CRITICAL HIT! Skye hits Goblin: white 47 beats red 36", { black: [41, 8], white: [47], red: [36, 3] }),
  "critical-failure": sample("critical-failure", "ENEMY CRITICAL HIT! Skye is hit by Goblin: blue 45 beats black 27", { black: [27, 19], red: [24], blue: [45] }),
  waiting: sample(null, "waiting for 2 more red", { black: [35, 22], white: [10] }, "waiting"),
  unsure: sample(null, "unsure", { black: [35, 22], white: [10], red: [36] }, "unsure"),
};
