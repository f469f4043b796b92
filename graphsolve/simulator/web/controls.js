// Buttons, slider, keys, zoom and the clock.

const LARGEST_ZOOM = 64;
const element = (id) => document.getElementById(id);
let time = 0;
// The pending animation frame, while playing.
let playing = null;

function show(newTime) {
  time = Math.min(Math.max(newTime, 0), drawing.last);
  const state = Math.floor(time);
  element("slider").value = element("step").value = state;
  element("status").textContent = panelText(state);
  element("play").textContent = playing === null ? "Play" : "Pause";
  paint(time);
}

function goTo(state) {
  cancelAnimationFrame(playing);
  playing = null;
  show(Math.floor(state) || 0);
}

function playOrPause() {
  if (playing !== null) return goTo(time);
  let before = null;
  const tick = (now) => {
    const later = time + ((now - (before ?? now)) / 1000) * element("speed").value;
    before = now;
    if (later >= drawing.last) return goTo(drawing.last);
    playing = requestAnimationFrame(tick);
    show(later);
  };
  playing = requestAnimationFrame(tick);
  show(time < drawing.last ? time : 0);
}

function moveView(zoom, x, y) {
  const [left, top, width, height] = drawing.window;
  const within = (shift, start, size) => Math.min(Math.max(shift, (start + size) * (1 - zoom)), start * (1 - zoom));
  Object.assign(view, { zoom, x: within(x, left, width), y: within(y, top, height) });
  canvas.classList.toggle("zoomed", zoom > 1);
  paint(time);
}

function zoomBy(factor, centre) {
  const [left, top, width, height] = drawing.window;
  const [x, y] = centre ?? [left + width / 2, top + height / 2];
  const zoom = Math.min(Math.max(view.zoom * factor, 1), LARGEST_ZOOM);
  moveView(zoom, x - ((x - view.x) * zoom) / view.zoom, y - ((y - view.y) * zoom) / view.zoom);
}

const toPage = (length) => (length * drawing.width) / canvas.clientWidth;
const pointer = (event) => [toPage(event.offsetX), toPage(event.offsetY)];

const commands = [
  ["play", " ", playOrPause],
  ["first", "Home", () => goTo(0)],
  ["back", "ArrowLeft", () => goTo(Math.ceil(time) - 1)],
  ["next", "ArrowRight", () => goTo(time + 1)],
  ["last", "End", () => goTo(drawing.last)],
  ["zoom-in", "+", () => zoomBy(2)],
  ["zoom-out", "-", () => zoomBy(0.5)],
];
for (const [id, key, command] of commands) {
  element(id).addEventListener("click", () => command());
  addEventListener("keydown", (event) => {
    if (event.key !== key || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("#step, select")) return;
    event.preventDefault();
    command();
  });
}
element("slider").addEventListener("input", (event) => goTo(event.target.value));
element("step").addEventListener("change", (event) => goTo(event.target.value));

// A plain turn of the wheel is left to scroll the notebook or page around the player.
canvas.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && view.zoom === 1) return;
  event.preventDefault();
  zoomBy(Math.exp(-event.deltaY / 200), pointer(event));
});
canvas.addEventListener("dblclick", (event) => zoomBy(2, pointer(event)));
canvas.addEventListener("pointermove", (event) => {
  if (event.buttons) moveView(view.zoom, view.x + toPage(event.movementX), view.y + toPage(event.movementY));
});

const usualSpeed = Number(drawing.stepsPerSecond.toPrecision(2));
const speeds = new Set([1, 2.5, 10, 40, usualSpeed, 4 * usualSpeed].sort((a, b) => a - b));
for (const speed of speeds) {
  element("speed").add(new Option(`${speed} step${speed > 1 ? "s" : ""}/s`, speed, false, speed === usualSpeed));
}
if (drawing.image) {
  image.addEventListener("load", () => paint(time));
  image.src = drawing.image.address;
}
addEventListener("resize", () => paint(time));
show(0);
