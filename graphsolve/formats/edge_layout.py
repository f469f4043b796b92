"""Which columns and rows of an edge list hold its edges."""

from __future__ import annotations

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

import numpy as np

from graphsolve.errors import InputError
from graphsolve.formats.graph_files import Options
from graphsolve.formats.lines import NUMBER, Line, is_number
from graphsolve.formats.strays import TOTAL
from graphsolve.formats.table import SAMPLE, Table
from graphsolve.tasks.names import Names
from graphsolve.tasks.weights import Ints

# Headings of the two ends, once _FILLER is removed.
_ENDS = [
    *[("source", "target"), ("from", "to"), ("origin", "destination"), ("source", "destination")],
    *[
        ("src", "dst"),
        ("src", "dest"),
        ("src", "tgt"),
        ("source", "dest"),
        ("start", "end"),
        ("tail", "head"),
    ],
    *[("parent", "child"), ("u", "v"), ("1", "2"), ("a", "b")],
]
_FILLER = re.compile(r"\(.*|\[.*|node|vertex|id\b|[\W_]")
_WEIGHTS = ("weight", "weights", "cost", "distance", "length", "dist", "w")
# What names in a series differ by. Later letters, as in `x,y` or `i,j`, also head columns.
_SERIAL = re.compile(r"[0-9]+|^[a-h]$", re.I)
_UNIT = re.compile(r"[(\[<].*[)\]>]|\W+|n/?a|units?|id|names?|text|str(ing)?|int(eger)?|number", re.I)


class Layout(NamedTuple):
    """Which columns hold what, and how many lines stand above the edges."""

    tail: int
    head: int
    weight: int | None
    width: int
    skipped: int
    notes: tuple[str, ...] = ()
    headings: tuple[str, str] | None = None

    def line(self, table: Table, edge: int) -> Line:
        """Return the line on which an edge stands."""
        return table.line(next(islice(table.rows(self.skipped), edge, None))[0])


def find_layout(table: Table, options: Options) -> Layout:
    """Work out the columns and the header from the first rows."""
    sample = [(number, [field.strip() for field in row]) for number, row in islice(table.rows(), SAMPLE)]
    rows = [row for _, row in sample]
    for index, (number, row) in enumerate(sample if options.header is not False else ()):
        ends = _end_columns(row)
        if ends is not None and not _reads_as_edge(row, ends, rows[:index], rows[index + 1 :]):
            return _named_layout(table.line(number), rows[index:], ends, options)
    # Rows of one field above the edges are a title.
    while len(sample) > 1 and len(sample[0][1]) == 1:
        del sample[0]
    if not sample:
        raise InputError("the file lists no edges")
    number, first = sample[0]
    line = table.line(number)
    if len(first) > 1 and (_is_header(first, sample[1:]) if options.header is None else options.header):
        layout = _named_layout(line, [row for _, row in sample], (0, 1), options)
        notes = (
            ()
            if options.header
            else (f"line {number} was taken as a header; --set header=false undoes that",)
        )
        return layout._replace(notes=layout.notes + notes)
    if options.weight is not None:
        line.refuse(f"expected a header with the column {options.weight!r}")
    width = Counter(len(row) for _, row in sample).most_common(1)[0][0]
    if width not in (2, 3):
        line.refuse("expected two nodes and an optional weight, or a header such as source,target,weight")
    return Layout(0, 1, 2 if width == 3 else None, width, number - 1)


def _end_columns(row: list[str]) -> tuple[int, int] | None:
    """Return the columns of the two ends, if the row names them as headers commonly do."""
    labels = list(map(_label, row))
    for tail, head in _ENDS if not any(map(_is_weight, row)) else ():
        if tail in labels and head in labels:
            return labels.index(tail), labels.index(head)
    return None


def _is_weight(field: str) -> bool:
    return is_number(field.replace(",", "."))


def _label(field: str) -> str:
    return _FILLER.sub("", field.lower())


