// Makes a double tap one action.

const DOUBLE_TAP_MS = 400;
const FINGER_PIXELS = 30;

let touches = [];

function isSecondTap(click) {
  if (click.detail > 1) return true;
  // Not every phone counts taps as a mouse counts clicks.
  const [first, second] = touches;
  return second && click.timeStamp - first.at < DOUBLE_TAP_MS && Math.hypot(first.x - second.x, first.y - second.y) < FINGER_PIXELS;
}

/** The first tap often redraws or closes what was tapped, so the second is stopped before it reaches whatever is there now. */
export function ignoreSecondTaps() {
  addEventListener("touchend", ({ timeStamp, changedTouches: [touch] }) => {
    touches = [...touches.slice(-1), { at: timeStamp, x: touch.clientX, y: touch.clientY }];
  }, { capture: true });
  addEventListener("click", (click) => {
    if (!isSecondTap(click) || !click.target.closest("button") || click.target.closest(".stepper")) return;
    click.preventDefault();
    click.stopPropagation();
  }, { capture: true });
}

/** The same action, except that it does not start again while the server has yet to answer. */
export function oneAtATime(action) {
  let busy = false;
  return async (...given) => {
    if (busy) return;
    busy = true;
    try {
      await action(...given);
    } finally {
      busy = false;
    }
  };
}
