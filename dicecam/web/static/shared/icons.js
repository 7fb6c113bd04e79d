import { svg } from "./dom.js";

const PATHS = {
  success: "M4 13l5 5L20 6",
  failure: "M6 6l12 12M18 6L6 18",
  "critical-success": "M12 3l2.7 5.8 6.3.8-4.6 4.4 1.2 6.3L12 17.2l-5.6 3.1 1.2-6.3L3 9.6l6.3-.8z",
  "critical-failure": "M8 21v-4a8 8 0 1 1 8 0v4zM9 10.5v1M15 10.5v1M12 18v3",
  decided: "M5 9h14M5 15h14",
  waiting: "M7 3h10v3l-5 6 5 6v3H7v-3l5-6-5-6z",
  unsure: "M8 8.5a4 4 0 1 1 6 3.5c-1.3.8-2 1.5-2 3M12 19.5v.1",
  impossible: "M12 3l10 18H2zM12 10v4.5M12 17.7v.1",
  undo: "M8 5L3 10l5 5M3 10h12a5 5 0 0 1 0 10h-4",
  pause: "M8 5v14M16 5v14",
  resume: "M7 4l13 8-13 8z",
  hold: "M3 3l18 18M10 5.2c6-1 10 3.8 12 6.8-.7 1.2-1.6 2.3-2.7 3.3M15.5 18.2C9 20.5 4.3 16 2 12c1-1.7 2.3-3.3 4-4.6",
  reveal: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5",
  type: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14.5h8",
  speak: "M4 9v6h4l5 4V5L8 9zM17 9a4 4 0 0 1 0 6M19.5 6a8 8 0 0 1 0 12",
  play: "M12 2.5l9.5 7-3.6 11.5H6.1L2.5 9.5zM12 8l4.3 3.2-1.6 5H9.3l-1.6-5z",
  history: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7v5l3.5 2",
  stream: "M3 5h18v12H3zM8 21h8M10.5 8.5l4 2.5-4 2.5z",
  players: "M9 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M2 20c0-8 14-8 14 0M16 4.5a3.5 3.5 0 0 1 0 6M18.5 14.5c2 .9 3.5 2.7 3.5 5.5",
  review: "M4 20V4M4 20h16M8 15l4-5 3 3 5-7",
  more: "M5 12h.1M12 12h.1M19 12h.1M5 11.5v1M12 11.5v1M19 11.5v1",
  next: "M9 5l7 7-7 7",
  previous: "M15 5l-7 7 7 7",
  repeat: "M17 2l4 4-4 4M21 6H8a5 5 0 0 0-5 5M7 22l-4-4 4-4M3 18h13a5 5 0 0 0 5-5",
  name: "M3 3h8l10 10-8 8L3 11zM7.5 7.5h.1",
  add: "M12 5v14M5 12h14",
  split: "M12 21v-8L5 5M12 13l7-8M4 10V4h6M20 10V4h-6",
  join: "M12 3v8l-7 9M12 11l7 9M8 7l4-4 4 4",
  report: "M5 21V4h14l-3 4.5 3 4.5H5",
  save: "M12 3v12M7 10l5 5 5-5M4 20h16",
  advice: "M9 17v-1.5a6 6 0 1 1 6 0V17zM10 21h4",
  setup: "M4 7h9M19 7h1M4 17h1M11 17h9M16 4.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M8 14.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5",
};

export const drawIcon = (path) => svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: path }));
export const icon = (name) => drawIcon(PATHS[name]);
