"""The environments that observe a graph in GraphEnvs' layout."""

from graphsolve.envs.graphs import sets, trees, walks
from graphsolve.envs.graphs.base import GraphEnv
from graphsolve.envs.graphs.coloring import ColoringEnv
from graphsolve.envs.graphs.delivery import PerishableProductDeliveryEnv
from graphsolve.envs.graphs.painter import PainterEnv

GRAPH_ENVS: dict[str, type[GraphEnv]] = {
    "ShortestPath-v0": walks.ShortestPathEnv,
    "LongestPath-v0": walks.LongestPathEnv,
    "TSP-v0": walks.TSPEnv,
    "SteinerTree-v0": trees.SteinerTreeEnv,
    "MulticastRouting-v0": trees.MulticastRoutingEnv,
    "MaxIndependentSet-v0": sets.MaxIndependentSetEnv,
    "DensestSubgraph-v0": sets.DensestSubgraphEnv,
    "DistributionCenter-v0": sets.DistributionCenterEnv,
    "PerishableProductDelivery-v0": PerishableProductDeliveryEnv,
    "graphsolve/Clique-v0": sets.CliqueEnv,
    "graphsolve/VertexCover-v0": sets.VertexCoverEnv,
    "graphsolve/DominatingSet-v0": sets.DominatingSetEnv,
    "graphsolve/Coloring-v0": ColoringEnv,
    "graphsolve/Painter-v0": PainterEnv,
}
