"""`graphsolve solve`."""

from functools import cache
from typing import Any

import click

from graphsolve.cli import STARTED, Exit, common, solving
from graphsolve.errors import InputError


@click.command("solve")
@common.problem_argument
@common.task_option
@common.set_option
@solving.options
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
    solving.start_worker_ahead(problem_path, task, options)

    from graphsolve import formats

    common.refuse_overwriting(output, problem_path)

    @cache
    def load() -> Any:
        problem = formats.read_problem(problem_path, task, parameters)
        formats.check_output(problem, output)
        return problem

    result, ranked = solving.solved(load, STARTED, **options), options["solutions"] is not None
    found: list[Any] = [each.solution for each in result.solutions] if result.solutions else [result.solution]
    failure = None
    if result.solution is not None and output is not None:
        try:
            common.emit(formats.output_text(load(), found, output, ranked), output)
        except InputError as error:
            failure = InputError(f"{error.message}, so the solution is on standard output", error.file)
    if as_json:
        common.emit_json(result.to_json())
    elif result.solution is not None and (output is None or failure):
        common.emit(formats.output_text(load(), found, None, ranked))
    click.echo(result, err=True)
    if failure:
        raise failure
    return solving.exit_status(result)
