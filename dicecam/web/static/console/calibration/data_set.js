// Downloading the table's own rolls as labelled pictures.

import { h } from "../../shared/dom.js";
import { apiAddress } from "../store.js";
import { button, card, hint, row, toast, toggle } from "../widgets.js";

export function dataSetCard() {
  let all = false;
  // Not a link, which would save a refusal as if it were the archive.
  async function download() {
    const response = await fetch(apiAddress("/dataset.zip", { all })).catch(() => null);
    if (!response?.ok) return toast((await response?.json())?.error ?? "dicecam is not answering");
    h("a", { href: URL.createObjectURL(await response.blob()), download: "my-dice.zip" }).click();
  }
  return card("Your dice as a data set",
    hint("The pictures of the rolls that you confirmed or corrected, with their labels. Unpack them to measure dicecam on your dice, or to teach a set."),
    toggle("Also the rolls that nobody checked", false, (checked) => (all = checked)),
    row(button("Download the data set", download)));
}
