"""`graphsolve solve`."""

from __future__ import annotations

from functools import cache
from typing import Any

import click

from graphsolve.cli import STARTED, Exit, common
from graphsolve.settings import Settings, usable_cores


@click.command("solve")
@common.problem_argument
@common.task_option
@click.option("--backend", type=common.backend_choice, default="auto", show_default=True, help="What solves.")
@common.pure_option
@common.planner_option
@common.time_limit_option
@common.gap_option
@click.option("--threads", type=int, default=usable_cores, help="Cores to use.  [default: all]")
@common.memory_limit_option
@common.seed_option
@common.set_option
@common.output_option
@common.json_option
def command(
    problem_path: str,
    task: str | None,
    parameters: dict[str, str],
    output: str | None,
    as_json: bool,
    **options: Any,
) -> Exit:
    """Solve PROBLEM, and print the best verified solution.

    A summary goes to standard error. The exit status is 0 with a solution, 1 if there is proved to be none,
    2 for bad input, 3 if nothing was found within the limits, and 4 for an internal error.

    Example: graphsolve solve examples/painter.txt --backend cpsat --time-limit 5
    """
    from graphsolve import formats
    from graphsolve.cli.progress import live_progress
    from graphsolve.cli.signals import stop_signals
    from graphsolve.runner.run import run

    settings = Settings(**options)
    common.refuse_overwriting(output, problem_path)
    load = cache(lambda: formats.read_problem(problem_path, task, parameters))
    deadline = STARTED + settings.time_limit
    with live_progress(deadline) as on_progress:
        result = run(load, settings, on_progress, STARTED, stop_signals(deadline))
    if result.solution is not None and (output is not None or not as_json):
        common.emit(formats.solution_text(load(), result.solution), output)
    if as_json:
        common.emit_json(result.to_json())
    click.echo(result, err=True)
    if result.status == "unknown":
        return Exit.INTERNAL_ERROR if result.stopped_by == "crash" else Exit.NOTHING_FOUND
    return Exit.REFUTED if result.status == "infeasible" else Exit.SUCCESS
