// A declaration's form. The rules supply its controls, and supply them again after each change.

import { h, region } from "../../shared/dom.js";
import { api } from "../store.js";
import { chips, field, stepper, toggle } from "../widgets.js";

const pairs = (options) => options.map(({ value, label }) => [value, label]);

function textBox({ name, label, value, placeholder }, set) {
  const oninput = ({ target }) => set(target.value);
  return field(label, h("input", { value, placeholder, oninput, maxlength: 200, autocomplete: "off", autocapitalize: "off", "data-key": name }));
}

function manyChoices({ label, options, value }, set) {
  const flipped = (tapped) => options.map((option) => option.value).filter((each) => value.includes(each) !== (each === tapped));
  return chips(label, pairs(options), value, (tapped) => set(flipped(tapped)));
}

const CONTROLS = {
  choice: ({ label, options, value, optional }, set) => chips(label, pairs(options), value, (tapped) => set(optional && tapped === value ? null : tapped)),
  choices: manyChoices,
  count: ({ label, value, least }, set) => stepper(label, value, least, set),
  switch: ({ label, value }, set) => toggle(label, value, set),
  text: textBox,
};

export const drawControl = (control, set) => CONTROLS[control.type](control, set);

/**
 * `onForm` gets each form that the rules give, or their refusal as `{ error }`.
 * `settled()` resolves to the declaration's fields once the last change has been answered.
 */
export function declarationForm(firstValues, onForm) {
  const element = h("div", { class: "choosing" });
  let values, controls, answer;
  const change = (name) => (value) => (answer = ask({ ...values, [name]: value }));
  const draw = region(element, () => controls.map((control) => drawControl(control, change(control.name))));

  async function ask(wanted) {
    values = wanted;
    const form = await api("POST", "/form", wanted).catch((error) => ({ error: error.message }));
    if (values !== wanted) return form;
    if (!form.error) {
      ({ values, controls } = form);
      // The box being typed in already shows its text, and redrawing it would close a phone's keyboard.
      const typingIn = document.activeElement.matches("input:not([type])") && document.activeElement.dataset.key;
      draw(controls.map((control) => (control.type === "text" && control.name === typingIn ? control.name : control)));
    }
    onForm(form);
    return form;
  }
  answer = ask(firstValues);
  return { element, settled: async () => (await answer).fields };
}
