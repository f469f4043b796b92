"""What stands around the map in a picture: title, readouts and key at the left, and the caption beneath."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from graphsolve.scenes.palette import BLUE, FAINT, INK, MIST, RED, SLATE
from graphsolve.scenes.types import FOREVER, Labels, Readout, Scene, Style, as_points
from graphsolve.scenes.words import shortened
from graphsolve.simulator.drawing import (
    HEIGHT,
    WIDTH,
    AnyItems,
    Box,
    Scaled,
    Stamps,
    States,
    Strokes,
    Texts,
    printable,
    timed,
)
from graphsolve.simulator.key import Look, key_entries, sample
from graphsolve.simulator.lettering import text_width

_SIDE, _MARGIN, _FOOT = 300, 28, 84
_ROOM = _SIDE - 2 * _MARGIN
_KEY_PITCH, _KEY_HEIGHT, _KEY_SIZE, _KEY_INDENT = 27, 250, 14.5, 30
_CROWDED_KEY_PITCH, _CROWDED_KEY_SIZE = 24, 13
_READOUT_PITCH = 76
_SUBTITLE_WIDTH = 32
_LONGEST_CAPTION = 200
MAP_WINDOW = Box(_SIDE, 0, WIDTH - _SIDE, HEIGHT - _FOOT)
_fixed = Scaled.fixed


def panel(scene: Scene) -> list[AnyItems]:
    """Lay out everything but the map."""
    middle = _SIDE / 2
    items: list[AnyItems] = [
        Strokes(*timed((middle, 0)), as_points((middle, HEIGHT)), MIST, _fixed(_SIDE), square_ends=True),
        Texts(*timed((_MARGIN, 46)), [printable(scene.title)], INK, _fixed(27), bold=True, room=_ROOM),
    ]
    subtitle = _phrases(scene.subtitle)
    rows = [(_MARGIN, 78 + 20 * row) for row in range(len(subtitle))]
    items.append(Texts(*timed(rows), subtitle, SLATE, _fixed(14.5), room=_ROOM))

    key, key_top = _key(key_entries(scene))
    items += key
    readouts, top = [_step_count(scene), *scene.readouts], 102 + 20 * len(subtitle)
    pitch = min(_READOUT_PITCH, (key_top - 14 - top) / len(readouts))
    for row, readout in enumerate(readouts):
        items += _readout(readout, top + row * pitch, pitch / _READOUT_PITCH)
    return [*items, *_foot(scene)]


def _paragraph(text: str, width: int, lines: int) -> list[str]:
    return textwrap.wrap(printable(text), width, max_lines=lines, placeholder="…")


def _phrases(text: str) -> list[str]:
    """Break a subtitle into lines, after its commas where that can be done."""
    lines: list[str] = []
    for phrase in text.split(", "):
        if lines and len(lines[-1]) + len(phrase) <= _SUBTITLE_WIDTH - 2:
            lines[-1] += f", {phrase}"
        else:
            lines += _paragraph(phrase, _SUBTITLE_WIDTH, 2)
    return lines[:4]


def runs(values: Sequence[Any]) -> tuple[States, States, list[Any]]:
    """Return when each run of equal values begins and ends, and its value."""
    starts = [state for state, value in enumerate(values) if not state or value != values[state - 1]]
    return np.array(starts, np.int64), np.array([*starts[1:], FOREVER]), [values[state] for state in starts]


def _ticker(x: float, y: float, values: Sequence[str], size: float, room: float, bold: bool = False) -> Texts:
    since, until, texts = runs(values)
    return Texts(
        *timed((x, y), since, until), list(map(printable, texts)), INK, _fixed(size), bold=bold, room=room
    )


def _swatch(style: Style, x: float, y: float, radius: float, since: Any = 0, until: Any = FOREVER) -> Stamps:
    width = _fixed(min(style.weight, 2) * 1.1)
    return Stamps(*timed((x, y), since, until), style.shape, _fixed(radius), style.fill, style.outline, width)


def _step_count(scene: Scene) -> Readout:
    last = scene.last
    if scene.invalid or not scene.verdict:
        return Readout("Step", [f"{state:,}" for state in range(last + 1)])
    total = f" of {last:,}"
    return Readout("Step", [f"{state:,}{total}" for state in range(last + 1)], np.linspace(0, 1, last + 1))


def _readout(readout: Readout, top: float, scale: float) -> Iterator[AnyItems]:
    yield Texts(
        *timed((_MARGIN, top)), [printable(readout.label)], SLATE, _fixed(max(13.5 * scale, 11)), room=_ROOM
    )
    y, indent = top + 26 * scale, 0.0
    if readout.swatches is not None:
        since, until, styles = runs(readout.swatches)
        indent = 36 * scale
        for style in filter(None, dict.fromkeys(styles)):
            same = [other == style for other in styles]
            yield _swatch(style, _MARGIN + 12 * scale, y, 11 * scale, since[same], until[same])
    yield _ticker(_MARGIN + indent, y, readout.values, 22 * scale, _ROOM - indent, bold=True)
    if readout.levels is not None:
        y = top + 48 * scale
        yield Strokes(
            *timed((_MARGIN, y)), as_points((_MARGIN + _ROOM, y)), FAINT, _fixed(4), square_ends=True
        )
        since, until, lengths = runs(np.rint(np.clip(np.asarray(readout.levels), 0, 1) * _ROOM).tolist())
        heads = as_points([(_MARGIN + length, y) for length in lengths])
        yield Strokes(*timed((_MARGIN, y), since, until), heads, BLUE, _fixed(4), square_ends=True)


def _key(entries: dict[str, Look]) -> tuple[list[AnyItems], float]:
    """Lay the key out at the foot of the page, and return its top. Short entries may share a row."""
    crowded = len(entries) * _KEY_PITCH > _KEY_HEIGHT - 30
    size, widest_pitch = (_CROWDED_KEY_SIZE, _CROWDED_KEY_PITCH) if crowded else (_KEY_SIZE, _KEY_PITCH)
    half = _ROOM / 2
    rows: list[list[str]] = []
    for legend in entries:
        pair = [*rows[-1], legend] if rows and crowded else []
        if len(pair) == 2 and all(size * text_width(each) <= half - _KEY_INDENT for each in pair):
            rows[-1] = pair
        else:
            rows.append([legend])
    pitch = min(widest_pitch, _KEY_HEIGHT / max(len(rows), 1))
    top = HEIGHT - 12 - pitch * len(rows)
    items: list[AnyItems] = []
    for row, legends in enumerate(rows):
        for column, legend in enumerate(legends):
            x, y = _MARGIN + column * (half + 6), top + row * pitch
            items.append(_sign(entries[legend], x, y))
            place = timed((x + _KEY_INDENT, y))
            items.append(Texts(*place, [printable(legend)], SLATE, _fixed(size), room=_ROOM - _KEY_INDENT))
    return items, top


def _sign(look: Look, x: float, y: float) -> AnyItems:
    if isinstance(look, Style):
        return _swatch(look, x + 11, y, 8)
    if isinstance(look, Labels):
        return Texts(*timed((x + 11, y)), [sample(look)], look.colour, _fixed(13), "center", look.bold, 24)
    ends = as_points((x + 21, y))
    return Strokes(*timed((x + 1, y)), ends, look.colour, _fixed(look.width), dashed=look.dashed)


def _foot(scene: Scene) -> Iterator[AnyItems]:
    left, top, room = _SIDE + _MARGIN, HEIGHT - _FOOT, WIDTH - _SIDE - 2 * _MARGIN
    yield Strokes(*timed((left, top)), as_points((left + room, top)), FAINT, _fixed(1))
    verdict = _paragraph(scene.verdict, 105, 2)
    lift = 6 * (len(verdict) > 1)
    captions = [shortened(caption, _LONGEST_CAPTION) for caption in scene.all_captions]
    yield _ticker(left, top + 28 - lift, captions, 20, room)
    rows = [(left, top + 58 - 2 * lift + 20 * row) for row in range(len(verdict))]
    # A broken plan says so from the start.
    colour, since = (RED, 0) if scene.invalid else (BLUE, scene.last)
    yield Texts(*timed(rows, since), verdict, colour, _fixed(15.5), bold=True, room=room)
