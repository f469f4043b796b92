"""A progress bar for people who are watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn


@contextmanager
def progress_bar(title: str, wanted: bool = True) -> Iterator[Callable[[int, int | None], object]]:
    """Yield a function that takes the counts done and in all. Only a terminal or a notebook shows them."""
    console = Console(stderr=True)
    shown = wanted and sys.stderr is not None and (console.is_terminal or console.is_jupyter)
    columns = title, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    # The caller may print between two updates, and its output must stay on its own stream.
    keeps_stdout = sys.stdout is None or not sys.stdout.isatty()
    with Progress(
        *columns, console=console, transient=True, disable=not shown, redirect_stdout=not keeps_stdout
    ) as progress:
        bar = progress.add_task("", total=None)
        yield lambda done, total: progress.update(bar, completed=done, total=total)
