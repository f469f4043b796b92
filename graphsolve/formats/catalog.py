"""The one list of formats, and how a file's format is recognised."""

from __future__ import annotations

import re
from pathlib import Path, PurePath
from typing import NamedTuple

from graphsolve.errors import InputError
from graphsolve.files import FilePath
from graphsolve.lazy import load
from graphsolve.tasks.registry import TASKS

GRAPH_TASKS = tuple(task for task, entry in TASKS.items() if entry.family not in ("painter", "navigation"))
_JSON_TASKS = tuple(task for task in TASKS if task != "painter")
_HEAD = 2**18


class Format(NamedTuple):
    """A format of problem files. `options` are what `--set` takes for it besides the task's parameters."""

    title: str
    module: str
    extensions: tuple[str, ...]
    tasks: tuple[str, ...]
    options: tuple[str, ...] = ()


FORMATS = {
    "json": Format("JSON", "native", (".json",), _JSON_TASKS, ("directed",)),
    "node-link": Format("node-link JSON", "networkx_files", (".json",), GRAPH_TASKS, ("directed", "weight")),
    "graphml": Format("GraphML", "networkx_files", (".graphml",), GRAPH_TASKS, ("directed", "weight")),
    "dimacs": Format("DIMACS", "dimacs", (".col", ".clq", ".gr", ".edge"), GRAPH_TASKS, ("directed",)),
    "pace": Format("PACE", "dimacs", (".gr",), GRAPH_TASKS),
    "stp": Format("SteinLib STP", "stp", (".stp", ".gr"), GRAPH_TASKS),
    "tsplib": Format("TSPLIB", "tsplib", (".tsp", ".atsp", ".hcp"), GRAPH_TASKS),
    "edge-list": Format(
        "an edge list",
        "edge_list",
        (".csv", ".tsv", ".edges", ".edgelist"),
        GRAPH_TASKS,
        ("directed", "weight", "header"),
    ),
    "painter": Format("a painter problem", "painter", (".txt",), ("painter",)),
    "movingai": Format("a Moving AI map", "movingai", (".map",), ("gridworld",)),
    "gtfs": Format("a GTFS feed", "gtfs", (".zip",), ("transit",)),
}

# Each format's own mark, looked for in this order near the start of the text.
_MARKS = {
    "json": r"\A\s*[{\[]",
    "graphml": r"\A\s*<(\?xml|!|graphml)",
    "stp": r"^[ \t]*(33d32945\b|section[ \t]+graph[ \t]*$)",
    "tsplib": r"^[ \t]*(dimension[ \t:]+\d+[ \t]*$|(node_coord|edge_weight|edge_data)_section\b)",
    "pace": r"^[ \t]*p[ \t]+(td|vc|ds|tw)[ \t]+\d+[ \t]+\d",
    "dimacs": r"^[ \t]*p[ \t]+[a-z]+[ \t]+\d+[ \t]+\d",
    "movingai": r"\A\s*type[ \t]+octile\b",
}
_DIMACS_EDGES = re.compile(r"\A\s*(?:e[ \t]+\d+[ \t]+\d+\s+){2}", re.I)


def extension(file: str) -> str:
    """Return a file's extension in lower case, looking past `.gz`."""
    return PurePath(file.lower().removesuffix(".gz")).suffix


def is_feed(path: FilePath) -> bool:
    """Tell whether a path is a folder or a zip file, which only GTFS comes as."""
    if extension(str(path)) in (".xlsx", ".xls", ".ods"):
        raise InputError("a workbook is not read; save the sheet as CSV")
    try:
        if str(path) == "-" or not Path(path).is_file():
            return str(path) != "-" and Path(path).is_dir()
        with Path(path).open("rb") as stream:
            return stream.read(4) in (b"PK\3\4", b"PK\5\6")
    except OSError:
        return False


def detect(text: str, file: str, task: str | None) -> str:
    """Name the format of a text, by its content and failing that by the task or the file's extension."""
    if not text or text.isspace():
        raise InputError("the file is empty")
    head, suffix = text[:_HEAD], extension(file)
    if "\0" in head:
        raise InputError("expected text in the UTF-8 encoding, but the file holds binary data or UTF-16")
    if suffix in (".csv", ".tsv"):
        return "edge-list"
    for name, mark in _MARKS.items():
        if re.search(mark, head, re.I | re.M):
            return name
    if task == "painter" or load("graphsolve.formats.painter:looks_like")(head):
        return "painter"
    # The file is broken. Its own reader can say best how.
    for name in ("json", "graphml", "dimacs", "stp", "tsplib", "movingai"):
        if suffix in FORMATS[name].extensions and suffix != ".edge":
            return name
    return "dimacs" if _DIMACS_EDGES.match(head) else "edge-list"
