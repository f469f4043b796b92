"""Animations and pictures of solutions. Tasks describe scenes; nothing here knows a task.

scene -> compose -> drawing -> matplotlib (window, GIF, MP4, PNG, SVG) or the web page's canvas
"""

from collections.abc import Callable
from html import escape
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphsolve.errors import InputError
from graphsolve.files import write_whole
from graphsolve.lazy import load
from graphsolve.scenes import describe
from graphsolve.scenes.words import figure
from graphsolve.simulator.compose import compose
from graphsolve.tasks.base import Problem, Solution, Verdict

if TYPE_CHECKING:
    from graphsolve.runner.result import Result

# Each format's width in pixels, unless another is asked for. The web page takes the browser's.
WIDTHS = {"gif": 960, "mp4": 1280, "png": 1920, "svg": 1280, "html": 1280}
NARROWEST, WIDEST = 160, 7680


def output_format(path: str | PathLike[str], step: int | None = None, width: int | None = None) -> str:
    """Return the format that a file's name asks for, or raise InputError if it or an option is unfit."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in WIDTHS:
        raise InputError("expected a name that ends in .gif, .mp4, .png, .svg or .html", str(path))
    if step is not None and kind not in ("png", "svg"):
        raise InputError("a single step can be saved only as .png or .svg", str(path))
    if width is not None and not NARROWEST <= width <= WIDEST:
        raise InputError(f"the width must be from {NARROWEST} to {WIDEST} pixels, not {width}")
    if kind == "mp4" and find_spec("imageio_ffmpeg") is None:
        raise InputError(
            "MP4 needs graphsolve's `mp4` extra (pip install imageio-ffmpeg); GIF and HTML do not"
        )
    return kind


class Simulation:
    """A solution played step by step. A notebook displays it as a player.

    `verdict` is the verifier's. An invalid solution ends with its first bad step. `result` is that of the
    run which found the solution, if there was one, and its status and bound are shown.
    """

    def __init__(self, problem: Problem[Any], solution: Solution, result: Result[Any] | None = None) -> None:
        self.verdict: Verdict = problem.verify(solution)
        self.scene = describe(problem, solution)
        if result is not None and self.verdict:
            self.scene.verdict = _status_line(result)
        self.drawing = compose(self.scene)

    @property
    def steps(self) -> int:
        """How many steps are played."""
        return self.drawing.last

    def save(
        self,
        path: str | PathLike[str],
        *,
        step: int | None = None,
        width: int | None = None,
        on_frame: Callable[[int, int], object] | None = None,
    ) -> None:
        """Write a .gif, .mp4, .png, .svg or .html file, whole or not at all.

        Parameters
        ----------
        step
            The picture shows the state after this many steps, by default all.
        width
            In pixels.
        on_frame
            Called with the number of a movie's frames that are done, and their total.
        """
        kind = output_format(path, step, width)
        width = width or WIDTHS[kind]
        if kind == "html":
            content = self.to_html()
        elif kind in ("gif", "mp4"):
            content = load(f"graphsolve.simulator.movies:{kind}")(self.drawing, width, on_frame)
        else:
            content = load(f"graphsolve.simulator.frames:{kind}")(self.drawing, width, self._state(step))
        write_whole(path, content)

    def show(self, step: int | None = None) -> None:
        """Play in a window, or pause there at a step, until it is closed."""
        import matplotlib.pyplot as plt

        from graphsolve.simulator.display import require_display
        from graphsolve.simulator.player import Player

        require_display("Use save() to write a file instead.")
        player = Player(self.drawing, self._state(step))
        if step is None:
            player.play_or_pause()
        plt.show(block=True)

    def to_html(self) -> str:
        """Return a web page with the player, which loads nothing from elsewhere."""
        from graphsolve.simulator.page import page

        return page(self.scene, self.drawing)

    def _state(self, step: int | None) -> int:
        if step is not None and not 0 <= step <= self.steps:
            raise InputError(f"there is no step {step}: the steps shown are 0 to {self.steps}")
        return self.steps if step is None else step

    def _repr_html_(self) -> str:
        style = "width: 100%; max-width: 1100px; height: 660px; border: 1px solid #cfd5dd"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(self.to_html())}"></iframe>'

    def _repr_png_(self) -> bytes:
        """The last state, for viewers of notebooks that run no scripts."""
        from graphsolve.simulator.frames import png

        return png(self.drawing, WIDTHS["gif"], self.steps)

    def __repr__(self) -> str:
        return f"<Simulation of {self.steps} steps, {self.verdict}>"


def _status_line(result: Result[Any]) -> str:
    assert result.objective is not None
    facts = [f"objective {figure(result.objective)}"]
    facts.append("no bound" if result.bound is None else f"bound {figure(result.bound)}")
    if result.gap and result.gap < 1e-4:
        # Two decimals would show it as no gap.
        facts.append(f"gap {figure(100 * result.gap)}%")
    elif result.gap:
        facts.append(f"gap {result.gap:.2%}")
    return f"{result.status.capitalize()}: {', '.join(facts)}"


def simulate(problem: Problem[Any], solution: Solution, result: Result[Any] | None = None) -> Simulation:
    """Return the animation of a solution, valid or not."""
    return Simulation(problem, solution, result)
