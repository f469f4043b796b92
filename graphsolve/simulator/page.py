"""One HTML file that plays a scene and needs nothing else. A canvas holds the map, and the rest is HTML."""

import base64
import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import ImageOps

from graphsolve.scenes.types import Labels, Lines, Readout, Scene
from graphsolve.simulator.drawing import POLYGONS, Box, Drawing, Items, printable
from graphsolve.simulator.key import key_entries, sample
from graphsolve.simulator.labelling import LARGEST_ZOOM, LINE_HEIGHT, Tag, for_page
from graphsolve.simulator.panel import runs

_DIGITS = 3


def page(scene: Scene, drawing: Drawing) -> str:
    """Return the page's text."""
    frame = _frame(drawing)
    polygons = {shape: corners.round(_DIGITS).tolist() for shape, corners in POLYGONS.items()}
    faults = (scene.faults * drawing.scale + drawing.shift).round(_DIGITS).tolist()
    data = {
        "last": drawing.last,
        "stepsPerSecond": drawing.steps_per_second,
        "frame": frame,
        "margin": drawing.margin,
        "largestZoom": LARGEST_ZOOM,
        "image": _image(drawing),
        "backdrop": drawing.backdrop,
        "map": list(map(_items, drawing.map)),
        "labels": list(map(_items, drawing.tags)),
        "tags": _tags(for_page(drawing, frame)),
        "lineHeight": LINE_HEIGHT,
        "track": drawing.track.round(_DIGITS).tolist(),
        "fault": faults[0] if faults else None,
        "polygons": polygons,
        "captions": list(map(printable, scene.all_captions)),
        "readouts": list(map(_readout, scene.readouts)),
    }
    templates = Environment(
        loader=PackageLoader(__package__, "web"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters |= {"printable": printable, "sample": sample, "swatches": _swatches}
    templates.tests["line"] = lambda look: isinstance(look, Lines)
    templates.tests["label"] = lambda look: isinstance(look, Labels)
    return templates.get_template("page.html").render(
        scene=scene, key=key_entries(scene), polygons=polygons, drawing=data
    )


def _frame(drawing: Drawing) -> Box:
    """Return what the whole view shows. A flat or narrow map gets room for its tags."""
    left, top, width, height = drawing.extent
    wider, higher = max(drawing.window.width / 3 - width, 0), max(drawing.window.height / 3 - height, 0)
    return Box(left - wider / 2, top - higher / 2, width + wider, height + higher)


def _items(items: Items) -> dict[str, Any]:
    fields = {
        name: _column(value) if isinstance(value, np.ndarray) else value
        for name, value in vars(items).items()
    }
    return {"kind": type(items).__name__, "count": len(items.since), **fields}


def _tags(tags: Sequence[Tag]) -> dict[str, Any]:
    columns = {name: [getattr(tag, name) for tag in tags] for name in Tag._fields}
    texts = ("lines", "colour", "bold")
    fields = {
        name: values if name in texts else _column(np.array(values)) for name, values in columns.items()
    }
    return {"count": len(tags), **fields}


def _column(array: Any) -> Any:
    """Return one entry per item, or a single one if all are the same."""
    return (array[:1] if (array == array[:1]).all() else array).round(_DIGITS).tolist()


def _swatches(readout: Readout) -> list[Any]:
    return list(dict.fromkeys(readout.swatches or ()))


def _readout(readout: Readout) -> dict[str, Any]:
    """Return each part of a readout as the states in which it changes, and its values from then on."""
    styles = _swatches(readout)
    parts: dict[str, Sequence[Any]] = {
        "text": list(map(printable, readout.values)),
        "level": [] if readout.levels is None else np.asarray(readout.levels, float).round(_DIGITS).tolist(),
        "swatch": list(map(styles.index, readout.swatches or ())),
    }
    changes = {name: runs(values) for name, values in parts.items()}
    return {name: {"since": since.tolist(), "values": values} for name, (since, _, values) in changes.items()}


def _image(drawing: Drawing) -> dict[str, Any] | None:
    if drawing.image is None:
        return None
    image, box, file = drawing.image, drawing.extent, io.BytesIO()
    (image if drawing.scale[1] > 0 else ImageOps.flip(image)).save(file, "png")
    return {"address": f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}", "box": box}
