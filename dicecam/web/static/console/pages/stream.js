import { h, region } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { address } from "../../shared/server.js";
import { apiAddress, store } from "../store.js";
import { attempt, button, card, chips, copy, field, form, hint, row } from "../widgets.js";

const CANVAS_WIDTH = 1920;
// The first of each is the overlay's default.
const OPTIONS = {
  layout: ["Layout", [["banner", "Banner"], ["card", "Card"], ["minimal", "Minimal"], ["list", "Last five"]]],
  position: ["Position", [["bottom", "Bottom"], ["bottom-left", "Bottom left"], ["bottom-right", "Bottom right"], ["top", "Top"], ["top-left", "Top left"], ["top-right", "Top right"], ["centre", "Centre"]]],
  dice: ["Dice", [["drawn", "Drawn"], ["close-up", "Camera close-ups"]]],
  theme: ["Theme", [["dark", "Dark"], ["light", "Light"]]],
  scale: ["Size", [["1", "Normal"], ["0.75", "Small"], ["1.3", "Large"]]],
  seconds: ["Show each roll", [["0", "Until the next"], ["8", "8 seconds"], ["20", "20 seconds"]]],
};
const SAMPLES = [["", "Live"], ["critical-success", "Critical"], ["success", "Hit"], ["failure", "Miss"], ["critical-failure", "Enemy critical"], ["waiting", "Waiting"], ["unsure", "Unsure"]];
const DECK_CONTROLS = ["undo", "pause", "resume", "hold", "reveal", "repeat", "cancel"];

const overlayAddress = (parameters) => address("/overlay", store.choices.view_token, parameters);

async function saveLocalFile(overlay) {
  const template = await (await fetch("/static/overlay/local-file.html")).text();
  const href = URL.createObjectURL(new Blob([template.replace("OVERLAY_ADDRESS", () => overlay)], { type: "text/html" }));
  h("a", { href, download: "dicecam-overlay.html" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function discord(isSet) {
  const save = (webhook) => attempt("PATCH", "/settings", { discord_webhook: webhook });
  if (isSet) return [hint("Verdicts are being posted, and corrections edit their message."), row(button("Stop posting", () => save(null)))];
  const input = h("input", { type: "password", required: true, autocomplete: "off", placeholder: "https://discord.com/api/webhooks/..." });
  return form(() => save(input.value), row(field("Webhook address", input), button("Save", null, { type: "submit" })));
}

function otherOutputs(hasDiscord, textFile) {
  const camera = (annotated) => overlayAddress({ layout: "camera", annotated });
  return [
    card("Camera picture",
      hint("Two programs can rarely share a camera. Give OBS one of these as a Browser Source instead."),
      row(button("Copy clean", () => copy(camera(false))), button("Copy annotated", () => copy(camera(true))),
        button("Save as a local file", () => saveLocalFile(camera(false))))),
    card("Text file", hint("The latest verdict is kept in a file, for a Text source."), row(button("Copy the file's path", () => copy(textFile)))),
    card("Discord", discord(hasDiscord)),
    card("Stream Deck",
      hint("Copy an address for a Website action that runs in the background. These can control the table, so keep them off stream."),
      row(DECK_CONTROLS.map((action) => button(action, () => copy(apiAddress(`/do/${action}`)), { "aria-label": `Copy ${action}` })))),
  ];
}

function mount(page) {
  const chosen = {};
  let sample = "critical-success";
  const screen = h("div", { class: "screen" });
  const [samples, options, others] = ["stack", "stack", "cards"].map((name) => h("div", { class: name }));
  new ResizeObserver(() => screen.style.setProperty("--zoom", screen.clientWidth / CANVAS_WIDTH)).observe(screen);
  page.append(
    h("div", { class: "designer" },
      card("Overlay", screen, samples),
      card(null, options,
        row(button("Copy address", () => copy(overlayAddress(chosen)), { kind: "primary" }), button("Save as a local file", () => saveLocalFile(overlayAddress(chosen)))),
        hint("In OBS, add a Browser Source of 1920 × 1080. The local file also works when OBS starts first."))),
    others);

  const drawScreen = region(screen, (src) => src && h("iframe", { src, title: "Overlay preview" }));
  const drawSamples = region(samples, () => chips("Preview", SAMPLES, sample, (name) => ((sample = name), refresh(true))));
  const drawOptions = region(options, () =>
    Object.entries(OPTIONS).map(([name, [label, values]]) =>
      chips(label, values, chosen[name] ?? values[0][0], (value) => ((chosen[name] = value), refresh(true)))));
  const drawOthers = region(others, otherOutputs);
  function refresh(inView) {
    drawScreen(inView && overlayAddress(sample ? { ...chosen, sample } : chosen));
    drawSamples(sample);
    drawOptions(chosen);
    drawOthers(store.table.settings.has_discord_webhook, store.choices.text_file);
  }
  return refresh;
}

export default { id: "stream", label: "Stream", icon: icon("stream"), mount };
