"""What a back end would see, as files for other people's solvers, and the way back from their answers."""

import gzip
import hashlib
import json
import re
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from graphsolve.backends import Backend, find_backend
from graphsolve.cost_scale import CostScale
from graphsolve.encodings import Impossible, Request, encode, name_nodes
from graphsolve.encodings.base import AspEncoding, ConstraintEncoding, Encoding, PlanningEncoding
from graphsolve.errors import InputError, UnsupportedError
from graphsolve.files import FilePath, display_name, write_whole
from graphsolve.graphs.names import plain
from graphsolve.lazy import load
from graphsolve.solvers import lowered
from graphsolve.solvers.installed import require
from graphsolve.solvers.linear import stacked
from graphsolve.tasks.base import Problem, Solution, expect_problem
from graphsolve.tasks.graph_problem import GraphProblem
from graphsolve.tasks.subclasses import as_built_in
from graphsolve.transformations import NoSolution, transformed

# It names the model as it was exported, so it still holds after a user has added constraints to the file.
_STAMP = "graphsolve export: backend={} {}fingerprint={}"
_STAMP_READ = re.compile(rb"graphsolve export: backend=(.{1,200}?) (literal )?fingerprint=([0-9a-f]{16})")
_STAMPED_BYTES = 1 << 20


def export(
    problem: Problem[Any], backend: str | Backend, path: FilePath, *, literal: bool = False
) -> CostScale | None:
    """Write a problem's complete model for one back end. Each file is written whole or not at all.

    Parameters
    ----------
    backend
        `ilp` writes MPS, or LP if the name ends in `.lp`. `cpsat` writes a text protocol buffer, or a binary
        one for `.pb` and `.bin`. `sat` writes WCNF, or CNF without the objective for `.cnf`. `asp` writes a
        program with its facts. `pddl` writes `domain.pddl` and `problem.pddl` into the folder `path`.
    path
        Where to write.
    literal
        With `pddl`: the model whose actions are the task's own, where the task has one.

    Returns
    -------
    CostScale | None
        How the value that a solver reports for the file gives the problem's objective, if it does.
    """
    solver = find_backend(backend)
    encoding = _exported(problem, solver, literal)
    stamp = _STAMP.format(solver, "literal " if literal else "", _fingerprint(encoding, problem))
    encoding = replace(encoding, comments=[stamp, *encoding.comments])
    target, endings = Path(path), solver.endings
    ending = target.suffix.lower() if target.suffix.lower() in endings else endings[0]
    with TemporaryDirectory(prefix="graphsolve-") as folder:
        draft = Path(folder, f"model{ending}")
        scale = solver.write(encoding, draft)
        _publish(draft, target)
    return scale


def read_answer(path: FilePath, problem: Problem[Any], exported: FilePath) -> Solution:
    """Decode an outside solver's answer to the model that `export` wrote to `exported`."""
    backend, literal, fingerprint = _read_stamp(Path(exported))
    solver = find_backend(backend.decode(errors="replace"))
    other_problem = InputError(
        "this is not the model of this problem: it was exported from another, with another task or other "
        "parameters, or by another release of graphsolve",
        str(exported),
    )
    if literal and _literal_module(problem) is None:
        raise other_problem
    encoding = _exported(problem, solver, bool(literal))
    if _fingerprint(encoding, problem) != fingerprint.decode():
        raise other_problem
    try:
        found: Solution = solver.read_answer(encoding, path)
    except InputError as error:
        raise type(error)(error.message, display_name(path), error.line, error.text) from None
    solution: Solution = found if as_built_in(problem) is None else problem.with_names(found)
    solution.claims = found.claims
    return solution


def _exported(problem: Problem[Any], solver: Backend, literal: bool) -> Encoding[Any]:
    expect_problem(problem)
    module = _literal_module(problem) if literal and solver.paradigm == "planning" else None
    if literal and module is None:
        raise InputError(f"this task has no literal model for back end {solver}")
    problem.check_solvable()
    require(solver, planner="the user's own")
    built_in = as_built_in(problem)
    if isinstance(built_in, GraphProblem) and built_in.is_variant:
        return _exported_variant(built_in, solver)
    return _encoded(problem, solver, module)


