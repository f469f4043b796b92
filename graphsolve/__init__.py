"""Exact solvers, a verifier and a simulator for the painter challenge and for graph and navigation tasks."""

# Each name is imported when first used, so that importing graphsolve costs next to nothing.
lazy from importlib.metadata import version as _version

lazy from graphsolve.api import (
    generate as generate,
    read as read,
    read_solution as read_solution,
    simulate as simulate,
    solve as solve,
    verify as verify,
    write as write,
)
lazy from graphsolve.backends import Backend as Backend
lazy from graphsolve.cost_scale import CostScale as CostScale, scale_costs as scale_costs
lazy from graphsolve.encodings.base import (
    AspEncoding as AspEncoding,
    ConstraintEncoding as ConstraintEncoding,
    Impossible as Impossible,
    PlanningEncoding as PlanningEncoding,
    Request as Request,
)
lazy from graphsolve.encodings.model import FALSE as FALSE, TRUE as TRUE, Model as Model, grouped as grouped
lazy from graphsolve.errors import (
    GraphsolveError as GraphsolveError,
    InputError as InputError,
    InternalError as InternalError,
    UnsupportedError as UnsupportedError,
)
lazy from graphsolve.graphs.graph import Graph as Graph
lazy from graphsolve.parallel.many import solve_many as solve_many
lazy from graphsolve.portfolio import Method as Method, call as call
lazy from graphsolve.runner.result import Progress as Progress, Ranked as Ranked, Result as Result
lazy from graphsolve.search import Search as Search
lazy from graphsolve.solvers.export import export as export
lazy from graphsolve.solvers.matrix_form import matrix_form as matrix_form
lazy from graphsolve.solvers.report import Report as Report
lazy from graphsolve.strategies import backend_method as backend_method
lazy from graphsolve.tasks.base import (
    Problem as Problem,
    Solution as Solution,
    Verdict as Verdict,
    Violation as Violation,
)
lazy from graphsolve.tasks.coloring import Coloring as Coloring
lazy from graphsolve.tasks.cover import (
    DistributionCenters as DistributionCenters,
    DominatingSet as DominatingSet,
)
lazy from graphsolve.tasks.delivery import PerishableDelivery as PerishableDelivery
lazy from graphsolve.tasks.densest import DensestSubgraph as DensestSubgraph
lazy from graphsolve.tasks.expressions import (
    Choice as Choice,
    Constraint as Constraint,
    Expression as Expression,
)
lazy from graphsolve.tasks.graph_problem import GraphProblem as GraphProblem
lazy from graphsolve.tasks.gridworld import Gridworld as Gridworld
lazy from graphsolve.tasks.minigrid import MiniGrid as MiniGrid
lazy from graphsolve.tasks.nav2d import Nav2D as Nav2D
lazy from graphsolve.tasks.painter import Painter as Painter, Plan as Plan
lazy from graphsolve.tasks.path import LongestPath as LongestPath, ShortestPath as ShortestPath
lazy from graphsolve.tasks.solutions import (
    ColorClasses as ColorClasses,
    NodeSet as NodeSet,
    Path as Path,
    Tour as Tour,
    Tree as Tree,
    Walk as Walk,
)
lazy from graphsolve.tasks.stable import (
    Clique as Clique,
    IndependentSet as IndependentSet,
    VertexCover as VertexCover,
)
lazy from graphsolve.tasks.subgridworld import SubGridWorld as SubGridWorld
lazy from graphsolve.tasks.tour import TSP as TSP, HamiltonianCycle as HamiltonianCycle
lazy from graphsolve.tasks.transit import Transit as Transit
lazy from graphsolve.tasks.tree import MST as MST, Multicast as Multicast, SteinerTree as SteinerTree

__all__ = sorted(name for name in globals() if not name.startswith("_"))


def __getattr__(name: str) -> str:
    if name == "__version__":
        return _version("graphsolve")
    raise AttributeError(f"module 'graphsolve' has no attribute {name!r}")
