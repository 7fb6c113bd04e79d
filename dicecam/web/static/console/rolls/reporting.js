// Saving a misread roll's last seconds of video.

import { h } from "../../shared/dom.js";
import { download } from "../../shared/picture.js";
import { apiAddress } from "../store.js";
import { button, hint, openDialog, toast } from "../widgets.js";

async function save(roll) {
  // Fetched rather than linked to, so that a refusal is shown instead of being saved as the file.
  const response = await fetch(apiAddress(`/rolls/${roll.id}/report`));
  if (!response.ok) return toast((await response.json()).error);
  download(URL.createObjectURL(await response.blob()), `dicecam-misread-${roll.roll}.zip`);
  return true;
}

export function reportMisread(roll) {
  openDialog("Report a misread", (close) => h("div", { class: "stack" },
    !roll.corrected && h("p", { class: "warning" }, "Correct the dice first, so that the report says what they really showed."),
    hint("This saves the last seconds of the throw, your camera settings and the corrected dice as one file. Nothing is uploaded: you choose who gets it."),
    button("Save the report", async () => (await save(roll)) && close(), { symbol: "save", kind: "primary" })));
}
