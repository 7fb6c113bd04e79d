// Putting a player's rolls on their own phone, or on a Stream Deck.

import { h } from "../../shared/dom.js";
import { store } from "../store.js";
import { attempt, button, copy, hint, openDialog } from "../widgets.js";

export async function showPhoneCode({ name }) {
  const guest = await attempt("POST", "/guests", { name });
  if (!guest) return;
  const here = `/player?${new URLSearchParams({ token: guest.token })}`;
  openDialog(`${name}'s phone`, () => h("div", { class: "stack" },
    guest.links.length
      ? [hint(`Scan this with ${name}'s phone. It gets their rolls as buttons, and sees only what the stream sees.`),
        guest.links.map(({ address, qr }) => h("figure", { class: "qr" }, h("img", { src: qr, alt: "QR code" }), h("figcaption", { class: "hint" }, new URL(address).host)))]
      : h("p", { class: "warning" }, "Phones cannot reach this computer yet. Start dicecam again with --lan, and a QR code will show here."),
    h("a", { class: "button", href: here, target: "_blank" }, `Open ${name}'s page here`)));
}

export function showDeckAddresses({ name, rolls }) {
  const buttons = [...rolls, { label: "Next turn", path: "/api/do/next" }, { label: "Undo", path: "/api/do/undo" }];
  function address(path) {
    const url = new URL(path, location.href);
    url.searchParams.set("token", store.token);
    return url.href;
  }
  openDialog(`${name}'s rolls on a Stream Deck`, () => h("div", { class: "stack" },
    hint("Give each key a Website action that opens in the background, and paste its address. The address can run the table, so keep it off your stream."),
    h("div", {}, buttons.map(({ label, path }) =>
      h("div", { class: "line" }, h("span", { class: "words" }, label), button("Copy", () => copy(address(path)), { "aria-label": `Copy ${label}` }))))));
}