def _reads_as_edge(
    row: list[str], ends: tuple[int, int], above: list[list[str]], below: list[list[str]]
) -> bool:
    """Tell whether a row such as `start,end` or `u,v` joins two nodes that merely have such names."""
    if len(row) > 2:
        return any(len(other) == len(row) and other[0] and _is_weight(other[-1]) for other in above)
    names = {field for other in below if other != row for field in other}
    earlier = {field for other in above if len(other) == 2 for field in other}
    if names & {*row, *earlier} or earlier & set(row):
        return True
    alike = [name for name in names | earlier if len(_label(name)) == 1 or _label(name).isdigit()]
    return len(_label(row[ends[0]])) == 1 and not (names and all(map(is_number, alike)))


def _is_header(first: list[str], rest: list[tuple[int, list[str]]]) -> bool:
    """Tell whether a row has only words, and one of them stands above a column of numbers."""
    if not rest or any(map(is_number, first)):
        return False
    columns = zip(*(row[: len(first)] for _, row in rest), strict=False)
    numeric = [all(map(_is_weight, column)) for column in columns]
    return numeric[:2] == [True, True] or (any(numeric[2:]) and not NUMBER.match(first[-1]))


def _named_layout(line: Line, rows: list[list[str]], ends: tuple[int, int], options: Options) -> Layout:
    row, *below = rows
    notes: tuple[str, ...] = ()
    others = {column: row[column] for column in range(len(row)) if column not in ends and row[column]}
    if options.weight is not None:
        found = [
            column for column, title in others.items() if title.lower() == options.weight.strip().lower()
        ]
        if not found:
            line.refuse(f"expected a column {options.weight!r}")
    else:
        found = [column for column, title in others.items() if _label(title) in _WEIGHTS]
        found = [column for column in found if row[column].lower() == "weight"] or found
        if not found and list(others) == [2] and any(NUMBER.match("".join(other[2:3])) for other in below):
            found, notes = [2], (f"the column {row[2]!r} was taken as the weight",)
        if len(found) > 1:
            line.refuse("several columns could be the weight; choose one with --set weight=COLUMN")
    if others and not found:
        notes = ("each edge weighs 1; --set weight=COLUMN takes a column instead",)
    return Layout(
        *ends, found[0] if found else None, len(row), line.number, notes, (row[ends[0]], row[ends[1]])
    )


def refuse_stray_rows(table: Table, layout: Layout, names: Names, ends: Ints) -> None:
    """Refuse a header, a row of units or a total that has been read as an edge.

    What gives such a row away is that its words are the nodes of no other row.
    """
    mentions = np.bincount(ends.ravel())
    if layout.headings and all(heading in names for heading in layout.headings):
        for edge in np.flatnonzero((names.find_all(layout.headings) == ends.T).all(axis=1))[:1]:
            layout.line(table, edge).refuse("the header is repeated here; delete this row")
    last = ends.shape[1] - 1
    for edge in (0, last) if last else ():
        nodes = ends[:, edge].tolist()
        lone = [names[node] for node in nodes if mentions[node] == nodes.count(node)]
        words = [name for name in lone if isinstance(name, str) and not is_number(name)]
        texts = [name for name in names if isinstance(name, str) and name not in words] if words else []
        apart = len(words) == 2 and not _in_series(words, texts)
        if apart and edge == 0 and not layout.headings and (layout.weight is None or not texts):
            layout.line(table, edge).refuse(
                "this may be a header or an edge, as no other row names these nodes; "
                "say which with --set header=true or --set header=false"
            )
        units = apart and edge == 0 and (words[0] == words[1] or any(map(_UNIT.fullmatch, words)))
        total = edge == last and any(map(TOTAL.fullmatch, words))
        if units or total or (apart and not texts):
            layout.line(table, edge).refuse(
                f"this looks like units, a total or a remark, as no other row names {words[0]!r:.40}; "
                "delete the row or, if it is an edge, list it twice"
            )


def _in_series(words: list[str], others: list[str]) -> bool:
    """Tell whether words are numbered or lettered like other nodes, as `n1` is like `n7`."""
    stems = {_SERIAL.sub("0", word) for word in words}
    return any(_SERIAL.sub("0", name) in stems for name in others)
