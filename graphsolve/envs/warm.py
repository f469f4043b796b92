"""Compile what the environments need."""

from graphsolve.envs.graphs import GRAPH_ENVS
from graphsolve.envs.graphs.batch import Batch, Form, Layout
from graphsolve.envs.graphs.walks import ShortestPathEnv


def drawing() -> None:
    """Draw, load and measure a graph."""
    ShortestPathEnv()


def rules() -> None:
    """Run each environment's rules for no agent, so that they need no graph."""
    for kind in GRAPH_ENVS.values():
        form = Form(
            kind.rules, 0, kind.task_columns, kind.arc_columns, 0, False, 0, 0, False, False, False, False
        )
        Batch(form, Layout(1, 1), 0).begin()


PARTS = (drawing, rules)
