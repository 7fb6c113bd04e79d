// The dice under test side by side, with the ways to keep or end the test.

import { h } from "../../shared/dom.js";
import { confirmed } from "../calibration/inputs.js";
import { apiAddress, store } from "../store.js";
import { attempt, button, hint, row } from "../widgets.js";

const FINDINGS = {
  "no-evidence-of-bias": ["success", "No evidence of bias"],
  "evidence-of-bias": ["unsure", "Evidence of bias"],
};
const NARROW = matchMedia("(max-width: 760px)");
const PNG_SCALE = 3;

const plotAddress = (columns) => apiAddress("/fairness/test/plot.svg", { columns, revision: store.table.status.fairness ?? 0 });

async function savePng() {
  const picture = h("img", { src: plotAddress(3) });
  await picture.decode();
  const canvas = h("canvas", { width: PNG_SCALE * picture.naturalWidth, height: PNG_SCALE * picture.naturalHeight });
  canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((png) => h("a", { href: URL.createObjectURL(png), download: "fairness.png" }).click());
}

async function end({ throws }) {
  if (throws) await confirmed("End the test?", "Its rolls are forgotten. Save the plot or the rolls first to keep them.", "End it");
  await attempt("DELETE", "/fairness/test");
}

function finding(die) {
  const [mood, title] = FINDINGS[die.finding] ?? ["counting", `${die.rolls} of ${die.needed} rolls`];
  return h("div", { class: "finding", role: "group", "aria-label": die.label },
    h("h3", {}, `${die.label}: `, h("b", { "data-mood": mood }, title)),
    mood === "counting" && h("progress", { value: die.rolls, max: die.needed }),
    (mood !== "counting" || die.unread > 0) && hint(die.verdict),
    die.warnings.map((warning) => h("p", { class: "warning" }, `${warning}.`)));
}

export function results(test) {
  const { dice, counting, left_out: leftOut } = test;
  const link = (label, href, download) => h("a", { class: "button plain", href, download }, label);
  return [
    h("div", { class: "row spread-out" },
      h("h2", {}, counting ? "Counting" : "Paused: throws are rolls again"),
      row(
        button(counting ? "Pause" : "Go on counting", () => attempt("PATCH", "/fairness/test", { counting: !counting }), { kind: counting ? "" : "primary" }),
        button("End the test", () => end(test), { kind: "plain" }))),
    h("img", { class: "fairness-plot", src: plotAddress(NARROW.matches ? 1 : 2), alt: "How often each face has come up", "data-alone": dice.length === 1 }),
    dice.map(finding),
    leftOut > 0 && h("p", { class: "warning" }, `Left out, because they were not known for one of these dice: ${leftOut}.`),
    dice.length > 1 && hint(`Among ${dice.length} unbiased dice, one would be flagged up to ${Math.round(100 * (1 - 0.95 ** dice.length))}% of the time.`),
    row(
      button("Save the plot", savePng),
      link("As SVG", plotAddress(3), "fairness.svg"),
      link("Save the rolls", apiAddress("/fairness/test/rolls.csv"), "fairness.csv")),
  ];
}
