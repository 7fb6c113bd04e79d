import { h } from "../../shared/dom.js";
import { attempt, button, field, form, hint, row, toggle } from "../widgets.js";
import { changeOutputs, tryOut } from "./outputs.js";

const save = (webhook) => attempt("PATCH", "/settings", { discord_webhook: webhook });

export function discord(isSet, withPhoto) {
  if (!isSet) {
    const input = h("input", { type: "password", required: true, autocomplete: "off", placeholder: "https://discord.com/api/webhooks/...", "data-key": "Webhook address" });
    return form(() => save(input.value), row(field("Webhook address", input), button("Save", null, { type: "submit" })));
  }
  return [
    hint("Verdicts are being posted, and corrections edit their message."),
    toggle("Attach a photo of the dice", withPhoto, (on) => changeOutputs("PATCH", "", { discord_photo: on })),
    row(button("Send a test", () => tryOut("/discord/test")), button("Stop posting", () => save(null), { kind: "plain" })),
  ];
}
