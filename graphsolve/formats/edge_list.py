"""Edge lists: rows of two nodes and an optional weight, as programs and spreadsheets save them."""

from __future__ import annotations

import re
import unicodedata
from itertools import chain
from operator import itemgetter
from typing import Any, NoReturn

import numpy as np

from graphsolve.errors import InputError
from graphsolve.formats.edge_layout import Layout, find_layout, refuse_stray_rows
from graphsolve.formats.graph_files import Contents, Options
from graphsolve.formats.lines import is_number
from graphsolve.formats.parameters import same_spelling
from graphsolve.formats.table import Table
from graphsolve.formats.words import Words
from graphsolve.tasks.graph import Graph
from graphsolve.tasks.limits import MAX_NODES
from graphsolve.tasks.names import Names

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_FLOAT = re.compile(r"-?[0-9]+(?:\.0+|(?:\.[0-9]+)?[eE]\+[0-9]{1,2})")
_MISSING = re.compile(r"nan|#?n/a|na|<na>|null|none|#[a-z/0]+[!?]", re.I)
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def read_graph(text: str, options: Options) -> Contents:
    """Read the edges. Names that are whole numbers become integers."""
    table = Table(text)
    layout = find_layout(table, options)
    mentions, next_count = Words(), MAX_NODES
    weights: list[str] = []
    widths = range(max(layout.tail, layout.head, layout.weight or 0) + 1, layout.width + 1)
    for block in table.blocks(layout.skipped):
        rows = list(filter(None, block))
        if not set(map(len, rows)).issubset(widths):
            _refuse_width(table, layout, widths)
        pairs = chain.from_iterable(map(itemgetter(layout.tail, layout.head), rows))
        mentions.add(list(pairs))
        if layout.weight is not None:
            weights.extend(map(itemgetter(layout.weight), rows))
        if mentions.added > next_count:
            if mentions.distinct() > MAX_NODES:
                raise InputError(f"the edges name more than the limit of {MAX_NODES:,} nodes")
            next_count *= 2
    words, numbers = mentions.numbered()
    if not words:
        raise InputError("the file lists no edges")
    # Several words may spell one name.
    spelt = _typed_names([word.strip() for word in words])
    names = Names(dict.fromkeys(spelt))
    ends = (numbers if len(names) == len(spelt) else names.find_all(spelt)[numbers]).reshape(-1, 2).T
    for gap in _gaps(spelt)[:1]:
        edge = int((ends == names.find(gap)).any(axis=0).argmax())
        layout.line(table, edge).refuse("a node's name is missing")
    values = None if layout.weight is None else _weights(weights, table, layout)
    if options.header is not False:
        refuse_stray_rows(table, layout, names, ends)
    graph = Graph(names, ends[0], ends[1], values, directed=bool(options.directed))
    return Contents(graph, lists_nodes=False, notes=layout.notes + _look_alikes(spelt))


def _typed_names(words: list[str]) -> list[Any]:
    """Turn whole numbers into integers, and give text that looks the same one spelling."""
    names = [int(word) if _INTEGER.fullmatch(word) else same_spelling(word) for word in words]
    # Writers of float arrays spell 3 as 3.0 or 3e+00.
    if all(isinstance(name, int) or _is_whole_float(name) for name in names):
        return [name if isinstance(name, int) else int(float(name)) for name in names]
    return names


def _gaps(names: list[Any]) -> list[str]:
    """Return what stands for a missing name: a blank or, where all others are numbers, a mark such as NaN."""
    if "" in names:
        return [""]
    texts = [name for name in names if isinstance(name, str)]
    if not all(_MISSING.fullmatch(text) or is_number(text) for text in texts):
        return []
    return list(filter(_MISSING.fullmatch, texts))


def _is_whole_float(word: str) -> bool:
    return _FLOAT.fullmatch(word) is not None and float(word).is_integer() and abs(float(word)) < 2**53


def _look_alikes(names: list[Any]) -> tuple[str, ...]:
    seen: dict[str, Any] = {}
    for name in names if str in map(type, names) else ():
        other = seen.setdefault(unicodedata.normalize("NFKC", str(name)).casefold().rstrip("."), name)
        if other != name:
            return (f"{other!r} and {name!r} look alike, but are different nodes",)
    return ()


def _refuse_width(table: Table, layout: Layout, widths: range) -> NoReturn:
    number, row = next(entry for entry in table.rows(layout.skipped) if len(entry[1]) not in widths)
    expected = "two nodes" if layout.weight is None else "two nodes and a weight"
    table.line(number).refuse(
        f"expected {expected} in {layout.width} fields, like the other rows, but found {len(row)}"
    )


def _weights(fields: list[str], table: Table, layout: Layout) -> Any:
    def refuse(index: int, message: str) -> NoReturn:
        layout.line(table, index).refuse(message)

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
