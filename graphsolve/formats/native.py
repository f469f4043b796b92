"""graphsolve's own JSON."""

import difflib
from collections.abc import Mapping
from typing import Any

from graphsolve.errors import InputError, UnsupportedError
from graphsolve.formats.graph_files import Contents, Options, build_problem
from graphsolve.formats.json_text import json_line, parse_object
from graphsolve.formats.parameters import from_json
from graphsolve.formats.sizes import check_json_graph
from graphsolve.graphs.arguments import as_switch
from graphsolve.graphs.convert import from_distances, from_edges
from graphsolve.graphs.graph import Graph
from graphsolve.graphs.names import Names
from graphsolve.graphs.points import EUCLIDEAN, PointGraph
from graphsolve.lazy import load
from graphsolve.tasks.base import Problem
from graphsolve.tasks.graph_problem import GraphProblem
from graphsolve.tasks.registry import problem_type
from graphsolve.tasks.solutions import name_to_json, names_from_json

_SHAPES = ("edges", "coordinates", "matrix")
_GRAPH_KEYS = ("task", "directed", "nodes", "positions", "metric", "subject_to", *_SHAPES)
_REMARKS = ("name", "comment", "description", "subject")
_TASK_OF_KEY = {"rows": "gridworld", "walls": "minigrid", "grid_size": "subgridworld", "feed": "transit"}
# Ignoring one of these would solve another problem than the one that was meant.
_VARIANT_KEYS = {"fixed_nodes", "forbidden_nodes", "fixed_edges", "forbidden_edges"}
_ALIKE = 0.75
_ITEMS_PER_LINE = 6


def read_problem(text: str, task: str | None, given: Mapping[str, Any]) -> Problem[Any]:
    """Read the problem that a JSON object holds, in the native form or as networkx's node-link data."""
    check_json_graph(text)
    data = {key: value for key, value in parse_object(text).items() if value is not None}
    if not isinstance(data.get("task", ""), str):
        raise InputError(f'"task" must be the name of a task, not {data["task"]!r:.60}')
    own_task = problem_type(data["task"]).task if "task" in data else None
    task = task or own_task or next((_TASK_OF_KEY[key] for key in data if key in _TASK_OF_KEY), None)
    if task == "painter":
        raise InputError("a painter problem is a text file in the challenge's format, not JSON")
    if task is not None and not problem_type(task).on_graph:
        kind: Any = problem_type(task)
        problem: Problem[Any] = kind.from_json(
            {k: v for k, v in data.items() if k not in _REMARKS} | dict(given)
        )
        return problem
    wanted = problem_type(task).parameters if task else ()
    for key in data.keys() & _VARIANT_KEYS if task and own_task in (None, task) else ():
        if key not in wanted:
            raise InputError(f"{task} has no parameter {key!r}; it has {', '.join(wanted) or 'none'}")
    options = Options.of(given)
    if _is_node_link(data):
        name, contents = "node-link", load("graphsolve.formats.networkx_files:read_node_link")(data, options)
    else:
        notes = _unused_keys(data, task)
        name, contents = "json", Contents(_graph(data, options), lists_nodes="nodes" in data, notes=notes)
    contents.task = own_task
    contents.parameters = {
        key: from_json(key, data[key], contents.graph.names) for key in wanted if key in data
    }
    problem = build_problem(name, contents, task, given)
    if "subject_to" not in data:
        return problem
    if not isinstance(problem, GraphProblem):
        raise InputError(f"{problem.task} takes no side constraints")
    return problem.subject_to(load("graphsolve.formats.side_constraints:from_json")(data["subject_to"]))


def _is_node_link(data: Mapping[str, Any]) -> bool:
    nodes = data.get("nodes")
    return (
        "links" in data or "multigraph" in data or (isinstance(nodes, list) and dict in map(type, nodes[:1]))
    )


def _unused_keys(data: Mapping[str, Any], task: str | None) -> tuple[str, ...]:
    """Remark on keys that the task has no use for. Refuse a misspelt one, which would change the answer."""
    known = [*_GRAPH_KEYS, *(problem_type(task).parameters if task else ())]
    unused = [key for key in data if task and key not in known and key not in _REMARKS]
    for key in unused:
        for meant in difflib.get_close_matches(key, set(known) - set(data), 1, _ALIKE):
            raise InputError(f"unknown key {key!r:.60}; did you mean {meant!r}?")
    return (
        (f"ignored the key{'s' * (len(unused) > 1)} {', '.join(map(repr, unused)):.200}",) if unused else ()
    )


