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
  setup: "M4 7h9M19 7h1M4 17h1M11 17h9M16 4.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M8 14.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5",
};

export const drawIcon = (path) => svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: path }));
export const icon = (name) => drawIcon(PATHS[name]);
