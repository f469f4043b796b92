"""GraphML and node-link JSON, read through networkx."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import ParseError

import networkx as nx

from graphsolve.errors import InputError
from graphsolve.formats.graph_files import Contents, Options
from graphsolve.formats.lines import is_number
from graphsolve.tasks.convert import from_networkx
from graphsolve.tasks.limits import MAX_NODES, check_size
from graphsolve.tasks.solutions import name_from_json


@contextmanager
def _refusing(title: str) -> Iterator[None]:
    """Turn whatever networkx makes of a malformed file into an InputError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except ParseError as error:
        raise InputError(f"invalid XML: {error.msg.partition(':')[0]}", None, error.position[0]) from None
    except KeyError as error:
        raise InputError(f"invalid {title}: {error} is missing or unknown") from None
    except (nx.NetworkXError, ValueError, TypeError, AttributeError, LookupError) as error:
        raise InputError(f"invalid {title}: {error}") from None


def read_graph(text: str, options: Options) -> Contents:
    """Read GraphML."""
    if "<!ENTITY" in text:
        raise InputError("GraphML that declares entities is not read")
    check_size(text.count("<node "), MAX_NODES, "nodes")
    with _refusing("GraphML"):
        graph = nx.parse_graphml(text.lstrip(), force_multigraph=True)
        for _, _, data in graph.edges(data=True):
            _complete(data, graph.graph["edge_default"])
        for data in graph.nodes.values():
            _complete(data, graph.graph["node_default"])
    return _contents(graph, options)


def _complete(data: dict[str, Any], defaults: Mapping[str, Any]) -> None:
    for key, value in {**defaults, **data}.items():
        # Some writers, such as OSMnx, declare every attribute as text.
        data[key] = float(value) if isinstance(value, str) and is_number(value.strip()) else value


def read_node_link(data: Mapping[str, Any], options: Options) -> Contents:
    """Read node-link data, whose edges stand under `edges` or `links`."""
    key = "links" if "links" in data else "edges"
    with _refusing("node-link JSON"):
        nodes = [
            {**node, "id": name_from_json(node.get("id", place))} for place, node in enumerate(data["nodes"])
        ]
        # Without their keys, parallel edges cannot overwrite one another.
        edges = [
            {
                **edge,
                "source": name_from_json(edge["source"]),
                "target": name_from_json(edge["target"]),
                "key": None,
            }
            for edge in data[key]
        ]
        graph = nx.node_link_graph({**data, "multigraph": True, "nodes": nodes, key: edges}, edges=key)
    listed = {node["id"] for node in nodes}
    for name in graph:
        if name not in listed:
            raise InputError(f"the edge end {name!r:.60} is not the id of a node")
    return _contents(graph, options)


def _contents(graph: Any, options: Options) -> Contents:
    attributes = {key for _, _, data in graph.edges(data=True) for key in data}
    weight = options.weight or "weight"
    if weight not in attributes:
        weight = next(
            (key for key in sorted(attributes, key=str) if str(key).lower() == weight.lower()), weight
        )
    notes: tuple[str, ...] = ()
    if weight not in attributes and (others := sorted(map(str, attributes - {"id"}))):
        notes = (f"each edge weighs 1; --set weight=NAME takes an attribute instead: {', '.join(others)}",)
    return Contents(from_networkx(graph, weight, options.directed), node_attributes=graph.nodes, notes=notes)
