"""What standard error shows while a batch runs."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from graphsolve import logs
from graphsolve.bench import BatchProgress
from graphsolve.bench.text import describe


@contextmanager
def batch_progress() -> Iterator[Callable[[BatchProgress], None]]:
    """Yield an `on_progress` callback. A terminal gets a bar and the failures, and a log one line a run."""
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}")
    bar = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=2)
    task = bar.add_task("", start=False)
    on_terminal = sys.stderr.isatty() and logs.level() > logs.INFO
    started, stored = 0.0, 0

    def update(progress: BatchProgress) -> None:
        nonlocal started, stored
        done, total, row = progress
        if row is None:
            started, stored = time.monotonic(), done
            bar.reset(task, total=total, completed=done)
            if on_terminal:
                bar.start()
            return
        seconds = (time.monotonic() - started) / (done - stored) * (total - done)
        left = f"{timedelta(seconds=round(seconds))} left"
        bar.update(task, completed=done, description=f"elapsed, about {left}")
        if not on_terminal:
            click.echo(f"[{done}/{total}, {left}] {describe(row)}", err=True)
        elif row["error"] or row["stopped_by"] in ("crash", "memory_limit", "interrupt"):
            bar.console.print(Text(describe(row), style="yellow"))

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()
