// The evening's luck, a row for each player. It carries its own colours, so that it can be saved as a picture.

import { svg } from "../../shared/dom.js";

const PAINTS = { page: "#161e1c", line: "#2c3a36", text: "#f1f4f0", muted: "#9fb0aa", band: "#2f4a42", mean: "#f2c14e" };
const MARGIN = 16;
const HEAD = 66;
const ROW = 116;
const FOOT = 86;
const LETTER = 12;
const LUCK_WIDTH = 100;

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${Math.round(100 * share)}%`;
const shortened = (name, letters) => ([...name].length > letters ? `${[...name].slice(0, letters - 1).join("")}…` : name);

const text = (x, y, words, attributes) => svg("text", { x, y, fill: PAINTS.muted, "font-size": 13, ...attributes }, words);
const strong = (size) => ({ fill: PAINTS.text, "font-size": size, "font-weight": 700 });

const inLine = (...phrases) => phrases.filter(Boolean).join(" · ");
const wins = ({ contests, successes, expected_successes: par }) => contests > 0 && `${successes} of ${contests} won (par ${par.toFixed(1)})`;
const criticals = ({ criticals: good, critical_failures: bad }) =>
  inLine(good > 0 && counted(good, "critical"), bad > 0 && counted(bad, "critical failure")) || "No criticals";

function scale(luck, x) {
  const [low, high] = luck.usual_range.map(x);
  return [
    svg("line", { x1: x(0), x2: x(1), stroke: PAINTS.line, "stroke-width": 2 }),
    svg("rect", { x: low, y: -12, width: high - low, height: 24, rx: 5, fill: PAINTS.band }),
    svg("line", { x1: x(0.5), x2: x(0.5), y1: -16, y2: 16, stroke: PAINTS.muted }),
    // Equal ranks are common, so the dots are spread upwards and downwards.
    luck.ranks.map((rank, n) => svg("circle", { cx: x(rank), cy: ((n * 7) % 17) - 8, r: 2.5, fill: PAINTS.text, opacity: 0.55 })),
    svg("path", { d: `M${x(luck.mean_rank)} -11l11 11-11 11-11-11z`, fill: PAINTS.mean, stroke: PAINTS.page, "stroke-width": 2 }),
  ];
}

function playerRow(player, top, width) {
  const { name, rolls, luck } = player;
  const x = (rank) => MARGIN + rank * (width - 2 * MARGIN);
  const sample = `${counted(rolls, "roll")}${luck && luck.ranks.length < rolls ? `, ${luck.ranks.length} with odds` : ""}`;
  return svg("g", { transform: `translate(0 ${top})` },
    text(MARGIN, 22, shortened(name, (width - 2 * MARGIN - LUCK_WIDTH) / LETTER), strong(17)),
    luck && text(width - MARGIN, 22, `Luck ${percent(luck.mean_rank)}`, { ...strong(17), fill: PAINTS.mean, "text-anchor": "end" }),
    text(MARGIN, 41, inLine(sample, wins(player))),
    text(MARGIN, 58, criticals(player)),
    luck ? svg("g", { transform: "translate(0 83)" }, scale(luck, x)) : text(MARGIN, 87, "None of these rolls has odds to compare with."));
}

function legend(top, width) {
  return svg("g", { transform: `translate(0 ${top})` },
    text(MARGIN, 0, "worst"), text(width / 2, 0, "par, 50%", { "text-anchor": "middle" }), text(width - MARGIN, 0, "best", { "text-anchor": "end" }),
    svg("circle", { cx: MARGIN + 7, cy: 28, r: 2.5, fill: PAINTS.text }), text(MARGIN + 22, 32, "one roll"),
    svg("path", { d: `M${MARGIN + 107} 21l7 7-7 7-7-7z`, fill: PAINTS.mean }), text(MARGIN + 122, 32, "luck, their average"),
    svg("rect", { x: MARGIN, y: 45, width: 14, height: 14, rx: 3, fill: PAINTS.band }), text(MARGIN + 22, 56, "where fair dice land 19 evenings in 20"));
}

export function luckPlot({ players, rolls }, title, width) {
  const height = HEAD + ROW * players.length + FOOT;
  const font = getComputedStyle(document.body).fontFamily;
  return svg("svg", { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Luck: ${title}`, "font-family": font },
    svg("rect", { width, height, fill: PAINTS.page }),
    text(MARGIN, 32, title, strong(20)),
    text(MARGIN, 52, `${counted(rolls, "roll")} against their exact odds · dicecam`),
    players.map((player, n) => playerRow(player, HEAD + ROW * n, width)),
    legend(height - FOOT + 8, width));
}
