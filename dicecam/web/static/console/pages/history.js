import { capitalised, h, region } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { moodOf } from "../../shared/wording.js";
import { tappableDice } from "../correcting.js";
import { apiAddress, pictureAddress, store, update } from "../store.js";
import { tags, timeOf } from "../tags.js";
import { typeDice } from "../typing.js";
import { attempt, button, hint, openDialog, row } from "../widgets.js";

const PAGE_LENGTH = 30;
const MOST_ROLLS = 1000;

function picture(roll, number) {
  const image = h("img", {
    alt: `Picture ${number + 1} of roll ${roll.roll}`,
    loading: "lazy",
    src: pictureAddress(roll, number),
    onerror: () => image.replaceWith(h("span", { class: "hint" }, "No longer kept")),
  });
  return image;
}

function proof(roll) {
  if (!roll.pictures.length) return h("div", { class: "proof" }, icon("type"));
  const enlarge = () => openDialog(`Roll ${roll.roll}`, () => h("div", { class: "stack proofs" }, roll.pictures.map((_, number) => picture(roll, number))));
  return h("button", { class: "proof", onclick: enlarge },
    picture(roll, roll.pictures.length - 1),
    roll.pictures.length > 1 && h("span", { class: "tag" }, `${roll.pictures.length} pictures`));
}

function entry(roll) {
  return h("article", { class: `card entry${roll.undone ? " undone" : ""}`, "data-mood": moodOf(roll) },
    proof(roll),
    h("div", { class: "stack" },
      h("div", { class: "meta" }, `Roll ${roll.roll}`, tags(roll), timeOf(roll)),
      h("h3", {}, icon(moodOf(roll)), h("span", {}, capitalised(roll.headline))),
      h("div", { class: "row spread-out" },
        tappableDice(roll),
        row(
          button("Add a die", () => typeDice(roll), { kind: "plain" }),
          button(roll.undone ? "Restore" : "Undo", () => attempt("PATCH", `/rolls/${roll.id}`, { undone: !roll.undone }), { kind: "plain" })))));
}

function mount(page) {
  let count = PAGE_LENGTH;
  async function showMore() {
    count = Math.min(count + PAGE_LENGTH, MOST_ROLLS);
    update({ rolls: (await attempt("GET", `/rolls?count=${count}`)) ?? store.rolls });
  }
  const download = (label, name) => h("a", { class: "button", href: apiAddress(`/log.${name}`), download: `dicecam-rolls.${name}` }, label);
  const draw = region(page, (rolls, hasMore) => [
    h("div", { class: "row spread-out" }, h("h1", {}, "History"), row(download("Export CSV", "csv"), download("Export JSON", "jsonl"))),
    hint(rolls.length ? "Tap a die to correct it, or a picture to enlarge it." : "No rolls yet. Each will be kept here with its picture."),
    rolls.map(entry),
    hasMore && button("Show more", showMore),
  ]);
  return (inView) => inView && draw(store.rolls.slice(0, count), store.rolls.length >= count && count < MOST_ROLLS, store.token);
}

export default { id: "history", label: "History", icon: icon("history"), mount };
