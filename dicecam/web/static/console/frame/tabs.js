// The links to the pages. A phone has room for those used in play, and lists the rest under "More".

import { h, region } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { openDialog } from "../widgets.js";

const TABS_ON_A_PHONE = 4;

const link = (page, attributes) => h("a", { href: `#${page.id}`, ...attributes }, page.icon.cloneNode(true), page.label);

const listPages = (pages) =>
  openDialog("More pages", (close) => h("div", { class: "stack" }, pages.map((page) => link(page, { class: "button", onclick: close }))));

export const drawTabs = region(document.querySelector("nav"), (pages, current) => {
  const others = pages.slice(TABS_ON_A_PHONE);
  return [
    pages.map((page) => link(page, { class: others.includes(page) && "wide-only", "aria-current": page === current && "page" })),
    h("button", { class: "narrow-only", "aria-current": others.includes(current) && "page", onclick: () => listPages(others) }, icon("more"), "More"),
  ];
});
