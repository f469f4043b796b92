// Draws the items of drawing.py, as stage.py does for matplotlib.

const PAPER = "#fff";
const canvas = document.querySelector("canvas");
const backdrop = document.createElement("canvas");
const image = new Image();
// The map's pixels are multiplied by `zoom` and then moved by (x, y).
const view = { zoom: 1, x: 0, y: 0 };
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

const painters = {
  Strokes(pen, items, time) {
    const state = items.grows ? Math.floor(time) : Math.round(time);
    const segments = shown(items, state).map((index) => [at(items.points, index), at(items.heads, index)]);
    for (const index of items.grows && time % 1 ? shown(items, state + 1) : []) {
      const tail = at(items.points, index);
      if (at(items.since, index) > state) segments.push([tail, between(tail, at(items.heads, index), time % 1)]);
    }
    pen.strokeStyle = items.colour;
    pen.lineWidth = items.width;
    pen.globalAlpha = items.opacity;
    pen.lineCap = items.square_ends || items.dashed ? "butt" : "round";
    if (items.dashed) pen.setLineDash([2.5 * items.width, 1.8 * items.width]);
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
    if (items.carried) pen.translate(...agent(time));
    pen.fillStyle = items.fill;
    pen.strokeStyle = items.outline;
    pen.lineWidth = items.width;
    for (const index of shown(items, Math.round(time))) {
      const [x, y] = at(items.points, index);
      const angle = items.angles ? at(items.angles, index) : 0;
      const cosine = items.radius * Math.cos(angle);
      const sine = items.radius * Math.sin(angle);
      pen.beginPath();
      if (items.shape === "circle") pen.arc(x, y, items.radius, 0, 2 * Math.PI);
      for (const [across, down] of drawing.polygons[items.shape] ?? []) {
        pen.lineTo(x + across * cosine - down * sine, y + across * sine + down * cosine);
      }
      pen.closePath();
      if (items.fill) pen.fill();
      if (items.outline) pen.stroke();
    }
  },

  Texts(pen, items, time) {
    if (items.optional && items.size * pen.getTransform().a < drawing.legible) return;
    // Browsers space tiny fonts badly, so the text is set large and scaled down.
    const scale = items.size / 40;
    pen.scale(scale, scale);
    pen.font = `${items.bold ? 650 : 400} 40px system-ui, sans-serif`;
    pen.textAlign = items.align;
    pen.fillStyle = items.colour;
    pen.strokeStyle = PAPER;
    pen.lineWidth = 44;
    pen.lineCap = "round";
    for (const index of shown(items, items.is_caption ? Math.ceil(time) : Math.round(time))) {
      const [x, y] = at(items.points, index);
      const text = [items.texts[index], x / scale, y / scale + 14.5, items.room / scale];
      if (items.halo) {
        const reach = Math.max(pen.measureText(text[0]).width / 2 - 12, 1);
        pen.beginPath();
        pen.moveTo(x / scale - reach, y / scale);
        pen.lineTo(x / scale + reach, y / scale);
        pen.stroke();
      }
      pen.fillText(...text);
    }
  },
};

function paintLayers(pen, layers, time) {
  pen.lineJoin = "round";
  for (const items of layers) {
    pen.save();
    painters[items.kind](pen, items, time);
    pen.restore();
  }
}

function onPage(target, paintIt) {
  const pen = target.getContext("2d");
  pen.save();
  pen.scale(target.width / drawing.width, target.width / drawing.width);
  paintIt(pen);
  pen.restore();
}

function onMap(target, paintIt) {
  onPage(target, (pen) => {
    pen.beginPath();
    pen.rect(...drawing.window);
    pen.clip();
    pen.transform(view.zoom, 0, 0, view.zoom, view.x, view.y);
    paintIt(pen);
  });
}

function paintBackdrop() {
  const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  const wanted = JSON.stringify([width, view, image.naturalWidth]);
  if (wanted === backdropShows) return;
  backdropShows = wanted;
  canvas.width = backdrop.width = width;
  canvas.height = backdrop.height = Math.ceil((width * drawing.height) / drawing.width);
  onPage(backdrop, (pen) => {
    pen.fillStyle = PAPER;
    pen.fillRect(0, 0, drawing.width, drawing.height + 1);
  });
  onMap(backdrop, (pen) => {
    if (image.naturalWidth) {
      pen.imageSmoothingEnabled = drawing.image.box[2] * pen.getTransform().a < 2 * image.naturalWidth;
      pen.drawImage(image, ...drawing.image.box);
    }
    paintLayers(pen, drawing.map.slice(0, drawing.backdrop), 0);
  });
}

function paint(time) {
  paintBackdrop();
  canvas.getContext("2d").drawImage(backdrop, 0, 0);
  onMap(canvas, (pen) => paintLayers(pen, drawing.map.slice(drawing.backdrop), time));
  onPage(canvas, (pen) => paintLayers(pen, drawing.panel, time));
}

// The panel's words, for screen readers.
function panelText(state) {
  const texts = drawing.panel.filter((items) => items.kind === "Texts");
  return texts.flatMap((items) => shown(items, state).map((index) => items.texts[index])).join("\n");
}
