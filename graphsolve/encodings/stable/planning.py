"""Stable sets for pddl: the nodes that are left out cover every conflict."""

from __future__ import annotations

from graphsolve.encodings.base import PlanningEncoding, Request
from graphsolve.encodings.cover import planning
from graphsolve.encodings.stable.view import StableSets, left_out, stable_sets
from graphsolve.tasks.node_sets import NodeSetProblem
from graphsolve.tasks.solutions import NodeSet


def encode(problem: NodeSetProblem, request: Request) -> PlanningEncoding[NodeSet]:
    """Encode an independent set, vertex cover or clique."""
    return build(stable_sets(problem), request.backend)


def build(view: StableSets, backend: str) -> PlanningEncoding[NodeSet]:
    """Encode stable sets, reduced or not."""
    return planning.build(left_out(view.fitted(backend)), backend)