def _graph(data: Mapping[str, Any], options: Options) -> Graph:
    shapes = [shape for shape in _SHAPES if shape in data]
    if len(shapes) > 1 or not (shapes or "nodes" in data):
        raise InputError('expected exactly one of "edges", "coordinates" and "matrix"')
    nodes = names_from_json(data["nodes"], '"nodes"') if "nodes" in data else None
    stated = as_switch(data["directed"], '"directed"') if "directed" in data else None
    directed = stated if options.directed is None else options.directed
    if "coordinates" in data:
        points = data["coordinates"]
        if nodes is None and isinstance(points, dict):
            nodes = list(points)
        metric = options.metric or data.get("metric", EUCLIDEAN)
        graph: Graph = PointGraph(_by_node(points, nodes), metric, nodes)
        graph.stands_for_arcs = bool(directed)
        return graph
    if options.metric:
        raise InputError('a metric needs points, under "coordinates"')
    if "matrix" in data:
        # An asymmetric matrix outranks the file's own "directed": false, but not the user's.
        directed = directed or options.directed
        return from_distances(data["matrix"], nodes, _by_node(data.get("positions"), nodes), directed)
    edges = _edges(data.get("edges", []))
    if nodes is None and "positions" in data:
        nodes = list(dict.fromkeys(end for edge in edges for end in edge[:2]))
    positions = _by_node(data.get("positions"), nodes)
    graph = from_edges(edges, nodes, directed=directed, positions=positions, default_weight=1)
    if graph.weight_fault and graph.has_unequal_parallels:
        # This format is undirected by definition, so two directions that disagree only earn a remark.
        graph.weight_notes, graph.weight_fault = (f"read as undirected: {graph.weight_fault}",), None
    return graph


def _edges(edges: Any) -> list[Any]:
    if not isinstance(edges, list):
        raise InputError(f'"edges" must be a list, not {edges!r:.60}')
    if set(map(type, edges)) <= {list} and {type(item) for edge in edges for item in edge[:2]} <= {int, str}:
        return edges
    return [(*names_from_json(edge[:2], "an edge"), *edge[2:]) for edge in map(_edge, edges)]


def _edge(edge: Any) -> list[Any]:
    if not isinstance(edge, list):
        raise InputError(f"an edge must be a list of two nodes and an optional weight, not {edge!r:.60}")
    return edge


def _by_node(points: Any, nodes: list[Any] | None) -> Any:
    if not isinstance(points, dict):
        return points
    named = from_json("positions", points, Names(nodes or ()))
    for node in nodes or ():
        if node not in named:
            raise InputError(f"node {node!r:.60} has no position")
    return [named[node] for node in nodes or ()]


def problem_text(problem: Any) -> str:
    """Write a problem with one key to a line, and long lists wrapped."""
    if not isinstance(problem, GraphProblem) and not hasattr(problem, "to_json"):
        raise UnsupportedError(f"{type(problem).__name__} needs to_json to be written")
    data = _graph_json(problem) if isinstance(problem, GraphProblem) else problem.to_json()
    entries = [
        f"  {json_line(key)}: {_wrapped(value)}" for key, value in {"task": problem.task, **data}.items()
    ]
    return "{\n" + ",\n".join(entries) + "\n}\n"


def _graph_json(problem: GraphProblem[Any]) -> dict[str, Any]:
    graph = problem.graph
    names = name_to_json(list(graph.names))
    data: dict[str, Any] = {key: name_to_json(value) for key, value in problem.arguments().items()}
    if problem.side_constraints:
        to_json = load("graphsolve.formats.side_constraints:to_json")
        data["subject_to"] = [to_json(each.stated(problem)) for each in problem.side_constraints]
    if isinstance(graph, PointGraph):
        whole = (graph.coordinates % 1 == 0).all()
        points = graph.coordinates.astype(int) if whole else graph.coordinates
        return {**data, "nodes": names, "metric": graph.metric, "coordinates": points.tolist()}
    columns = [[names[end] for end in ends.tolist()] for ends in (graph.tails, graph.heads)]
    if graph.weighted:
        columns.append(graph.scale.plain(graph.units))
    loops = [(names[node], names[node]) for node in graph.looped.tolist()]
    data |= {"directed": graph.directed, "nodes": names, "edges": [*zip(*columns, strict=True), *loops]}
    return data if graph.positions is None else {**data, "positions": graph.positions.tolist()}


def _wrapped(value: Any) -> str:
    if not isinstance(value, list) or not value:
        return json_line(value)
    width = _ITEMS_PER_LINE * (1 if isinstance(value[0], list | tuple) else 3)
    if isinstance(value[0], dict) or (isinstance(value[0], str) and len(value[0]) > width):
        width = 1
    if len(value) <= width:
        return json_line(value)
    rows = (json_line(value[start : start + width])[1:-1] for start in range(0, len(value), width))
    return "[\n    " + ",\n    ".join(rows) + "\n  ]"
