// The faces of symbol dice. A user names the symbols: common names have a picture, and the rest their first letters.

import { svg } from "./dom.js";

const MOST_DRAWN = 4;
const PICTURES = [
  [/succe|hit/, "M12 0l2.5 7.7L22.4 6 17 12l5.4 6-7.9-1.7L12 24l-2.5-7.7L1.6 18 7 12 1.6 6l7.9 1.7z"],
  [/fail|miss/, "M5 1l7 7 7-7 4 4-7 7 7 7-4 4-7-7-7 7-4-4 7-7-7-7z"],
  [/threat|disadvantage/, "M12 22L0 3l12 6 12-6z"],
  [/advantage/, "M12 2l12 19-12-6-12 6z"],
  [/triumph|star|crit/, "M12 0l3.6 7.7 8.4 1.1-6.2 5.8 1.6 8.4-7.4-4.1L4.6 23l1.6-8.4L0 8.8l8.4-1.1z"],
  [/despair|skull/, "M7 23v-5a10 10 0 1 1 10 0v5zM8 8a2.5 2.5 0 1 0 .1 0zM16 8a2.5 2.5 0 1 0 .1 0z"],
  [/shield|block|defen/, "M12 0l10 4c0 10-3 16-10 20C5 20 2 14 2 4z"],
  [/heart|heal/, "M12 22C-9 8 6-4 12 6c6-10 21 2 0 16z"],
  [/bolt|surge|energy/, "M15 0L3 14h7l-1 10 12-14h-7z"],
];

/** "blank", or "2 success, advantage". */
export function symbolWords(symbols) {
  const counted = [...new Set(symbols)].map((name) => {
    const count = symbols.filter((other) => other === name).length;
    return count > 1 ? `${count} ${name}` : name;
  });
  return counted.join(", ") || "blank";
}

/** One symbol, in a square of 24. */
function drawnSymbol(name) {
  const picture = PICTURES.find(([names]) => names.test(name.toLowerCase()));
  if (picture) return svg("path", { class: "symbol", d: picture[1] });
  const [first, second = ""] = name;
  return svg("text", { x: 12, y: 12, dy: ".35em", "font-size": 20 }, first.toUpperCase() + second);
}

/** The symbols in rows of two, centred at height `y` of a die whose number would be `size` tall. */
export function drawnSymbols(symbols, y, size) {
  const shown = symbols.slice(0, MOST_DRAWN);
  const cell = size * (shown.length > 1 ? 0.68 : 1.1);
  const rows = Math.ceil(shown.length / 2);
  return shown.map((name, n) => {
    const row = Math.floor(n / 2);
    const inRow = Math.min(2, shown.length - 2 * row);
    const [left, top] = [50 + cell * ((n % 2) - inRow / 2), y + cell * (row - rows / 2)];
    return svg("g", { transform: `translate(${left + cell / 26} ${top + cell / 26}) scale(${cell / 26})` }, drawnSymbol(name));
  });
}
