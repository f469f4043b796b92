"""`graphsolve verify`."""

from __future__ import annotations

from dataclasses import asdict

import click

from graphsolve.cli import Exit, common


@click.command("verify")
@common.problem_argument
@click.argument("solution_path", metavar="SOLUTION", type=click.Path(allow_dash=True))
@common.task_option
@common.set_option
@common.json_option
def command(
    problem_path: str, solution_path: str, task: str | None, parameters: dict[str, str], as_json: bool
) -> Exit:
    """Check SOLUTION against every rule of PROBLEM.

    The exit status is 0 if it is valid, 1 if it is not, and 2 if a file cannot be read.

    Example: graphsolve verify examples/painter.txt examples/painter.plan
    """
    from graphsolve import formats

    problem = formats.read_problem(problem_path, task, parameters)
    verdict = problem.verify(formats.read_solution(solution_path, problem))
    if as_json:
        common.emit_json({"task": problem.task, **asdict(verdict)})
    else:
        common.emit(f"{verdict}\n")
    for note in problem.notes:
        click.echo(f"note: {note}", err=True)
    return Exit.SUCCESS if verdict else Exit.REFUTED
