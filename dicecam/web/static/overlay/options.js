// The parameters in the overlay's address. The first value of each choice is its default.

const parameters = new URLSearchParams(location.search);
const choice = (name, ...allowed) => (allowed.includes(parameters.get(name)) ? parameters.get(name) : allowed[0]);
const positive = (name) => (Number(parameters.get(name)) > 0 ? Number(parameters.get(name)) : null);

export const options = {
  token: parameters.get("token"),
  sample: parameters.get("sample"),
  layout: choice("layout", "banner", "card", "minimal", "list", "order", "camera"),
  position: choice("position", "bottom", "bottom-left", "bottom-right", "top", "top-left", "top-right", "centre"),
  theme: choice("theme", "dark", "light"),
  closeUps: choice("dice", "drawn", "close-up") === "close-up",
  order: choice("order", "true", "false") === "true",
  sound: choice("sound", "false", "true") === "true",
  annotated: choice("annotated", "false", "true"),
  scale: positive("scale") ?? 1,
  seconds: positive("seconds"),
  accent: /^[0-9a-f]{6}$/i.test(parameters.get("accent")) ? `#${parameters.get("accent")}` : null,
};

export function mayMove() {
  const motion = choice("motion", "auto", "full", "reduced");
  return motion === "auto" ? !matchMedia("(prefers-reduced-motion: reduce)").matches : motion === "full";
}
