// Draws the items of drawing.py, as stage.py does for matplotlib.

const PAPER = "#fff";
// Text that may be left out is drawn only from this many pixels up.
const LEGIBLE = 10;
// Items further than this many pixels outside the view are skipped.
const OVERHANG = 300;
const backdrop = document.createElement("canvas");
const image = new Image();
let backdropShows = null;

// A column of one entry holds for every item.
const at = (column, index) => column[column.length > 1 ? index : 0];

function shown(items, state) {
  const indices = [];
  for (let index = 0; index < items.count; index++) {
    if (at(items.since, index) <= state && state < at(items.until, index)) indices.push(index);
  }
  return indices;
}

const between = (from, to, fraction) => from.map((value, axis) => value + (to[axis] - value) * fraction);

function agent(time) {
  const place = (state) => drawing.track[Math.min(state, drawing.track.length - 1)];
  return between(place(Math.floor(time)), place(Math.floor(time) + 1), time % 1);
}

// Whether the box between two pixels comes near the view.
function nearView([x, y], [otherX, otherY] = [x, y], reach = OVERHANG) {
  const meets = (one, other, size) => Math.max(one, other) > -reach && Math.min(one, other) < size + reach;
  return meets(x, otherX, view.width) && meets(y, otherY, view.height);
}

function setFont(pen, size, bold, colour) {
  pen.font = `${bold ? 650 : 400} ${size}px system-ui, sans-serif`;
  pen.fillStyle = colour;
  pen.textAlign = "center";
}

// The baseline that puts the middle of a capital letter at y.
const baseline = (y, size) => y + 0.365 * size;

const painters = {
  Strokes(pen, items, time) {
    const state = items.grows ? Math.floor(time) : Math.round(time);
    const whole = shown(items, state).map((index) => [at(items.points, index), at(items.heads, index)]);
    for (const index of items.grows && time % 1 ? shown(items, state + 1) : []) {
      const tail = at(items.points, index);
      if (at(items.since, index) > state) whole.push([tail, between(tail, at(items.heads, index), time % 1)]);
    }
    const segments = whole.map((ends) => ends.map(toScreen)).filter((ends) => nearView(...ends));
    pen.strokeStyle = items.colour;
    pen.lineWidth = scaled(items.width);
    pen.globalAlpha = scaled(items.opacity);
    pen.lineCap = items.dashed ? "butt" : "round";
    if (items.dashed) pen.setLineDash([2.5 * pen.lineWidth, 1.8 * pen.lineWidth]);
    for (let first = 0; first < segments.length; first += 16) {
      pen.beginPath();
      for (const [tail, head] of segments.slice(first, first + 16)) {
        pen.moveTo(...tail);
        pen.lineTo(...head);
      }
      pen.stroke();
    }
  },

  Stamps(pen, items, time) {
    const radius = scaled(items.radius);
    const carrier = toScreen(agent(time));
    pen.fillStyle = items.fill;
    pen.strokeStyle = items.outline;
    pen.lineWidth = scaled(items.width);
    for (const index of shown(items, Math.round(time))) {
      const point = at(items.points, index);
      const [x, y] = items.carried ? point.map((offset, axis) => carrier[axis] + offset * radius) : toScreen(point);
      if (!nearView([x, y], [x, y], 2 * radius)) continue;
      const angle = items.angles ? at(items.angles, index) : 0;
      const cosine = radius * Math.cos(angle);
      const sine = radius * Math.sin(angle);
      pen.beginPath();
      if (items.shape === "circle") pen.arc(x, y, radius, 0, 2 * Math.PI);
      for (const [across, down] of drawing.polygons[items.shape] ?? []) {
        pen.lineTo(x + across * cosine - down * sine, y + across * sine + down * cosine);
      }
      pen.closePath();
      if (items.fill) pen.fill();
      if (items.outline) pen.stroke();
    }
  },

  Texts(pen, items, time) {
    const size = scaled(items.size);
    if (size < LEGIBLE) return;
    setFont(pen, size, items.bold, items.colour);
    for (const index of shown(items, Math.round(time))) {
      const [x, y] = toScreen(at(items.points, index));
      if (nearView([x, y])) pen.fillText(items.texts[index], x, baseline(y, size));
    }
  },
};

// A `Tag` of labelling.py.
function paintTag(pen, index) {
  const field = (name) => at(drawing.tags[name], index);
  const [from, upTo] = field("zooms");
  if (view.zoom < from || view.zoom >= upTo) return;
  const clearance = scaled(field("clearance"));
  const [x, y] = toScreen(field("point")).map((value, axis) => value + field("away")[axis] * clearance + field("offset")[axis]);
  const [size, lines] = [field("size"), field("lines")];
  // Half a name could be taken for another.
  const [across, down] = [field("width") / 2 - 1, (drawing.lineHeight * size * lines.length) / 2 - 1];
  if (x < across || x > view.width - across || y < down || y > view.height - down) return;
  setFont(pen, size, field("bold"), field("colour"));
  Object.assign(pen, { strokeStyle: PAPER, lineWidth: 1.1 * size, lineCap: "round" });
  lines.forEach((line, row) => {
    const middle = y + (row - (lines.length - 1) / 2) * drawing.lineHeight * size;
    const halo = Math.max(Math.min(pen.measureText(line).width, field("width")) / 2 - 0.3 * size, 0.1);
    pen.beginPath();
    pen.moveTo(x - halo, middle);
    pen.lineTo(x + halo, middle);
    pen.stroke();
    pen.fillText(line, x, baseline(middle, size), field("width"));
  });
}

function paintLayers(pen, layers, time) {
  for (const items of layers) {
    pen.save();
    painters[items.kind](pen, items, time);
    pen.restore();
  }
}

function penFor(target) {
  const pen = target.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.lineJoin = "round";
  return pen;
}

function paintBackdrop() {
  const wanted = JSON.stringify([view, devicePixelRatio, image.naturalWidth]);
  if (wanted === backdropShows) return;
  backdropShows = wanted;
  const [width, height] = [view.width, view.height].map((size) => Math.max(1, Math.round(size * devicePixelRatio)));
  if (width !== backdrop.width || height !== backdrop.height) {
    for (const each of [canvas, backdrop]) Object.assign(each, { width, height });
  }
  const pen = penFor(backdrop);
  pen.fillStyle = PAPER;
  pen.fillRect(0, 0, view.width + 1, view.height + 1);
  if (image.naturalWidth) {
    const [left, top, across, down] = drawing.image.box;
    pen.imageSmoothingEnabled = across * view.zoom * devicePixelRatio < 2 * image.naturalWidth;
    pen.drawImage(image, ...toScreen([left, top]), across * view.zoom, down * view.zoom);
  }
  paintLayers(pen, drawing.map.slice(0, drawing.backdrop), 0);
}

function paint(time) {
  paintBackdrop();
  const pen = penFor(canvas);
  pen.drawImage(backdrop, 0, 0, canvas.width / devicePixelRatio, canvas.height / devicePixelRatio);
  paintLayers(pen, drawing.map.slice(drawing.backdrop), time);
  for (const index of shown(drawing.tags, Math.round(time))) paintTag(pen, index);
}
