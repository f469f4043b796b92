// The mouse and fingers on the map: drag, pinch, wheel, and the whole of a node's labels.

// A label is looked for within this many pixels.
const POINTING_REACH = 24;
// Where each pointer that is down was last seen.
const pointers = new Map();
const pixelOf = (event) => [event.offsetX, event.offsetY];
const distance = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);

function showTip(pixel) {
  const layers = [...drawing.map.filter((items) => items.kind === "Texts"), ...drawing.labels];
  const labels = layers.flatMap((items) =>
    shown(items, currentState()).map((index) => ({ text: items.texts[index], gap: distance(toScreen(at(items.points, index)), pixel) })),
  );
  const nearest = labels.reduce((least, { gap }) => Math.min(least, gap), POINTING_REACH);
  const tip = element("tip");
  tip.textContent = labels.filter(({ gap }) => gap === nearest).map(({ text }) => text).join("\n");
  tip.hidden = !tip.textContent;
  tip.style.left = 0;
  const above = pixel[1] - tip.offsetHeight - 16;
  tip.style.top = `${above < 0 ? pixel[1] + 22 : above}px`;
  tip.style.left = `${clamp(pixel[0] - tip.offsetWidth / 2, 0, view.width - tip.offsetWidth - 1)}px`;
}

canvas.addEventListener("pointerdown", (event) => {
  pointers.set(event.pointerId, pixelOf(event));
  canvas.setPointerCapture(event.pointerId);
});
for (const ending of ["pointerup", "pointercancel"]) {
  canvas.addEventListener(ending, (event) => pointers.delete(event.pointerId));
}
canvas.addEventListener("pointermove", (event) => {
  const [before, now] = [pointers.get(event.pointerId), pixelOf(event)];
  if (!before) return showTip(now);
  const other = [...pointers.values()].find((pixel) => pixel !== before);
  pointers.set(event.pointerId, now);
  if (other) zoomAround(distance(now, other) / distance(before, other) || 1, other);
  else panBy(before[0] - now[0], before[1] - now[1]);
  showMovedView();
});
canvas.addEventListener("click", (event) => showTip(pixelOf(event)));
canvas.addEventListener("mouseleave", () => (element("tip").hidden = true));
canvas.addEventListener("dblclick", (event) => {
  zoomAround(2, pixelOf(event));
  showMap();
});
// A plain turn of the wheel is left to scroll the notebook or page around the player.
canvas.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && view.magnification === 1) return;
  event.preventDefault();
  zoomAround(Math.exp(-event.deltaY / 200), pixelOf(event));
  showMap();
});
