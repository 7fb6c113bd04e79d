// Decides what the overlay shows and when. Each verdict gets its turn, even when a reveal sends several at once.

import { withRoll } from "../shared/server.js";

const MOST_ROLLS = 30;
const TURN_MS = 3000;
/** With more verdicts than this in the queue, each gets half a turn. */
const LONG_QUEUE = 4;
const STALE_AFTER_MS = 3600 * 1000;

const stands = (roll) => roll?.state === "decided" && !roll.undone;

export class Programme {
  table = {};
  #rolls = [];
  #queue = [];
  /** The verdict whose turn it is. Nothing takes its place until the turn is over. */
  #featured = null;
  #turnTimer = null;
  #hideTimer = null;
  #isHidden = false;
  #seconds;
  #listener;

  /** `onChange()` is called when there is something else to draw, and then `onVerdict(roll)` if it is news. */
  constructor(seconds, listener) {
    this.#seconds = seconds;
    this.#listener = listener;
  }

  /** Newest first, without those whose turn is still to come. */
  get rolls() {
    return this.#rolls.filter((roll) => !this.#queue.some((queued) => queued.id === roll.id));
  }

  /** The declared roll, until its first die lands. */
  get awaited() {
    const { declared, declaration_id: id } = this.table;
    const hasBegun = this.#rolls.some((roll) => roll.declaration_id === id && !roll.undone);
    return declared && !hasBegun ? { ...declared, id } : null;
  }

  /** One of {roll}, {declared}, {holding} and {}. */
  get now() {
    if (this.#featured && !this.#isHidden) return { roll: this.#featured };
    if (this.awaited) return { declared: this.awaited };
    if (this.table.holding) return { holding: true };
    const [newest] = this.#rolls;
    return newest && !newest.undone && !this.#isHidden ? { roll: newest } : {};
  }

  receive(message) {
    if (message.type === "roll") return this.#receiveRoll(message.roll);
    if (message.type === "snapshot") this.#startFrom(message.rolls);
    this.table = message.table ?? this.table;
    this.#listener.onChange();
  }

  /** What happened before the connection is shown as it stands, and never as news. */
  #startFrom(rolls) {
    clearTimeout(this.#turnTimer);
    [this.#rolls, this.#queue, this.#featured] = [rolls, [], null];
    const age = rolls.length ? Date.now() - Date.parse(rolls[0].at) : 0;
    this.#showFor(this.#seconds ? 1000 * this.#seconds - age : age > STALE_AFTER_MS ? 0 : Infinity);
  }

  #receiveRoll(roll) {
    const before = this.#rolls.find((other) => other.id === roll.id);
    this.#rolls = withRoll(this.#rolls, roll, MOST_ROLLS);
    this.#queue = this.#queue.map((queued) => (queued.id === roll.id ? roll : queued)).filter(stands);
    const isFeatured = this.#featured?.id === roll.id;
    const isNewest = this.#rolls[0] === roll;
    const isChanged = !stands(before) || before.headline !== roll.headline;
    const isNews = stands(roll) && (isFeatured || isNewest ? isChanged : !stands(before) && this.#rolls.includes(roll));
    if (isFeatured) this.#featured = isNews || roll.undone ? null : roll;
    if (isNews && !this.#queue.includes(roll)) this.#queue[isFeatured ? "unshift" : "push"](roll);
    if (isNewest && !this.#featured) this.#showFor(this.#showingMs());
    if (this.#featured) this.#listener.onChange();
    else this.#nextTurn();
  }

  #nextTurn() {
    clearTimeout(this.#turnTimer);
    const roll = (this.#featured = this.#queue.shift() ?? null);
    if (roll) {
      this.#showFor(this.#showingMs());
      this.#turnTimer = setTimeout(() => this.#nextTurn(), TURN_MS / (this.#queue.length > LONG_QUEUE ? 2 : 1));
    }
    this.#listener.onChange();
    if (roll) this.#listener.onVerdict(roll);
  }

  #showingMs() {
    return this.#seconds ? 1000 * this.#seconds : Infinity;
  }

  #showFor(ms) {
    clearTimeout(this.#hideTimer);
    this.#isHidden = ms <= 0;
    // A timer of more than 24 days would fire at once.
    if (this.#isHidden || ms >= 2 ** 31) return;
    this.#hideTimer = setTimeout(() => {
      this.#isHidden = true;
      this.#listener.onChange();
    }, ms);
  }
}
