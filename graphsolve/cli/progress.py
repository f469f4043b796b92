"""The live line that a terminal shows while a problem is solved."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from graphsolve.runner.result import Progress


@contextmanager
def live_progress(deadline: float) -> Iterator[Callable[[Progress], object] | None]:
    """Yield an `on_progress` callback that feeds the line, or None if standard error is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    steps = [Progress(0, None, None, None, "")]

    def line() -> Text:
        _, objective, bound, gap, _ = steps[-1]
        figures = {"objective": objective, "bound": bound, "gap": None if gap is None else f"{gap:.2%}"}
        known = "  ".join(f"{name} {'-' if value is None else value}" for name, value in figures.items())
        return Text(f"{known}  {max(0, deadline - time.monotonic()):.1f} s left")

    with Live(console=Console(stderr=True), get_renderable=line, transient=True, refresh_per_second=8):
        yield steps.append
