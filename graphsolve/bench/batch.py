"""From paths and options to stored rows."""

import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from graphsolve import parallel
from graphsolve.backends import Backend
from graphsolve.bench.errands import FileRun
from graphsolve.bench.instances import Instance, find_instances
from graphsolve.bench.optima import Known, Optima
from graphsolve.bench.runs import Row, Run, run_id
from graphsolve.bench.store import load, open_store
from graphsolve.bench.variants import Variant, configurations
from graphsolve.errors import InputError
from graphsolve.files import FilePath
from graphsolve.settings import DEFAULT_TIME_LIMIT, Settings
from graphsolve.tasks.registry import problem_type

_MAX_RUNS = 1_000_000


class BatchProgress(NamedTuple):
    """How far a batch is. `row` is the run that has just been stored, or None before the first."""

    done: int
    total: int
    row: Row | None


def run(
    paths: FilePath | Iterable[FilePath],
    out: FilePath,
    backends: str | Backend | Variant | Iterable[str | Backend | Variant] = "auto",
    *,
    pure: bool = False,
    planner: str | None = None,
    solver_options: Mapping[str, Any] | None = None,
    without: Collection[str] = (),
    task: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    seeds: Iterable[int] = (0,),
    time_limit: float | None = None,
    gap: float = 0.0,
    memory_limit: float | None = None,
    jobs: int | None = None,
    threads: int | None = None,
    fresh: bool = False,
    optima: FilePath | None = None,
    retry: bool = False,
    scheduler: str | None = None,
    on_progress: Callable[[BatchProgress], object] = lambda progress: None,
    notify: Callable[[str], object] = lambda message: None,
) -> list[Row]:
    """Solve every problem with every back end and seed, and return the rows, newly stored in `out` or not.

    Parameters
    ----------
    paths
        Files, folders and globs.
    backends
        Names, `Backend` objects, or each a `Variant` with choices of its own.
    pure, planner, solver_options, without
        They apply to the back ends that can take them.
    jobs, threads
        Runs at a time, and cores for each. By default one run has all cores, and each follows from the other.
    fresh
        Start a process for each run, and time it from start to exit, as a `solve` command would be.
    optima
        A CSV table of known optima, which also gives the task of a file that it lists once.
    retry
        Repeat the stored runs that ended in an error or a crash.
    scheduler
        The address of a Dask scheduler to run on.
    notify
        Called with remarks, such as which files were passed over.
    """
    jobs, threads = parallel.share_cores(jobs, threads, scheduler is not None, notify)
    limit = DEFAULT_TIME_LIMIT if time_limit is None else time_limit
    distinct_seeds = dict.fromkeys(seeds)
    choices = [
        (name, replace(settings, seed=seed))
        for name, settings in configurations(
            Settings(time_limit=limit, gap=gap, threads=threads, memory_limit=memory_limit),
            [backends] if isinstance(backends, str | Backend | Variant) else backends,
            Variant(None, "auto", pure, planner, solver_options or {}, without),
        )
        for seed in distinct_seeds
    ]
    if not choices:
        raise InputError("expected at least one back end and one seed")
    task = task and problem_type(task).task
    parameters = _as_json(parameters or {})
    table = None if optima is None else Optima(optima)
    instances = find_instances([paths] if isinstance(paths, str | os.PathLike) else paths, notify)
    if len(instances) * len(choices) > _MAX_RUNS:
        raise InputError(f"a batch is limited to {_MAX_RUNS:,} runs")
    known = {instance: table.about(instance.path) if table else [] for instance in instances}
    if optima is not None:
        require_listed(optima, known.values())
    if table and (unlisted := [instance.name for instance in instances if not known[instance]]):
        notify(f"{optima} does not list {len(unlisted)} of the {len(instances)} files, such as {unlisted[0]}")
    runs = [
        Run(instance, settings, task or _only_task(known[instance]), parameters, fresh, name)
        for instance in instances
        for name, settings in choices
    ]

    with open_store(Path(out), notify) as store:
        if table:
            store.remember({each.instance_id: known[each.instance] for each in runs})
        stored = _by_run(load(out, notify), retry)
        rows = [stored[each.id] for each in runs if each.id in stored]
        missing = [each for each in runs if each.id not in stored]
        place = f"on {scheduler}" if scheduler else f"{jobs} at a time"
        notify(f"runs: {len(rows)} stored, {len(missing)} to do, {place}; threads per run: {threads}")
        if missing:
            on_progress(BatchProgress(len(rows), len(runs), None))
            errands = map(FileRun, _up_to_date(missing))
            with closing(parallel.as_ended(errands, jobs, scheduler, notify)) as endings:
                for errand, outcome in endings:
                    finished = errand.record(outcome)
                    store.add(finished)
                    rows.append(finished.row)
                    on_progress(BatchProgress(len(rows), len(runs), finished.row))
    order = {each.id: place for place, each in enumerate(runs)}
    return sorted(rows, key=lambda row: (row["path"], order.get(row["id"], 0)))


def require_listed(optima: FilePath, known: Iterable[list[Known]]) -> None:
    """Refuse a table that lists none of the files, lest a report seem to have been checked against it."""
    if not any(known):
        raise InputError("the table lists none of the problem files", str(optima))


def _as_json(parameters: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return dict(json.loads(json.dumps(dict(parameters), allow_nan=False)))
    except (TypeError, ValueError) as error:
        raise InputError(f"parameters are stored, so they must be JSON values: {error}") from None


def _only_task(entries: list[Known]) -> str | None:
    return entries[0].task if len(entries) == 1 else None


def _by_run(rows: list[Row], retry: bool) -> dict[str, Row]:
    """Index the rows that need no repeat. Naming the task that was inferred before is no new run."""
    finished = {}
    for row in rows:
        failed = row["status"] == "error" or row["stopped_by"] == "crash"
        if row["stopped_by"] != "interrupt" and not (retry and failed):
            finished[run_id(row["instance_id"], row["settings"] | {"task": row["task"]})] = row
            finished[row["id"]] = row
    return finished


def _up_to_date(runs: list[Run]) -> Iterator[Run]:
    """Hash each file again as its turn comes, which may be days after the batch began."""
    for each in runs:
        yield replace(each, instance=Instance.at(each.instance.name, each.instance.copy))
