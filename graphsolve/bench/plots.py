"""The figures of a report."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, cycle
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from numpy.typing import NDArray

from graphsolve.bench.comparison import Comparison
from graphsolve.bench.scores import VIRTUAL_BEST, Attempt, quality
from graphsolve.scenes import palette

_HUES = (palette.BLUE, palette.ORANGE, palette.GREEN, palette.RED, palette.PINK, palette.SKY)
_DASHES = ("-", "--", "-.")
_SHORTEST_SECONDS = 0.001
_MOST_COMPARED = 6
_MOST_MARKED = 60
_SCATTER_CELLS = 100
_CURVE_POINTS = 200
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e9ee",
    "lines.markersize": 3,
    "legend.frameon": False,
    # A folder's name may hold dollar signs or anything else.
    "text.parse_math": False,
    "text.usetex": False,
    "svg.hashsalt": "graphsolve",
    "pdf.fonttype": 42,
}

Groups = Mapping[str, Sequence[Attempt]]


class Plot(NamedTuple):
    """A finished figure, by file extension."""

    name: str
    title: str
    caption: str
    files: dict[str, bytes]


def draw(comparison: Comparison, groups: Groups) -> list[Plot]:
    """Draw every figure that the runs allow. `groups` adds the virtual best to the configurations."""
    limit = max(row["settings"]["time_limit"] for row in comparison.rows)
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        plots = [
            Plot(
                "cactus",
                "Cactus plot",
                "How many runs have a proof, and how many a solution, if each is given this much time.",
                _save(_cactus(groups, limit)),
            ),
            Plot(
                "convergence",
                "Convergence",
                "Means over the runs. Until it has a solution a run counts as quality 0, and until it has a "
                "bound too as a gap of 100%. A proof of infeasibility closes the gap.",
                _save(_convergence(comparison.attempts, limit)),
            ),
        ]
        if len(comparison.configurations) > 1:
            caption = (
                "Seconds to a proof, one point for each instance. Below the diagonal, the configuration on "
                "the vertical axis is faster. Runs without a proof lie on the dashed lines."
            )
            if len(comparison.configurations) > _MOST_COMPARED:
                caption += f" These are the {_MOST_COMPARED} configurations with the most proofs."
            plots.append(Plot("scatter", "Pairwise times", caption, _save(_scatter(comparison, limit))))
    return plots


def convergence(attempts: Sequence[Attempt], times: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the mean quality and the mean gap at each of the ascending times, as two rows."""
    changes: list[tuple[float, float, float]] = []
    for attempt in attempts:
        score, gap = 0.0, 1.0
        for seconds, objective, bound, _ in attempt.row["trace"] if attempt.solved else ():
            if objective is not None:
                # The ratio that scores an objective against the best is also what the gap leaves of 1.
                new_score, new_gap = quality(objective, attempt.best), 1 - quality(objective, bound)
                changes.append((seconds, new_score - score, new_gap - gap))
                score, gap = new_score, new_gap
        if attempt.status == "infeasible":
            changes.append((attempt.seconds, 0.0, -1.0))
    moments, *steps = np.array(changes).reshape(-1, 3).T
    places = np.searchsorted(times, moments)
    totals = np.array([np.bincount(places, step, len(times) + 1)[:-1].cumsum() for step in steps])
    return np.asarray(totals / len(attempts) + [[0.0], [1.0]])


def _cactus(groups: Groups, limit: float) -> Figure:
    figure, (proofs, solutions) = _pair(groups)
    every = []
    for label, style in _styles(groups):
        attempts = groups[label]
        proved = [attempt.seconds for attempt in attempts if attempt.proved]
        firsts = [_first_solution(attempt) for attempt in attempts if attempt.solved]
        for axes, seconds in ((proofs, proved), (solutions, firsts)):
            # The virtual best is chosen by its proofs, so its first solutions are not the earliest.
            if axes is proofs or label != VIRTUAL_BEST:
                times = np.maximum(sorted(seconds), _SHORTEST_SECONDS)
                marks = "o" if len(times) <= _MOST_MARKED else ""
                axes.plot(np.arange(len(times)) + 1, times, marker=marks, label=_wrap(label), **style)
        every += proved + firsts
    most = max(map(len, groups.values()))
    for axes, what in ((proofs, "proved"), (solutions, "with a solution")):
        axes.set(xlabel=f"runs {what}", ylabel="seconds", yscale="log", xlim=(0, most * 1.03))
        axes.set_ylim(_time_range(every, limit))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        _plain_decades(axes.yaxis)
    figure.legend(handles=proofs.get_lines(), loc="center left", bbox_to_anchor=(0.8, 0.55))
    return figure


