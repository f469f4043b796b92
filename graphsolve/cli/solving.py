"""The options and the run that `solve` and `simulate` share."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphsolve.cli import Exit, common
from graphsolve.settings import DEFAULT_TIME_LIMIT, Settings, usable_cores

if TYPE_CHECKING:
    from graphsolve.runner.result import Result
    from graphsolve.tasks.base import Problem

_POLYNOMIAL_TASKS = ("shortest-path", "mst")
# In bytes. The quick work settles most smaller problems.
_SMALLEST_HARD_FILE = 1000


class _ExactNumber(click.ParamType[int | float]):
    """A whole number keeps all its digits."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int | float:
        return (
            int(value)
            if re.fullmatch(r"-?[0-9]{1,30}", str(value))
            else click.FLOAT.convert(value, param, ctx)
        )


_OPTIONS = [
    click.option(
        "--backend", type=common.backend_choice, default="auto", show_default=True, help="What solves."
    ),
    common.pure_option,
    common.planner_option,
    common.solver_option,
    common.without_option,
    common.time_limit_option,
    common.gap_option,
    click.option("--threads", type=int, default=usable_cores, help="Cores to use.  [default: all]"),
    common.memory_limit_option,
    common.seed_option,
    click.option(
        "--initial", type=click.Path(allow_dash=True), metavar="FILE", help="Start from this solution."
    ),
    click.option(
        "--target-objective",
        type=_ExactNumber(),
        metavar="X",
        help="Only decide whether a solution is as good as X.",
    ),
    click.option("--solutions", type=int, metavar="K", help="List the K best different solutions."),
    common.verbose_option,
]


def options[Command: Callable[..., Any]](command: Command) -> Command:
    """Give a command every option of `solved`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def start_worker_ahead(path: str, task: str | None, options: dict[str, Any]) -> None:
    """Before anything is read, load the compiled methods on a free core if they will probably run."""
    if options["backend"] != "auto" or options["threads"] < 2 or task in _POLYNOMIAL_TASKS:
        return
    if Path(path).is_file() and Path(path).stat().st_size >= _SMALLEST_HARD_FILE:
        from graphsolve.runner.pool import POOL

        # If it cannot start, the run reports that when it tries again.
        with suppress(OSError):
            POOL.start_ahead()


def solved(
    load: Callable[[], Problem[Any]],
    started: float,
    time_limit: float | None,
    initial: str | None,
    target_objective: float | None,
    solutions: int | None,
    **options: Any,
) -> Result[Any]:
    """Solve with live progress, until the limit has passed since `started` or a signal arrives."""
    from graphsolve import formats
    from graphsolve.cli.progress import LiveProgress
    from graphsolve.runner.question import Question
    from graphsolve.runner.run import Preparation, run
    from graphsolve.runner.signals import stop_signals

    settings = Settings(time_limit=DEFAULT_TIME_LIMIT if time_limit is None else time_limit, **options)
    start = None if initial is None else partial(formats.read_solution, initial)
    question, progress = Question(start and cache(start), target_objective, solutions), LiveProgress()

    @contextmanager
    def interruptible(deadline: float | None) -> Iterator[None]:
        with progress.shown(deadline), stop_signals(deadline):
            yield

    preparation: Preparation = "compile" if time_limit is None else "nothing"
    return run(load, settings, progress, started, interruptible, preparation, question)


def exit_status(result: Result[Any]) -> Exit:
    """Return the exit status that a run ends with."""
    if result.status == "unknown" and result.target_reached is False:
        return Exit.REFUTED
    if result.status == "unknown":
        return Exit.INTERNAL_ERROR if result.stopped_by == "crash" else Exit.NOTHING_FOUND
    return Exit.REFUTED if result.status == "infeasible" else Exit.SUCCESS
