// The clock, the words around the map, and the buttons and keys.

// A key pans by this share of the view.
const PAN_SHARE = 0.25;
const element = (id) => document.getElementById(id);
let time = 0;
// The pending animation frame, while playing.
let playing = null;

// The map, the caption, the counter and the readouts all show this state.
const currentState = () => Math.round(time);
const following = () => element("follow").ariaPressed === "true";

function valueIn({ since, values }, state) {
  return values[since.findLastIndex((first) => first <= state)];
}

function showWords(state) {
  element("slider").value = element("step").value = state;
  element("caption").textContent = drawing.captions[state];
  element("play").textContent = playing === null ? "Play" : "Pause";
  drawing.readouts.forEach((readout, index) => {
    const box = element("readouts").children[index];
    box.querySelector("b").textContent = valueIn(readout.text, state);
    box.querySelector(".bar i")?.style.setProperty("width", `${100 * clamp(valueIn(readout.level, state), 0, 1)}%`);
    const swatch = valueIn(readout.swatch, state);
    box.querySelectorAll("svg").forEach((svg, place) => svg.toggleAttribute("hidden", place !== swatch));
  });
}

function showMap() {
  canvas.classList.toggle("zoomed", view.magnification > 1);
  element("follow").hidden = view.magnification === 1;
  element("tip").hidden = true;
  paint(time);
}

function show(newTime) {
  time = clamp(newTime, 0, drawing.last);
  showWords(currentState());
  if (following()) keepInView(agent(time));
  showMap();
}

function goTo(state) {
  cancelAnimationFrame(playing);
  playing = null;
  show(Math.round(state) || 0);
}

function pause() {
  if (playing !== null) goTo(time);
}

function playOrPause() {
  if (playing !== null) return pause();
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

function setFollowing(wanted) {
  element("follow").ariaPressed = wanted;
  if (wanted) keepInView(agent(time));
  showMap();
}

// During play the next frame would undo the user's move, so that ends the following.
function showMovedView() {
  if (playing !== null && view.magnification > 1) element("follow").ariaPressed = false;
  showMap();
}

function pan(across, down) {
  panBy(across * PAN_SHARE * view.width, down * PAN_SHARE * view.height);
  showMovedView();
}

function zoom(factor) {
  const [x, y] = toScreen(agent(time));
  const onStep = following() && nearView([x, y], [x, y], 0);
  moveView(...(onStep ? agent(time) : [view.x, view.y]), view.magnification * factor);
  showMap();
}

function jumpToFault() {
  goTo(drawing.last);
  if (drawing.fault) keepInView(drawing.fault);
  showMap();
}

// Each command with its button, if it has one, and its keys.
const commands = [
  [playOrPause, "play", " "],
  [() => goTo(0), "first", "Home"],
  [() => goTo(currentState() - 1), "back", "ArrowLeft"],
  [() => goTo(currentState() + 1), "next", "ArrowRight"],
  [() => goTo(drawing.last), "last", "End"],
  [jumpToFault, "jump"],
  [() => zoom(2), "zoom-in", "+", "="],
  [() => zoom(0.5), "zoom-out", "-"],
  [() => setFollowing(!following()), "follow", "f"],
  [() => pan(-1, 0), null, "Shift+ArrowLeft", "a"],
  [() => pan(1, 0), null, "Shift+ArrowRight", "d"],
  [() => pan(0, -1), null, "Shift+ArrowUp", "w"],
  [() => pan(0, 1), null, "Shift+ArrowDown", "s"],
];
for (const [command, id] of commands) element(id)?.addEventListener("click", command);
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("#step, select")) return;
  if (event.key === " " && event.target.matches("button")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : (event.shiftKey ? "Shift+" : "") + event.key;
  const [command] = commands.find(([, , ...keys]) => keys.includes(key)) ?? [];
  if (command) {
    event.preventDefault();
    command();
  }
});
element("slider").addEventListener("input", (event) => goTo(event.target.value));
element("step").addEventListener("change", (event) => goTo(event.target.value));
element("step").addEventListener("keydown", (event) => event.key === "Enter" && goTo(event.target.value));
// Playing would overwrite what is being typed.
for (const type of ["focus", "beforeinput"]) element("step").addEventListener(type, pause);
// What is typed next replaces the number.
element("step").addEventListener("click", (event) => event.target.select());

const usualSpeed = Number(drawing.stepsPerSecond.toPrecision(2));
const speeds = new Set([1, 2.5, 10, 40, usualSpeed, 4 * usualSpeed].sort((a, b) => a - b));
for (const speed of speeds) {
  element("speed").add(new Option(`${speed} step${speed > 1 ? "s" : ""}/s`, speed, false, speed === usualSpeed));
}
if (drawing.image) {
  image.addEventListener("load", showMap);
  image.src = drawing.image.address;
}
new ResizeObserver(() => {
  moveView(view.x, view.y);
  showMap();
}).observe(canvas);
show(0);