def _convergence(groups: Groups, limit: float) -> Figure:
    figure, panels = _pair(groups)
    firsts = [
        _first_solution(attempt) for attempts in groups.values() for attempt in attempts if attempt.solved
    ]
    times = np.geomspace(_time_range(firsts, limit)[0], limit, _CURVE_POINTS)
    for label, style in _styles(groups):
        for axes, curve in zip(panels, convergence(groups[label], times) * [[1], [100]], strict=True):
            axes.plot(times, curve, label=_wrap(label), drawstyle="steps-post", **style)
    for axes, what, top in zip(panels, ("mean IPC quality", "mean gap, %"), (1, 100), strict=True):
        axes.set(
            xlabel="seconds", ylabel=what, xscale="log", xlim=times[[0, -1]], ylim=(-0.02 * top, 1.02 * top)
        )
        _plain_decades(axes.xaxis)
    figure.legend(handles=panels[0].get_lines(), loc="center left", bbox_to_anchor=(0.8, 0.55))
    return figure


def _scatter(comparison: Comparison, limit: float) -> Figure:
    proofs = {
        label: [each.seconds for each in runs if each.proved] for label, runs in comparison.attempts.items()
    }
    chosen = sorted(proofs, key=lambda label: -len(proofs[label]))[:_MOST_COMPARED]
    pairs = list(combinations([label for label in proofs if label in chosen], 2))
    low, high = _time_range([seconds for label in chosen for seconds in proofs[label]], limit)
    unproved, edge = high * 1.5, high * 2.5
    columns = min(len(pairs), 3)
    lines = math.ceil(len(pairs) / columns)
    figure = Figure(figsize=(3.3 * columns, 3.2 * lines))
    for place, pair in enumerate(pairs):
        line, column = divmod(place, columns)
        axes = figure.add_axes(
            ((column + 0.24) / columns, 1 - (line + 0.78) / lines, 0.72 / columns, 0.74 / lines)
        )
        points = [
            [
                max(each.seconds, low) if each.proved else unproved
                for each in map(case.attempts.__getitem__, pair)
            ]
            for case in comparison.cases
            if case.attempts.keys() >= set(pair)
        ]
        axes.plot([low, edge], [low, edge], color=palette.GREY, linewidth=0.8)
        axes.plot(
            [low, unproved, unproved], [unproved, unproved, low], "--", color=palette.GREY, linewidth=0.8
        )
        dots: dict[str, Any] = {"markersize": 4, "markeredgewidth": 0, "alpha": 0.55, "color": palette.BLUE}
        # Points that would print as one are drawn once, which bounds the size of the files.
        cell = math.log(edge / low) / _SCATTER_CELLS
        spots = np.array(points).reshape(-1, 2)
        _, distinct = np.unique(np.round(np.log(spots) / cell), axis=0, return_index=True)
        axes.plot(*spots[distinct].T, "o", **dots)
        axes.set(xscale="log", yscale="log", xlim=(low, edge), ylim=(low, edge))
        axes.set(xlabel=_wrap(pair[0], 36), ylabel=_wrap(pair[1], 36))
        _plain_decades(axes.xaxis)
        _plain_decades(axes.yaxis)
    return figure


def _pair(groups: Groups) -> tuple[Figure, tuple[Axes, Axes]]:
    """Return two panels with room for a legend. Laying them out by hand halves the drawing time."""
    legend_lines = sum(_wrap(label).count("\n") + 1.5 for label in groups)
    height = max(3.4, 0.15 * legend_lines + 0.5)
    figure = Figure(figsize=(9.9, height))
    left, right = (figure.add_axes((start, 0.5 / height, 0.32, 1 - 0.62 / height)) for start in (0.07, 0.475))
    return figure, (left, right)


def _styles(groups: Groups) -> Iterator[tuple[str, dict[str, Any]]]:
    looks = cycle({"color": hue, "linestyle": dashes} for dashes in _DASHES for hue in _HUES)
    for label in groups:
        yield label, {"color": palette.INK, "linestyle": ":"} if label == VIRTUAL_BEST else next(looks)


def _first_solution(attempt: Attempt) -> float:
    return next((step[0] for step in attempt.row["trace"] if step[1] is not None), attempt.seconds)


def _time_range(seconds: Sequence[float], limit: float) -> tuple[float, float]:
    """Return ends for a logarithmic axis that leave no time on the edge, and span a decade at least."""
    shortest = min(max(min(seconds, default=limit), _SHORTEST_SECONDS), limit / 10)
    return shortest / 1.4, max([limit, *seconds]) * 1.2


def _plain_decades(axis: Axis) -> None:
    axis.set_major_locator(LogLocator(numticks=8))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_locator(NullLocator())


def _wrap(label: str, width: int = 22) -> str:
    lines = textwrap.wrap(label, width)
    return "\n".join(lines if len(lines) <= 3 else [*lines[:2], "..." + label[3 - width :]])


def _save(figure: Figure) -> dict[str, bytes]:
    files = {}
    for extension, undated in (("svg", "Date"), ("pdf", "CreationDate")):
        stream = io.BytesIO()
        figure.savefig(stream, format=extension, metadata={undated: None})
        files[extension] = stream.getvalue()
    return files
