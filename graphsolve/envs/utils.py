"""GraphEnvs' helpers for the flat observations of the graph environments."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphsolve.envs.graphs import GRAPH_ENVS
from graphsolve.envs.graphs.records import STRUCTURAL_COLUMNS
from graphsolve.errors import InputError, UnsupportedError


def get_env_info(env_id: str) -> tuple[int, int, str]:
    """Return the number of node columns, the number of arc columns, and what an action names."""
    if env_id not in GRAPH_ENVS:
        raise InputError(f"{env_id!r:.60} has no graph observation; these do: {', '.join(GRAPH_ENVS)}")
    kind = GRAPH_ENVS[env_id]
    return kind.task_columns + STRUCTURAL_COLUMNS, kind.arc_columns, kind.action_type


def vectorize_graph(graph: Any) -> NDArray[np.float32]:
    """Flatten a GraphInstance into an observation."""
    return np.concatenate(
        [np.ravel(part) for part in (graph.nodes, graph.edges, graph.edge_links)], dtype="f"
    )


def devectorize_graph(
    vector: Any, env_id: str, *, n_nodes: int, n_edges: int, **_: Any
) -> tuple[Any, Any, Any]:
    """Split a batch of observations, a NumPy array or a torch tensor, into nodes, arcs and their ends."""
    node_columns, arc_columns, _kind = get_env_info(env_id)
    first = n_nodes * node_columns
    second = first + 2 * n_edges * arc_columns
    if tuple(vector.shape[1:]) != (second + 4 * n_edges,):
        raise InputError(
            f"expected a batch of shape (any, {second + 4 * n_edges}), not {tuple(vector.shape)}"
        )
    ends = vector[:, second:].reshape(len(vector), 2 * n_edges, 2)
    return (
        vector[:, :first].reshape(len(vector), n_nodes, node_columns),
        vector[:, first:second].reshape(len(vector), 2 * n_edges, arc_columns),
        ends.astype(np.int64) if isinstance(ends, np.ndarray) else ends.long(),
    )


def to_pyg_graph(x: Any, edge_features: Any, edge_index: Any) -> Any:
    """Join the three parts from `devectorize_graph` into one PyTorch Geometric batch."""
    try:
        import torch
        from torch_geometric.data import Batch, Data
    except ImportError:
        raise UnsupportedError(
            "to_pyg_graph needs torch and torch_geometric: install both with pip"
        ) from None
    parts = zip(*map(torch.as_tensor, (x, edge_features, edge_index)), strict=True)
    return Batch.from_data_list(
        [Data(x=nodes, edge_attr=arcs, edge_index=ends.T) for nodes, arcs, ends in parts]
    )


def show_graph(graph: Any) -> None:
    """Plot a networkx graph, with each edge's `delay` or `weight`."""
    import networkx as nx
    from matplotlib import pyplot

    positions = nx.spring_layout(graph, seed=0)
    nx.draw(graph, positions, with_labels=True)
    labels = nx.get_edge_attributes(graph, "delay") or nx.get_edge_attributes(graph, "weight")
    nx.draw_networkx_edge_labels(graph, positions, labels)
    pyplot.show()
