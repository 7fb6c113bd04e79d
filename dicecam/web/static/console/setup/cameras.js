// Choosing where the picture comes from: a camera, a phone, this browser or a stream.

import { capitalised, h, region } from "../../shared/dom.js";
import { fetched, refreshChoices, store, update } from "../store.js";
import { attempt, button, chips, field, form, hint, row, toast, toggle } from "../widgets.js";
import { BROWSER_CAMERA, forgetOwnCamera, hasOwnCamera, ownCamera, useOwnCamera } from "./own-camera.js";

const useSource = (source, phone = false) => attempt("PATCH", "/settings", { source, phone });

async function switchTo(source) {
  toast("Opening the camera", "good");
  if (await useSource(source)) forgetOwnCamera();
}

function facts({ name, size, fps, connected, note }) {
  const shortName = name?.split(/[\\/]/).at(name.includes("://") ? 2 : -1);
  return [connected && hint([shortName, size?.join(" × "), fps && `${fps} frames a second`].filter(Boolean).join(" · ")), note && hint(note)];
}

function cameraChips(cameras, current) {
  // A name outlives replugging, which a number may not. Two cameras of one model need their numbers.
  const sourceOf = ({ name, index }) => (cameras.filter((other) => other.name === name).length > 1 ? String(index) : name);
  const labelOf = ({ name, index }) => `${name} (${index})`;
  const inUse = cameras.find((camera) => current === labelOf(camera));
  return chips("Cameras", cameras.map((camera) => [sourceOf(camera), labelOf(camera)]), inUse && sourceOf(inUse), switchTo);
}

function choices(cameras, current, hasNoPicture, usesPhone, own) {
  const tone = (isOn) => ({ kind: isOn ? "on" : "", "aria-pressed": isOn });
  const throughBrowser = async () => (await useSource("browser")) && useOwnCamera({});
  const advice = hasOwnCamera() && "The browser can often open one that dicecam cannot.";
  return [
    cameraChips(cameras, current),
    hasNoPicture && hint(cameras.length ? "No camera has opened. " : "No camera was found. ", advice),
    row(
      button("Use a phone", async () => (await useSource("browser", true)) && forgetOwnCamera(), tone(usesPhone)),
      hasOwnCamera() && button("Use this computer's camera", throughBrowser, tone(Boolean(own))),
      button("Look for cameras", refreshChoices, { kind: "plain" })),
    !usesPhone && hint("For a phone, dicecam listens on your network. It accepts only pictures there, and only with the code that it shows you."),
    own?.cameras.length > 1 && chips("The browser's cameras", own.cameras, own.deviceId, (deviceId) => useOwnCamera({ deviceId })),
    own && (own.trouble ? h("p", { class: "warning" }, capitalised(own.trouble)) : hint("This tab works the camera, so keep it open.")),
  ];
}

function invitation(links, chosen, isConnected, onChoose) {
  const stop = button("Stop listening", () => useSource("browser"), { kind: "plain" });
  if (!links.length) return [h("p", { class: "warning" }, "This computer seems to be on no network. Join the phone's Wi-Fi."), row(stop)];
  const link = links[chosen] ?? links[0];
  // The code is a secret, and the console may be on stream, so it is put away once it has done its job.
  return [
    h("details", { class: "phone-code", open: !isConnected }, h("summary", {}, isConnected ? "The phone is connected. Show its code" : "Scan this with the phone, on the same Wi-Fi"),
      h("div", { class: "invitation" },
        h("a", { href: link.address, target: "_blank", rel: "noreferrer" }, h("img", { src: link.qr, alt: "QR code of the phone's page" })),
        h("div", { class: "stack" },
          h("p", {}, "The phone will warn that the connection is not private, because dicecam made its own certificate."),
          h("p", {}, "Tap ", h("b", {}, "Advanced"), " or ", h("b", {}, "Show Details"), ", go on to the site, and allow the camera."),
          links.length > 1 && chips("If it does not open, try another network", links.map(({ address }, at) => [at, new URL(address).hostname]), chosen, onChoose)))),
    row(stop),
  ];
}

function phonePanel() {
  const element = h("div", { class: "stack" });
  const linksOf = fetched();
  let chosen = 0;
  const draw = region(element, (links, ...rest) => links && invitation(links, ...rest, (at) => ((chosen = at), update({}))));

  function refresh(inView) {
    const { status, camera } = store.table;
    // Removing the phone's access changes its code.
    draw(inView && status.phone_port && linksOf("/phone", [status.phone_port, store.guestChanges]), chosen, camera.connected);
  }
  return { element, refresh };
}

function streamForm() {
  const input = h("input", { required: true, autocomplete: "off", autocapitalize: "off", placeholder: "http://192.168.1.20:8080/video" });
  function use() {
    const address = input.value;
    // It may have a password in it, and the console may be on stream.
    input.value = "";
    return switchTo(address);
  }
  return form(use, row(field("Or a stream's address", input), button("Use", null, { type: "submit" })));
}

export function cameraChooser() {
  const [factsElement, choicesElement, mirrorElement] = [0, 1, 2].map(() => h("div", { class: "stack" }));
  const phone = phonePanel();
  const drawFacts = region(factsElement, facts);
  const drawChoices = region(choicesElement, choices);
  const drawMirror = region(mirrorElement, (mirror) => toggle("The picture is mirrored", mirror, (isOn) => attempt("PATCH", "/settings", { mirror: isOn })));

  function refresh(inView) {
    const { camera, settings } = store.table;
    const isBrowser = camera.name === BROWSER_CAMERA;
    drawFacts(camera);
    drawChoices(store.choices.cameras, camera.name, !camera.connected && !isBrowser, isBrowser && settings.phone, ownCamera());
    drawMirror(settings.mirror);
    phone.refresh(inView);
  }
  return { element: h("div", { class: "stack" }, factsElement, choicesElement, phone.element, streamForm(), mirrorElement), refresh };
}
