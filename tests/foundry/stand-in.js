// A small stand-in for Foundry VTT's client, written from its API documentation. It knows sums of dice and
// numbers, with the modifiers kh, x and r1, which is enough to drive the module. It is not Foundry.

const listeners = {};
const listen = (name, listener) => (listeners[name] ??= []).push(listener);
window.Hooks = { on: listen, once: listen, callAll: (name, ...values) => listeners[name]?.forEach((listener) => listener(...values)) };

window.CONFIG = { Dice: { fulfillment: { methods: {}, defaultMethod: "dicecam" } } };

const registered = { "core.diceConfiguration": { default: {} } };
window.game = {
  world: { title: "The Sunken Keep" },
  user: { name: "Ana", character: { name: "Skye" } },
  settings: {
    register: (module, key, options) => (registered[`${module}.${key}`] = options),
    get: (module, key) => JSON.parse(localStorage.getItem(`${module}.${key}`)) ?? registered[`${module}.${key}`].default,
    async set(module, key, value) {
      localStorage.setItem(`${module}.${key}`, JSON.stringify(value));
      registered[`${module}.${key}`].onChange?.(value);
    },
  },
};

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Foundry takes notices and chat messages as HTML.
const notify = (className) => (innerHTML) => add(document.querySelector("#notices"), "p", { className, innerHTML });
window.ui = { notifications: { info: notify("info"), warn: notify("warn") } };

window.ChatMessage = class {
  static getSpeaker = () => ({ alias: game.user.name });
  static async create(fields) {
    const message = Object.assign(new this(), { element: add(document.querySelector("#chat"), "li") });
    await message.update(fields);
    return message;
  }
  async update({ flavor, content, rolls = [] }) {
    const roll = rolls.length && Roll.fromData(JSON.parse(rolls[0]));
    this.element.innerHTML = `<h4>${flavor}</h4><div>${roll ? `${roll.formula} = ${roll.total}` : content}</div>`;
  }
};

const resolvers = new Set();

class RollResolver {
  element = add(document.body, "form");
  #filled = new Map();

  constructor(roll) {
    this.roll = roll;
  }

  /** Adds an input, as the first pass and each later explosion do. */
  ask(faces) {
    const label = add(this.element, "label");
    Object.assign(label.dataset, { denomination: `d${faces}`, method: CONFIG.Dice.fulfillment.defaultMethod });
    const input = add(label, "input", { type: "number", readOnly: true });
    return new Promise((resolve) => this.#filled.set(input, resolve));
  }

  registerResult(method, denomination, result) {
    const inputs = this.element.querySelectorAll(`label[data-denomination="${denomination}"][data-method="${method}"] > input`);
    const input = [...inputs].find(({ value }) => value === "");
    if (!input || !(result >= 1 && result <= Number(denomination.slice(1)))) {
      ui.notifications.warn(`${denomination} showing ${result} was not needed`);
      return false;
    }
    input.value = result;
    setTimeout(this.#filled.get(input), 0, result);
    return true;
  }

  close() {
    resolvers.delete(this);
    this.element.remove();
    Hooks.callAll("closeRollResolver", this);
  }
}

window.Roll = class Roll {
  static defaultImplementation = Roll;

  constructor(formula, _data, options = {}) {
    Object.assign(this, { formula, options });
  }

  static registerResult = (...result) => [...resolvers][0]?.registerResult(...result);

  static fromData(data) {
    const words = data.terms.map((term) => term.operator ?? (term.class === "Die" ? `${term.number}d${term.faces}` : term.number));
    const values = data.terms.map((term) => term.operator ?? `(${term.results?.map(({ result }) => result).join("+") ?? term.number})`);
    const isWhole = data.terms.every((term) => term.evaluated) && words.join(" ") === data.formula && Function(`return ${values.join("")}`)() === data.total;
    if (!isWhole) throw new Error("the roll's terms, formula and total disagree");
    return Object.assign(new Roll(data.formula), data);
  }

  toMessage(fields) {
    return ChatMessage.create({ ...fields, rolls: [JSON.stringify(this)] });
  }

  async evaluate() {
    const resolver = (this.resolver = new RollResolver(this));
    const terms = this.formula.split(" + ").map((text) => {
      const [, count = 0, faces, modifier] = text.match(/^(\d+)d(\d+)(\w*)/) ?? [];
      return { text, faces: Number(faces), modifier, asked: Array.from({ length: count }, () => resolver.ask(faces)) };
    });
    resolvers.add(resolver);
    Hooks.callAll("renderRollResolver", resolver, resolver.element);
    const firstPass = await Promise.all(terms.map((term) => Promise.all(term.asked)));
    let total = 0;
    for (const [n, { text, faces, modifier }] of terms.entries()) {
      const results = firstPass[n];
      for (let index = 0; index < results.length; index++) {
        if (modifier === "x" && results[index] === faces) results.push(await resolver.ask(faces));
        if (modifier === "r1" && results[index] === 1) results[index] = await resolver.ask(faces);
      }
      total += !faces ? Number(text) : modifier === "kh" ? Math.max(...results) : results.reduce((a, b) => a + b);
    }
    resolver.close();
    add(document.querySelector("#totals"), "li", { textContent: total });
  }
};
