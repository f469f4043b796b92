"""`graphsolve simulate`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click
from click.core import ParameterSource

from graphsolve.cli import Exit, common, solving
from graphsolve.errors import InputError


@click.command("simulate")
@common.problem_argument
@click.argument("solution_path", metavar="[SOLUTION]", required=False, type=click.Path(allow_dash=True))
@common.task_option
@common.set_option
@common.output_option
@click.option("--step", type=click.IntRange(0), metavar="N", help="Show the state after N steps.")
@click.option("--width", type=int, metavar="PIXELS", help="The width of a picture or movie.")
@solving.options
@common.json_option
def command(
    problem_path: str,
    solution_path: str | None,
    task: str | None,
    parameters: dict[str, str],
    output: str | None,
    step: int | None,
    width: int | None,
    as_json: bool,
    **options: Any,
) -> Exit:
    """Play SOLUTION in a window, or write it to a .gif, .mp4, .png, .svg or .html file.

    Without SOLUTION the problem is solved first, under the options of `solve`. An invalid solution plays up
    to its first bad step, and the exit status is then 1.

    Example: graphsolve simulate examples/painter.txt examples/painter.plan -o plan.gif
    """
    from graphsolve import formats, simulator

    if output is None:
        from graphsolve.simulator.display import require_display

        require_display("Write a file instead: -o plan.html, -o plan.gif or -o plan.png.")
    else:
        simulator.output_format(output, step, width)
    common.refuse_overwriting(output, *filter(None, (problem_path, solution_path, options["initial"])))
    problem = formats.read_problem(problem_path, task, parameters)
    if solution_path is None:
        result = solving.solved(lambda: problem, time.monotonic(), **options)
        if as_json:
            common.emit_json(result.to_json())
        elif result.solutions:
            ranked = [each.solution for each in result.solutions]
            common.emit(formats.output_text(problem, ranked, None, True))
        click.echo(result, err=True)
        if result.solution is None:
            return solving.exit_status(result)
        solution = result.solution
        simulation = simulator.simulate(problem, solution, result)
    else:
        _note_unused({*options, "as_json"})
        solution = formats.read_solution(solution_path, problem)
        simulation = simulator.simulate(problem, solution)
        click.echo(simulation.verdict, err=True)
    if output is None:
        simulation.show(step)
    else:
        try:
            with _progress_bar() as on_frame:
                simulation.save(output, step=step, width=width, on_frame=on_frame)
        except InputError, OSError:
            if solution_path is None and not as_json and not options["solutions"]:
                common.emit(formats.solution_text(problem, solution))
            raise
    return Exit.SUCCESS if simulation.verdict else Exit.REFUTED


def _note_unused(names: set[str]) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        if option.name in names and context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE:
            click.echo(f"{option.opts[-1]} has no effect, as SOLUTION is given", err=True)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], object] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Drawing", total=None)
        yield lambda done, total: progress.update(bar, completed=done, total=total)
