// Which faces of which dice still need examples.

import { drawnDie } from "../../shared/dice.js";
import { h } from "../../shared/dom.js";
import { button, field, hint } from "../widgets.js";
import { describeDie } from "./describing.js";
import { faceLabel } from "./inputs.js";
import { changeLesson } from "./lesson.js";

function cell(face) {
  const progress = face.examples / (face.examples + face.wanted || 1);
  return h("li", { "data-done": !face.wanted, style: { "--progress": progress } },
    h("b", {}, face.logo && h("small", {}, `${face.logo} `), face.value === null ? h("small", {}, faceLabel(face)) : face.face),
    h("small", {}, face.wanted ? `needs ${face.wanted}` : `✓ ${face.examples || ""}`));
}

function dieRow(die) {
  const isGoFirst = /^[A-D]$/.test(die.faces);
  const facts = [die.colour, die.shape].filter((fact) => fact && !die.name.includes(fact));
  if (isGoFirst) facts.push(`numbering ${die.faces}`);
  if (die.role) facts.push(`role: ${die.role}`);
  return h("div", { class: "taught-die", role: "group", "aria-label": die.name },
    h("div", { class: "row" }, drawnDie(die, isGoFirst ? die.faces : " "), h("h3", {}, die.name), hint(facts.join(" · ")),
      button("Change", () => describeDie(die, false), { kind: "plain", "data-key": `Change ${die.name}` })),
    !isGoFirst && h("ul", { class: "face-grid", "data-worded": die.grid.some((face) => face.value === null) }, die.grid.map(cell)));
}

function cancelsField({ cancels }) {
  const onchange = ({ target }) => changeLesson("PUT", "/cancels", { cancels: target.value });
  return field("Symbols that cancel", h("input", { value: cancels, onchange, placeholder: "success/failure, advantage/threat", autocomplete: "off", autocapitalize: "off", "data-key": "cancels" }));
}

export function examplesGrid(set) {
  const hasSymbols = set.dice.some((die) => die.grid.some((face) => face.value === null));
  const lacksExamples = set.dice.some((die) => die.grid.some((face) => face.wanted));
  return [
    h("h2", {}, "The set"),
    h("p", { class: "declared" }, set.name),
    set.dice.map(dieRow),
    hasSymbols && cancelsField(set),
    set.warnings.map((warning) => h("p", { class: "warning" }, warning)),
    lacksExamples && hint("A face needs no more once it has been read right without help."),
  ];
}
