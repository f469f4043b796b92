"""The Python API. The commands are thin layers over it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, cast

from graphsolve import formats
from graphsolve.errors import InputError
from graphsolve.files import write_whole
from graphsolve.settings import DEFAULT_TIME_LIMIT, Settings, usable_cores
from graphsolve.tasks.base import Problem, Solution, Verdict, expect_problem
from graphsolve.tasks.registry import problem_type

if TYPE_CHECKING:
    from graphsolve.backends import Backend
    from graphsolve.runner.result import Progress, Result
    from graphsolve.simulator import Simulation


def read(path: str | PathLike[str], task: str | None = None, **parameters: Any) -> Problem[Any]:
    """Read a problem in any supported format.

    Parameters
    ----------
    path
        A file, or the folder of a GTFS feed.
    task
        The task's name, such as `steiner-tree`. It is needed only where the file does not settle it.
    **parameters
        They give or override the task's own, as `--set` does.
    """
    return formats.read_problem(path, task, parameters)


def write(problem: Problem[Any], path: str | PathLike[str]) -> None:
    """Save a problem for `read` and the commands: as JSON, or the painter in the challenge's format."""
    expect_problem(problem)
    write_whole(path, formats.problem_text(problem))


def read_solution[SolutionT: Solution](
    path: str | PathLike[str], problem: Problem[SolutionT], exported: str | PathLike[str] | None = None
) -> SolutionT:
    """Read a solution of `problem`, valid or not.

    With `exported`, the file is an outside solver's answer to the model that `export` wrote there.
    """
    expect_problem(problem)
    if exported is not None:
        from graphsolve.solvers.export import read_answer

        return cast(SolutionT, read_answer(path, problem, exported))
    return cast(SolutionT, formats.read_solution(path, problem))


def solve[SolutionT: Solution](
    problem: Problem[SolutionT],
    backend: str | Backend = "auto",
    *,
    pure: bool = False,
    time_limit: float | None = None,
    gap: float = 0.0,
    threads: int | None = None,
    memory_limit: float | None = None,
    seed: int = 0,
    planner: str | None = None,
    solver_options: Mapping[str, Any] | None = None,
    without: Collection[str] = (),
    initial: SolutionT | Mapping[str, Any] | None = None,
    target_objective: float | None = None,
    solutions: int | None = None,
    on_progress: Callable[[Progress], object] | None = None,
) -> Result[SolutionT]:
    """Solve a problem, and return the best verified solution with what was proved about it.

    Parameters
    ----------
    problem
        An instance of a task's class, such as `read` and `generate` return.
    backend
        `auto` combines whatever is best. `ilp`, `cpsat`, `sat`, `asp` or `pddl` does the exact search itself,
        as does an installed back end by its name, or any `Backend`.
    pure
        Give a named back end no reduction, first solution or bound.
    time_limit
        Wall-clock seconds for the whole call. By default it has 10, after compiling whatever it lacks.
    gap
        Stop once objective and bound are within this fraction of each other.
    threads
        How many cores to use. The default is all.
    memory_limit
        MB for all solver processes together. The default is 80% of what is free.
    seed
        The seed of all random choices.
    planner
        The unified-planning engine of the `pddl` back end. The default is Fast Downward.
    solver_options
        The named back end's own options. With one that may void a proof, its bounds are not reported.
    without
        Capabilities of the named back end to hide from the encodings, which then choose other formulations.
    initial
        A valid solution to start from, as `verify` takes it. The result is never worse.
    target_objective
        Only decide whether some solution is as good as this.
    solutions
        List this many of the best solutions, as the result's `solutions`.
    on_progress
        Called in the caller's thread with each better solution or bound.

    Examples
    --------
    >>> from graphsolve import VertexCover, solve
    >>> result = solve(VertexCover([(1, 2), (2, 3), (3, 1)]), time_limit=60)
    >>> result.status, result.objective, result.bound
    ('optimal', 2, 2)
    """
    from graphsolve.runner.question import Question
    from graphsolve.runner.run import Preparation, run

    expect_problem(problem)
    threads = usable_cores() if threads is None else threads
    limit = DEFAULT_TIME_LIMIT if time_limit is None else time_limit
    options = {} if solver_options is None else solver_options
    settings = Settings(backend, pure, limit, gap, threads, memory_limit, seed, planner, options, without)
    start = None if initial is None else _as_solution(problem, initial)
    question = Question(None if start is None else lambda _: start, target_objective, solutions)
    preparation: Preparation = "compile" if time_limit is None else "nothing"
    return run(lambda: problem, settings, on_progress, preparation=preparation, question=question)


def verify[SolutionT: Solution](
    problem: Problem[SolutionT], solution: SolutionT | Mapping[str, Any]
) -> Verdict:
    """Check a solution, given as an object or as the `solution` of `--json`, against every rule."""
    given = _as_solution(problem, solution)
    return problem.verify(given)


def simulate[SolutionT: Solution](
    problem: Problem[SolutionT],
    solution: SolutionT | Result[SolutionT] | Mapping[str, Any] | None = None,
    **options: Any,
) -> Simulation:
    """Return an animation that a notebook displays, with `save(path)` and `show()`.

    Parameters
    ----------
    problem
        What the solution is for.
    solution
        A solution as `verify` takes it, valid or not. Given the result of `solve`, the animation also shows
        its status and bound. By default the problem is solved first.
    **options
        Those of `solve`, for when there is no `solution`.
    """
    from graphsolve import simulator
    from graphsolve.runner.result import Result

    if solution is None:
        solution = solve(problem, **options)
    elif options:
        raise InputError(f"{', '.join(options)} would only apply without a solution")
    if not isinstance(solution, Result):
        return simulator.simulate(problem, _as_solution(problem, solution))
    if solution.solution is None:
        raise InputError(f"there is no solution to show: {solution}")
    # A bound holds only for the problem that it was proved for.
    result = solution if solution.problem is problem else None
    return simulator.simulate(problem, _as_solution(problem, solution.solution), result)


def generate(task: str, nodes: int, seed: int = 0, **options: Any) -> Problem[Any]:
    """Return a random problem of a task, the same one for the same arguments.

    Parameters
    ----------
    task
        The task's name, such as `tsp`.
    nodes
        How many nodes, rooms, cells or stops it has.
    seed
        Which of the random problems it is.
    **options
        The generator's own, such as `edges` or `distribution`.
    """
    from graphsolve.graphs.arguments import whole_number

    seed = whole_number(seed, "the seed", 0)
    return problem_type(task).generate(nodes, seed, **options)


def _as_solution[SolutionT: Solution](problem: Problem[SolutionT], solution: object) -> SolutionT:
    expect_problem(problem)
    given = problem.solution_type.from_json(solution) if isinstance(solution, Mapping) else solution
    if not isinstance(given, problem.solution_type):
        raise InputError(f"expected a {problem.solution_type.__name__} or a dict, not {type(given).__name__}")
    return cast(SolutionT, given)
