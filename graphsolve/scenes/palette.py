"""The colours and marks that scenes share. The hues are Okabe and Ito's, for colour-blind viewers."""

from graphsolve.scenes.types import Shape, Style

PAPER = "#ffffff"
MIST = "#f1f3f6"
FAINT = "#cfd5dd"
SILVER = "#b0b9c6"
GREY = "#8893a2"
SLATE = "#4d5868"
INK = "#18202c"

SKY = "#56b4e9"
ORANGE = "#e69f00"
GREEN = "#009e73"
PINK = "#cc79a7"
YELLOW = "#f0e442"
RED = "#d55e00"
BLUE = "#0072b2"
PALE_BLUE = "#d3eaf9"
PALE_ORANGE = "#fbe8bd"

NODE = Style("circle", PAPER, GREY)
VISITED = Style("circle", SKY, BLUE, least=1.5, weight=2)
CHOSEN = Style("hexagon", SKY, BLUE, size=1.12, least=4, weight=2.4)
SOURCE = Style("square", None, GREEN, size=1.42, least=9, weight=2)
TARGET = Style("diamond", None, ORANGE, size=1.45, least=9, weight=2)
END = Style("square", None, RED, size=1.42, least=9, weight=2)
PRIZE = Style("hexagon", None, GREEN, size=1.4, least=7, weight=1.6)
FIXED = Style("pentagon", None, PINK, size=1.6, least=10, weight=2.4)
FORBIDDEN = Style("circle", SLATE, RED, least=6, weight=2.4)
AGENT = Style("circle", None, INK, size=1.3, least=6, weight=2.4)
FAULT = Style("circle", None, RED, size=1.75, least=12, weight=3)
# Solid marks, for scenes that have no nodes to draw rings around.
START = Style("square", GREEN, PAPER, size=0.85, least=6)
GOAL = Style("star", ORANGE, INK, least=8)
WALKER = Style("circle", BLUE, PAPER, size=0.85, least=6)
FACING = Style("arrow", BLUE, PAPER, least=7)

_HUES = (SKY, ORANGE, GREEN, PINK, YELLOW, RED, FAINT, PALE_BLUE)
_SHAPES: tuple[Shape, ...] = ("circle", "square", "diamond", "hexagon", "triangle", "star", "pentagon")
CATEGORIES = len(_HUES) * len(_SHAPES)


def category(number: int) -> Style:
    """Return the mark of a class or colour. Each of the first CATEGORIES has its own hue and shape."""
    return Style(_SHAPES[number % len(_SHAPES)], _HUES[number % len(_HUES)], INK, least=1.5)
