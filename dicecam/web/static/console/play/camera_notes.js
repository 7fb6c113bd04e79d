// What dicecam has noticed in the picture: dice that made no roll, conditions worth mending, and where the camera stands.

import { capitalised, h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { hint } from "../widgets.js";

export const cameraNotes = (remarks, facts) =>
  [remarks.map((words) => h("p", { class: "advice" }, icon("advice"), capitalised(words))), facts.filter(Boolean).map((fact) => hint(capitalised(fact)))];
