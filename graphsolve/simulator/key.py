"""The key of a scene, as pictures and the web page both show it."""

import numpy as np

from graphsolve.scenes import all_layers
from graphsolve.scenes.palette import GREY
from graphsolve.scenes.types import AnyLayer, Carried, Labels, Lines, Marks, Scene, Style
from graphsolve.simulator.drawing import printable

Look = Style | Lines | Labels


def key_entries(scene: Scene) -> dict[str, Look]:
    """Return each legend with the look of the first layer that bears it and has anything to show."""
    entries: dict[str, Look] = {}
    if scene.grid is not None:
        for legend, colour in zip(scene.grid.legends, scene.grid.colours, strict=False):
            if legend:
                entries[legend] = Style("square", colour, GREY)
    for layer in all_layers(scene):
        if layer.legend and not _is_empty(layer):
            entries.setdefault(layer.legend, layer.style if isinstance(layer, Marks | Carried) else layer)
    return entries


def _is_empty(layer: AnyLayer) -> bool:
    if isinstance(layer, Carried):
        return not np.size(layer.since)
    return not np.size(layer.tails if isinstance(layer, Lines) else layer.points)


def sample(labels: Labels) -> str:
    """Return the text that stands for a layer of labels."""
    return printable(min(labels.texts, key=len))
