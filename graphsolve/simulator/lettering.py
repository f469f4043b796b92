"""The room that text takes. It is measured in DejaVu Sans, and a browser narrows a wider font to fit."""

import textwrap
import unicodedata
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PIL import ImageFont

_BOLD = 1.14
_LINE_LENGTH, _MOST_LINES = 24, 4


@cache
def _font() -> ImageFont.FreeTypeFont:
    # A web page is written without importing matplotlib, which would take as long as all the rest.
    matplotlib = find_spec("matplotlib")
    assert matplotlib is not None and matplotlib.origin is not None
    return ImageFont.truetype(
        Path(matplotlib.origin).with_name("mpl-data") / "fonts/ttf/DejaVuSans.ttf", 1000
    )


@cache
def _advance(character: str) -> float:
    return 1 if unicodedata.east_asian_width(character) in "WF" else _font().getlength(character) / 1000


def text_width(line: str, bold: bool = False) -> float:
    """Return the width of a line at size 1."""
    return sum(map(_advance, line)) * (_BOLD if bold else 1)


def wrapped(text: str) -> list[str]:
    """Break a label into a few short lines. If that is not enough, keep its end, where names often differ."""
    if len(text) <= _LINE_LENGTH:
        return [text]
    lines = textwrap.wrap(text, _LINE_LENGTH) or [""]
    if len(lines) <= _MOST_LINES:
        return lines
    return [*lines[: _MOST_LINES - 1], "…" + text[1 - _LINE_LENGTH :]]