def _exported_variant(problem: GraphProblem[Any], solver: Backend) -> Encoding[Any]:
    """Export the transformed problem, whose answers and costs are then read as the user's."""
    try:
        whole = transformed(problem)
    except NoSolution as proof:
        raise InputError(f"there is no model to export: {proof.reason}") from None
    if not whole.exact:
        raise UnsupportedError("there are too many points to export an open route")
    encoding: Any = _encoded(whole.problem, solver, None)
    scale = encoding.scale and replace(encoding.scale, offset=encoding.scale.offset + whole.offset)
    return replace(  # type: ignore[no-any-return]
        encoding,
        decode=lambda answer: whole.lift(encoding.decode(answer)),
        scale=scale if whole.least is None else None,
    )


def _encoded(problem: Problem[Any], solver: Backend, literal_module: str | None) -> Encoding[Any]:
    built_in = as_built_in(problem)
    numbered = problem if built_in is None else built_in.anonymous()
    if literal_module is None:
        encoding = encode(numbered, Request(solver, static=True))
    else:
        encoding = load(f"{literal_module}:encode")(numbered)
    if isinstance(encoding, Impossible):
        raise InputError(f"there is no model to export: {encoding.reason or 'the problem has no solution'}")
    name_nodes(encoding, problem)
    return lowered(replace(encoding, comments=[*encoding.comments, *_node_map(encoding, problem)]), solver)


def _literal_module(problem: Problem[Any]) -> str | None:
    module = f"graphsolve.encodings.{problem.family}.literal"
    return module if problem.family and find_spec(module) else None


def _node_map(encoding: Encoding[Any], problem: Problem[Any]) -> list[str]:
    """Say which node each number stands for. A constraint model has the names in those of its variables."""
    if isinstance(encoding, ConstraintEncoding) or not isinstance(problem, GraphProblem):
        return []
    names = problem.graph.names
    nodes = np.arange(len(names)) if encoding.nodes is None else encoding.nodes
    return [f"node {number} {json.dumps(str(plain(name)))}" for number, name in enumerate(names.take(nodes))]


def _fingerprint(encoding: Encoding[Any], problem: Problem[Any]) -> str:
    """Hash the model itself, not its file, whose layout may change with a solver's release."""
    texts = [str(plain(name)) for name in problem.graph.names] if isinstance(problem, GraphProblem) else []
    texts += [getattr(problem, "task", ""), repr(encoding.scale)]
    arrays: list[Any] = [] if encoding.nodes is None else [encoding.nodes]
    if isinstance(encoding, ConstraintEncoding):
        model = encoding.model
        arrays += [model.lower, model.upper, model.cost_terms, model.costs]
        for part in (stacked(model.rows), *model.circuits, *model.trees):
            arrays += [each for each in vars(part).values() if not isinstance(each, str)]
    elif isinstance(encoding, AspEncoding):
        texts += [encoding.program, *(file.read_text(encoding="utf-8") for file in encoding.files)]
        arrays += encoding.facts.values()
    elif isinstance(encoding, PlanningEncoding):
        texts.append(str(encoding.task))
    digest = hashlib.blake2b(json.dumps([texts, list(map(np.shape, arrays))]).encode(), digest_size=8)
    for array in arrays:
        digest.update(np.ascontiguousarray(array, "<i8").tobytes())
    return digest.hexdigest()


def _read_stamp(exported: Path) -> tuple[bytes, ...]:
    try:
        for file in sorted(exported.glob("*.pddl")) if exported.is_dir() else [exported]:
            with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
                if stamp := _STAMP_READ.search(stream.read(_STAMPED_BYTES)):
                    return stamp.groups(b"")
    except (OSError, EOFError) as error:
        raise InputError(
            f"cannot read the model: {getattr(error, 'strerror', None) or error}", str(exported)
        ) from None
    raise InputError(
        "expected a model as `graphsolve export` writes it, with the line `graphsolve export: ...`",
        str(exported),
    )


def _publish(draft: Path, target: Path) -> None:
    if draft.is_file():
        write_whole(target, draft.read_bytes())
        return
    try:
        target.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot make a folder for the domain and problem: {error.strerror}", str(target)
        ) from None
    for file in draft.iterdir():
        _publish(file, target / file.name)
