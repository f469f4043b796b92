"""`graphsolve warm`."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

import click

from graphsolve.lazy import load
from graphsolve.settings import usable_cores

_PACKAGE = Path(__file__).parents[1]


def _end_with_the_command() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()


def _warm(module: str) -> None:
    load(f"{module}:warm")()


@click.command("warm")
@click.argument("families", nargs=-1)
def command(families: tuple[str, ...]) -> None:
    """Compile the fast paths of the task FAMILIES, or of all, and cache them on disk.

    Without this the first runs after installing still keep their limits, but spend them compiling.

    Example: graphsolve warm painter
    """
    modules = {
        path.parent.name: ".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts)
        for path in sorted([*_PACKAGE.glob("strategies/*/warm.py"), _PACKAGE / "envs" / "warm.py"])
    }
    if unknown := set(families) - modules.keys():
        raise click.UsageError(
            f"nothing to compile for {unknown.pop()!r}; the families are {', '.join(modules)}"
        )
    with ProcessPoolExecutor(
        min(usable_cores(), len(families or modules)), initializer=_end_with_the_command
    ) as pool:
        pending = {pool.submit(_warm, modules[family]): family for family in families or modules}
        for finished in as_completed(pending):
            finished.result()
            click.echo(f"compiled {pending[finished]}", err=True)
