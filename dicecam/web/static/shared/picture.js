// Saving a file, and a plot as a picture.

import { h } from "./dom.js";

const SHARPNESS = 2;

export const download = (address, fileName) => h("a", { href: address, download: fileName }).click();

/** Downloads an SVG element as a PNG. It is drawn apart from the page, so it must carry its colours and font as attributes. */
export async function savePicture(plot, fileName) {
  const { width, height } = plot.viewBox.baseVal;
  const alone = plot.cloneNode(true);
  alone.setAttribute("width", width);
  alone.setAttribute("height", height);
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(alone))}` });
  await image.decode();
  const canvas = h("canvas", { width: SHARPNESS * width, height: SHARPNESS * height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  download(canvas.toDataURL("image/png"), fileName);
}
