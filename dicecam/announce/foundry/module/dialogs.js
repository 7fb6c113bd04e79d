// Asks dicecam for the dice that Foundry's roll dialog lacks, and fills them in as they arrive.

export const METHOD = "dicecam";
const DENOMINATIONS = ["d4", "d6", "d8", "d10", "d12", "d20", "d100"];
// These keep a message within the kilobyte that dicecam accepts.
const LONGEST_FORMULA = 120;
const LONGEST_NAME = 60;

/** @typedef {foundry.applications.dice.RollResolver.Any} Resolver */
/** @typedef {{denomination: string, result: number}} Die */

export class Dialogs {
  /** @type {Map<Resolver, MutationObserver>} Foundry gives every result to the first that is open. */
  #open = new Map();
  /** @type {{id: number, resolver: Resolver, done: boolean, dice: Die[]} | null} */
  #ask = null;
  #asksMade = 0;
  #connection;

  /** @param {import("./connection.js").Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /** @param {Resolver} resolver */
  opened(resolver) {
    // An explosion or a reroll adds an input, and no hook says so.
    const observer = this.#open.get(resolver) ?? new MutationObserver(() => this.#update());
    observer.observe(resolver.element, { childList: true, subtree: true });
    this.#open.set(resolver, observer);
    this.#update();
  }

  /** @param {Resolver} resolver */
  closed(resolver) {
    this.#open.get(resolver)?.disconnect();
    this.#open.delete(resolver);
    if (this.#ask?.resolver === resolver) {
      this.#connection.send({ type: "cancel" });
      this.#ask = null;
    }
    this.#update();
  }

  /** dicecam drops what was asked over a connection that ends. */
  askAgain() {
    if (this.#ask) this.#ask.done = true;
    this.#update();
  }

  /** @param {{type: string, ask: number} & Die} message */
  receive(message) {
    if (message.ask !== this.#ask?.id) return;
    if (message.type === "die") this.#ask.dice.push(message);
    if (message.type === "done") this.#ask.done = true;
    this.#update();
  }

  #update() {
    const [resolver] = this.#open.keys();
    if (!resolver) return;
    if (this.#ask) {
      // An exploded die can arrive before Foundry has made room for it. It waits here until then.
      this.#ask.dice = this.#ask.dice.filter(({ denomination, result }) =>
        !(lacking(resolver)[denomination] && Roll.defaultImplementation.registerResult(METHOD, denomination, result)));
      if (!this.#ask.done) return;
    }
    const dice = lacking(resolver);
    if (!Object.keys(dice).length) return;
    this.#connection.start();
    const id = ++this.#asksMade;
    const { formula, options } = resolver.roll;
    const isSent = this.#connection.send({
      type: "ask",
      id,
      dice,
      // After the first dice, the formula no longer describes what is wanted.
      formula: !this.#ask && formula.length <= LONGEST_FORMULA ? formula : "",
      label: shortened("flavor" in options ? String(options.flavor ?? "") : ""),
      who: shortened(game.user.character?.name ?? game.user.name),
    });
    if (isSent) this.#ask = { id, resolver, done: false, dice: this.#ask?.dice ?? [] };
  }
}

/** @param {string} words */
const shortened = (words) => [...words].slice(0, LONGEST_NAME).join("");

/**
 * @param {Resolver} resolver
 * @returns {Record<string, number>} How many of the dialog's inputs wait for dicecam, by denomination.
 */
function lacking(resolver) {
  const counts = DENOMINATIONS.map((denomination) => {
    const inputs = resolver.element?.querySelectorAll(`[data-denomination="${denomination}"][data-method="${METHOD}"] > input:enabled`);
    return [denomination, [...(inputs ?? [])].filter((input) => /** @type {HTMLInputElement} */ (input).value === "").length];
  });
  return Object.fromEntries(counts.filter(([, count]) => count));
}
