"""Edge lists: rows of two nodes and an optional weight, as programs and spreadsheets save them."""

from __future__ import annotations

import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from itertools import count, islice
from typing import Any, NamedTuple, NoReturn

import numpy as np

from graphsolve.errors import InputError
from graphsolve.formats.graph_files import Contents, Options
from graphsolve.formats.lines import NUMBER, Line, is_number
from graphsolve.formats.parameters import same_spelling
from graphsolve.formats.table import SAMPLE, Table
from graphsolve.tasks.graph import Graph
from graphsolve.tasks.names import Names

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
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_FLOAT = re.compile(r"-?[0-9]+(?:\.0+|(?:\.[0-9]+)?[eE]\+[0-9]{1,2})")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")


class Layout(NamedTuple):
    """Which columns hold what, and how many lines stand above the edges."""

    tail: int
    head: int
    weight: int | None
    width: int
    skipped: int
    notes: tuple[str, ...] = ()


def read_graph(text: str, options: Options) -> Contents:
    """Read the edges. Names that are whole numbers become integers."""
    table = Table(text)
    layout = _layout(table, options)
    words: dict[str, int] = defaultdict(count().__next__)
    tails, heads, weights = array("q"), array("q"), []
    tail, head, weight, width = layout[:4]
    least = max(tail, head, weight or 0) + 1
    for number, row in table.rows(layout.skipped):
        if not least <= len(row) <= width:
            _refuse_width(table.line(number), layout, len(row))
        tails.append(words[row[tail]])
        heads.append(words[row[head]])
        if weight is not None:
            weights.append(row[weight])
    if not words:
        raise InputError("the file lists no edges")
    # Several words may spell one name.
    spelt = _typed_names([word.strip() for word in words])
    names = Names(dict.fromkeys(spelt))
    ends = names.find_all(spelt)[np.array([tails, heads], np.int64)]
    if "" in names:
        blank = int((ends == names.find("")).any(axis=0).argmax())
        _row_line(table, layout, blank).refuse("a node's name is missing")
    values = None if weight is None else _weights(weights, table, layout)
    graph = Graph(names, ends[0], ends[1], values, directed=bool(options.directed))
    return Contents(graph, lists_nodes=False, notes=layout.notes + _look_alikes(spelt))


def _typed_names(words: list[str]) -> list[Any]:
    """Turn whole numbers into integers, and give text that looks the same one spelling."""
    names = [int(word) if _INTEGER.fullmatch(word) else same_spelling(word) for word in words]
    # Writers of float arrays spell 3 as 3.0 or 3e+00.
    if all(isinstance(name, int) or _is_whole_float(name) for name in names):
        return [name if isinstance(name, int) else int(float(name)) for name in names]
    return names


def _is_whole_float(word: str) -> bool:
    return _FLOAT.fullmatch(word) is not None and float(word).is_integer() and abs(float(word)) < 2**53


def _look_alikes(names: list[Any]) -> tuple[str, ...]:
    seen: dict[str, Any] = {}
    for name in names if str in map(type, names) else ():
        other = seen.setdefault(unicodedata.normalize("NFKC", str(name)).casefold().rstrip("."), name)
        if other != name:
            return (f"{other!r} and {name!r} look alike, but are different nodes",)
    return ()


def _refuse_width(line: Line, layout: Layout, found: int) -> NoReturn:
    expected = "two nodes" if layout.weight is None else "two nodes and a weight"
    line.refuse(f"expected {expected} in {layout.width} fields, like the other rows, but found {found}")


def _row_line(table: Table, layout: Layout, index: int) -> Line:
    return table.line(next(islice(table.rows(layout.skipped), index, None))[0])


def _layout(table: Table, options: Options) -> Layout:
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
    names = {field for other in below for field in other}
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
    return Layout(*ends, found[0] if found else None, len(row), line.number, notes)


def _weights(fields: list[str], table: Table, layout: Layout) -> Any:
    def refuse(index: int, message: str) -> NoReturn:
        _row_line(table, layout, index).refuse(message)

    joined = "\n".join(fields)
    commas = "," in joined
    if commas or (table.separator == ";" and "." in joined):
        marked = [index for index, field in enumerate(fields) if "," in field or "." in field]
        grouped = all(_GROUPED.fullmatch(fields[index].strip()) for index in marked)
        all_decimal = table.separator == ";" and len(marked) == len(fields) and commas
        if (commas and "." in joined) or (grouped and not all_decimal):
            index = next(index for index in marked if "," in fields[index] or not commas)
            refuse(
                index,
                f"{fields[index]!r} may have a thousands separator; write weights such as 1234 or 1.2340",
            )
        fields = joined.replace(",", ".").split("\n")
    try:
        weights = np.array(fields, np.float64)
    except ValueError:
        weights = None
    if weights is None or not np.isfinite(weights).all():
        index = next(index for index, field in enumerate(fields) if not is_number(field.strip(" \t")))
        refuse(index, f"expected a finite number as the weight, not {fields[index]!r:.40}")
    return weights
