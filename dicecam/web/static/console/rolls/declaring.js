// Saying what a roll is for: before the throw, or afterwards.

import { capitalised, h } from "../../shared/dom.js";
import { query, store } from "../store.js";
import { attempt, button, form, hint, openDialog } from "../widgets.js";
import { declarationForm } from "./form.js";
import { poolAndOdds } from "./odds.js";

/** By rules, the choices that the next declaration starts from. */
const remembered = {};

/** The players, and the game file's other characters. */
export const rollers = () => [...new Set([...store.table.players.map(({ name }) => name), ...(store.choices.game?.who ?? [])])];

const refusal = (words) => h("p", { class: "warning" }, capitalised(words));

/** `send(fields)` resolves to whether the server took them. */
function openForm({ title, confirm, values, send, onForm }) {
  const preview = h("div", { class: "preview", "aria-live": "polite" });
  const submit = button(confirm, null, { type: "submit", kind: "primary", disabled: true });
  let latest = null;

  async function show(current) {
    latest = current;
    submit.disabled = !current.fields;
    if (!current.error) onForm?.(current);
    const shown = current.error ? refusal(current.error)
      : current.fields ? await query("/odds", current.fields).then(poolAndOdds, (error) => refusal(error.message))
      : hint("The dice to roll and their odds will show here.");
    if (latest === current) preview.replaceChildren(shown);
  }
  const controls = declarationForm(values, show);
  openDialog(title, (close) =>
    form(async () => (await send(await controls.settled())) && close(), controls.element, h("div", { class: "sheet-foot stack" }, preview, submit)));
}

export function declareRoll() {
  const { standing: { declaration: { rules } }, turn_order: order } = store.table;
  function remember({ values, controls }) {
    const forOneRoll = controls.filter((control) => control.modifier).map((control) => control.name);
    remembered[rules] = Object.fromEntries(Object.entries(values).filter(([name]) => !forOneRoll.includes(name)));
  }
  const send = (fields) => attempt("POST", "/do/declare", fields);
  const toPlay = rollers().find((name) => name === order?.places[order.turn].name);
  const values = { ...(remembered[rules] ?? { rules }), ...(toPlay && { who: toPlay }) };
  openForm({ title: "Declare a roll", confirm: "Declare", values, send, onForm: remember });
}

export function changeDeclaration() {
  const send = (fields) => attempt("POST", "/do/change", fields);
  openForm({ title: "Change the roll", confirm: "Change", values: store.table.declared.declaration, send });
}

export const nameRoll = (roll, declaration) => attempt("PATCH", `/rolls/${roll.id}`, { declaration });

export function describeRoll(roll) {
  openForm({ title: `What was roll ${roll.roll}?`, confirm: "Judge it again", values: roll.declaration, send: (fields) => nameRoll(roll, fields) });
}
