// Which part of the map the canvas shows.

const canvas = document.querySelector("canvas");
// The point (x, y) of the map is in the middle. `magnification` is 1 when the whole frame just fits.
const view = { x: 0, y: 0, magnification: 1, zoom: 1, width: 1, height: 1 };
// The current step is kept within this share of the view's width and height.
const FOLLOWED_SHARE = 0.3;

const clamp = (value, least, most) => Math.max(Math.min(value, most), least);
// A `Scaled` of drawing.py.
const scaled = ([rate, least, most], zoom = view.zoom) => clamp(rate * zoom, least, most);
const toScreen = ([x, y]) => [(x - view.x) * view.zoom + view.width / 2, (y - view.y) * view.zoom + view.height / 2];

function fittingZoom() {
  const [, , width, height] = drawing.frame;
  const fit = (margin) => Math.min((view.width - 2 * margin) / width, (view.height - 2 * margin) / height);
  return Math.max(fit(scaled(drawing.margin, fit(drawing.margin[1]))), 0.01);
}

// Look at a point, as nearly as the frame allows.
function moveView(x, y, magnification = view.magnification) {
  [view.width, view.height] = [canvas.clientWidth, canvas.clientHeight];
  const fit = fittingZoom();
  view.magnification = clamp(magnification, 1, drawing.largestZoom / fit);
  view.zoom = fit * view.magnification;
  const [left, top, width, height] = drawing.frame;
  const within = (value, start, size, pixels) => {
    // Zoomed in, there is more margin, for the tags of the outermost nodes.
    const margin = view.magnification > 1 ? Math.max(scaled(drawing.margin), pixels / 5) : 0;
    const slack = Math.max((size - (pixels - 2 * margin) / view.zoom) / 2, 0);
    return clamp(value, start + size / 2 - slack, start + size / 2 + slack);
  };
  [view.x, view.y] = [within(x, left, width, view.width), within(y, top, height, view.height)];
}

function panBy(across, down) {
  moveView(view.x + across / view.zoom, view.y + down / view.zoom);
}

// What is at the pixel (x, y) stays there.
function zoomAround(factor, [x, y]) {
  const before = { ...view };
  moveView(view.x, view.y, view.magnification * factor);
  const closer = 1 / before.zoom - 1 / view.zoom;
  moveView(before.x + (x - view.width / 2) * closer, before.y + (y - view.height / 2) * closer);
}

function keepInView([x, y]) {
  const [across, down] = [view.width, view.height].map((pixels) => (FOLLOWED_SHARE * pixels) / 2 / view.zoom);
  moveView(clamp(view.x, x - across, x + across), clamp(view.y, y - down, y + down));
}
