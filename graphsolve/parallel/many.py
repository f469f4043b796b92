"""`solve_many`."""

from collections.abc import Collection, Generator, Iterable, Mapping, Sized
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from graphsolve import logs, parallel
from graphsolve.backends import Backend
from graphsolve.errors import InputError
from graphsolve.parallel.chunks import in_order
from graphsolve.progress import progress_bar
from graphsolve.runner.batch_child import Outcome, solve_problem
from graphsolve.runner.question import Question
from graphsolve.runner.result import Result
from graphsolve.runner.run import Preparation
from graphsolve.settings import DEFAULT_TIME_LIMIT, Settings
from graphsolve.tasks.base import Problem, Solution


def solve_many[SolutionT: Solution](
    problems: Iterable[Problem[SolutionT]],
    backend: str | Backend = "auto",
    *,
    jobs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    pure: bool = False,
    time_limit: float | None = None,
    gap: float = 0.0,
    memory_limit: float | None = None,
    seed: int = 0,
    planner: str | None = None,
    solver_options: Mapping[str, Any] | None = None,
    without: Collection[str] = (),
    target_objective: float | None = None,
    solutions: int | None = None,
) -> Generator[Result[SolutionT]]:
    """Solve problems side by side, and yield their results in order.

    A problem that fails has the status `error`, with the cause as its `reason`, and the others go on.
    The arguments that are not listed are those of `solve`, for each problem. No time limit counts compiling.

    Parameters
    ----------
    problems
        Any iterable. It is read only a little ahead, so it may be endless.
    jobs, threads
        Problems at a time, and cores for each. By default each core has a problem of its own.
    scheduler
        The address of a Dask scheduler to run on.
    progress
        Show a bar, if standard error is a terminal or a notebook.
    """
    if isinstance(problems, str | bytes) or not isinstance(problems, Iterable):
        raise InputError(f"expected a list or another iterable of problems, not {type(problems).__name__}")
    threads = 1 if jobs is None and threads is None else threads
    jobs, threads = parallel.share_cores(jobs, threads, scheduler is not None, logs.info)
    limit = DEFAULT_TIME_LIMIT if time_limit is None else time_limit
    options = {} if solver_options is None else solver_options
    settings = Settings(backend, pure, limit, gap, threads, memory_limit, seed, planner, options, without)
    question = Question(None, target_objective, solutions)
    # A stated limit may be too short to load the libraries in.
    preparation: Preparation = "compile" if time_limit is None else "preload"
    endings = in_order(partial(solve_problem, question, preparation), problems, settings, jobs, scheduler)
    return _results(
        endings, str(settings.backend), len(problems) if isinstance(problems, Sized) else None, progress
    )


def _results(
    endings: Generator[tuple[Any, Outcome]], backend: str, total: int | None, progress: bool
) -> Generator[Result[Any]]:
    with closing(endings), progress_bar("Solving", progress) as show:
        show(0, total)
        for done, (problem, outcome) in enumerate(endings, 1):
            show(done, total)
            result: Result[Any] | None = outcome.get("result")
            if result is None:
                task, seconds = getattr(problem, "task", None), outcome.get("seconds", 0.0)
                result = Result(
                    task, backend, "error", outcome["stopped_by"], seconds, reason=outcome["error"]
                )
            yield replace(result, problem=problem if isinstance(problem, Problem) else None)
