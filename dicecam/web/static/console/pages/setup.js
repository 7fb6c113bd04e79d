import { capitalised, h, region } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { liveCamera } from "../camera.js";
import { refreshChoices, store } from "../store.js";
import { attempt, button, card, chips, field, form, hint, row, toast, toggle } from "../widgets.js";

const RULES = [["go-first", "Go First"], ["double-die", "Double Die"], ["turn-order", "Turn order"], ["total", "Total"]];

const change = (name) => (value) => attempt("PATCH", "/settings", { [name]: value });

async function switchTo(source) {
  toast("Opening the camera", "good");
  await change("source")(source);
}

function cameraChoices(cameras, current, mirror) {
  const input = h("input", { required: true, autocomplete: "off", autocapitalize: "off", placeholder: "http://192.168.1.20:8080/video" });
  // A name outlives replugging, which a number may not. Two cameras of one model need their numbers.
  const sourceOf = ({ name, index }) => (cameras.filter((other) => other.name === name).length > 1 ? String(index) : name);
  const inUse = cameras.find(({ name, index }) => current === `${name} (${index})`);
  return [
    chips("Cameras", cameras.map((camera) => [sourceOf(camera), `${camera.name} (${camera.index})`]), inUse && sourceOf(inUse), switchTo) ?? hint("No camera is plugged in."),
    form(() => switchTo(input.value), row(field("Or a stream's address", input), button("Use", null, { type: "submit" }))),
    h("div", { class: "row spread-out" }, toggle("The picture is mirrored", mirror, change("mirror")), button("Look for cameras", refreshChoices, { kind: "plain" })),
  ];
}

function sides({ sides: how, player_colour: colours, player_half: half }) {
  const chosen = colours ? colours.split(",").map((colour) => colour.trim()) : [];
  const flip = (colour) => change("player_colour")((chosen.includes(colour) ? chosen.filter((each) => each !== colour) : [...chosen, colour]).join(","));
  return [
    chips("Tell the player's dice from the GM's by", [["colour", "Colour"], ["half", "Half of the mat"], ["order", "Order of throwing"]], how ?? "colour", change("sides")),
    (how ?? "colour") === "colour" && chips("The player's colours", [...new Set([...store.choices.colours, ...chosen])], chosen, flip),
    how === "half" && chips("The player's half", ["left", "right", "top", "bottom"], half ?? "left", change("player_half")),
    how === "order" && hint("The player throws first, then the GM."),
  ];
}

function diceAndRules(settings, rules, sets) {
  return [
    chips("Set", [[null, "Any dice"], ...new Set([...sets, settings.set].filter(Boolean))], settings.set, change("set")),
    chips("Rules", RULES, rules, change("rules")),
    rules === "go-first" && toggle("We own one set, so a pool takes several throws", settings.one_set, change("one_set")),
    rules === "double-die" && sides(settings),
  ];
}

function gameFile(game) {
  async function load({ target }) {
    const [file] = target.files;
    if (file && (await attempt("PUT", `/game?${new URLSearchParams({ name: file.name })}`, file))) await refreshChoices();
    target.value = "";
  }
  const input = h("input", { type: "file", hidden: true, onchange: load });
  return [
    game ? [h("p", { class: "declared" }, game.title || "Untitled game"), hint(`${game.who.join(", ")} against ${game.against.map((each) => each.name).join(", ")}`)]
      : hint("With a game file you declare rolls by name: who does what to whom."),
    game?.warnings.map((warning) => h("p", { class: "warning" }, capitalised(warning))),
    row(input, button("Load a game file", () => input.click()), game && button("Remove", () => attempt("DELETE", "/game"), { kind: "plain" })),
  ];
}

function mount(page) {
  const camera = liveCamera();
  const [facts, cameras, rules, game] = Array.from({ length: 4 }, () => h("div", { class: "stack" }));
  page.append(card("Camera", camera.element, facts, cameras), h("div", { class: "column" }, card("Dice and rules", rules), card("Game", game)));
  const drawFacts = region(facts, ({ name, size, fps, connected }) =>
    connected && hint([name?.split(/[\\/]/).at(name.includes("://") ? 2 : -1), size?.join(" × "), fps && `${fps} frames a second`].filter(Boolean).join(" · ")));
  const drawCameras = region(cameras, cameraChoices);
  const drawRules = region(rules, diceAndRules);
  const drawGame = region(game, gameFile);
  addEventListener("hashchange", () => location.hash === "#setup" && refreshChoices());
  return (inView) => {
    const { table, choices } = store;
    camera.refresh(inView);
    drawFacts(table.camera);
    drawCameras(choices.cameras, table.camera.name, table.settings.mirror);
    drawRules(table.settings, table.standing.declaration.rules, choices.sets);
    drawGame(choices.game);
  };
}

export default { id: "setup", label: "Setup", icon: icon("setup"), mount };
