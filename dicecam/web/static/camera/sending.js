// Posts a lens's frames to dicecam, one at a time, so that slow Wi-Fi drops frames and never queues them.

import { address } from "../shared/server.js";

const LONGEST_SIDE = 1920;
const QUALITY = 0.85;
const LEAST_INTERVAL_MS = 50;
const GIVE_UP_AFTER_MS = 5000;
const REST_AFTER_TROUBLE_MS = 1000;

const TROUBLES = {
  401: "This link no longer works. Scan the code on the console's Setup page again.",
  unreachable: "dicecam cannot be reached. Check the Wi-Fi, and that it is running. Trying again...",
};

function jpegOf(video, canvas) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  // Measured for each frame, since turning a phone swaps the sides.
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d", { alpha: false }).drawImage(video, 0, 0, width, height);
  // toBlob waits for idle time, which can be long in coming.
  const text = atob(canvas.toDataURL("image/jpeg", QUALITY).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** `onAnswer` gets `{ receipt }` or `{ trouble }` for each frame. Gives the function that stops sending. */
export function sendFrames(lens, getToken, onAnswer) {
  const canvas = document.createElement("canvas");
  const sender = crypto.randomUUID();
  const ticker = new Worker(new URL("ticker.js", import.meta.url));
  let nextAt = 0;

  async function post() {
    const request = { method: "POST", body: jpegOf(lens.video, canvas), signal: AbortSignal.timeout(GIVE_UP_AFTER_MS) };
    const response = await fetch(address("/api/frames", getToken(), { sender }), request);
    const answer = await response.json();
    return response.ok ? { receipt: answer } : { trouble: TROUBLES[response.status] ?? answer.error };
  }

  ticker.onmessage = async () => {
    lens.keepOpen();
    if (!lens.isLive || performance.now() < nextAt) return;
    const startedAt = performance.now();
    nextAt = Infinity;
    const answer = await post().catch(() => ({ trouble: TROUBLES.unreachable }));
    nextAt = answer.trouble ? performance.now() + REST_AFTER_TROUBLE_MS : startedAt + LEAST_INTERVAL_MS;
    onAnswer(answer);
  };

  // The browser drops the lock whenever the page is hidden.
  let wakeLock = null;
  const stayAwake = () => !document.hidden && navigator.wakeLock?.request("screen").then((lock) => (wakeLock = lock), () => {});
  document.addEventListener("visibilitychange", stayAwake);
  stayAwake();

  return () => {
    ticker.terminate();
    lens.close();
    document.removeEventListener("visibilitychange", stayAwake);
    wakeLock?.release();
  };
}
