"""Every task as a Gymnasium environment. Importing this package registers the ids."""

from collections.abc import Iterator
from typing import Any

import gymnasium

from graphsolve.envs import utils
from graphsolve.envs.demonstration_files import Demonstrations, read_demonstrations
from graphsolve.envs.demonstrations import write_demonstrations
from graphsolve.envs.expert import Advice, oracle
from graphsolve.envs.graphs import GRAPH_ENVS
from graphsolve.envs.navigation.gridworld import GridworldEnv
from graphsolve.envs.navigation.minigrid import MiniGridEnv, SimpleEmptyEnv, SimpleFourRoomsEnv
from graphsolve.envs.navigation.nav2d import Nav2DEnv
from graphsolve.envs.navigation.subgridworld import SubGridWorldEnv
from graphsolve.envs.navigation.transit import TransitEnv
from graphsolve.envs.utils import devectorize_graph, get_env_info, to_pyg_graph, vectorize_graph

__all__ = [
    "IDS",
    "Advice",
    "Demonstrations",
    "MiniGridEnv",
    "SimpleEmptyEnv",
    "SimpleFourRoomsEnv",
    "devectorize_graph",
    "get_env_info",
    "oracle",
    "read_demonstrations",
    "to_pyg_graph",
    "utils",
    "vectorize_graph",
    "write_demonstrations",
]


def _catalogue() -> Iterator[tuple[str, type, dict[str, Any]]]:
    for name, kind in GRAPH_ENVS.items():
        yield name, kind, {}
    yield "nav2dVeryEasy-v0", Nav2DEnv, {"start": [10, 10], "goal": [200, 200]}
    yield "nav2dEasy-v0", Nav2DEnv, {"goal": [127, 127]}
    yield "nav2dHard-v0", Nav2DEnv, {}
    yield "nav2dVeryHard-v0", Nav2DEnv, {"distance_only": True}
    yield "subgridworld-v0", SubGridWorldEnv, {}
    for size in 5, 10, 15, 20, 25:
        yield f"Simple-MiniGrid-Empty-{size}x{size}-v0", SimpleEmptyEnv, {"grid_size": size}
        # Four equal rooms need an odd size.
        yield f"Simple-MiniGrid-FourRooms-{size}x{size}-v0", SimpleFourRoomsEnv, {"grid_size": size - 1 | 1}
    yield "graphsolve/Gridworld-v0", GridworldEnv, {}
    yield "graphsolve/Transit-v0", TransitEnv, {}


def _register() -> Iterator[str]:
    for name, kind, arguments in _catalogue():
        native = None if kind is TransitEnv else f"graphsolve.envs.native:{kind.__name__}"
        entry_point = f"{kind.__module__}:{kind.__name__}"
        gymnasium.register(name, entry_point, vector_entry_point=native, kwargs=arguments)
        yield name


IDS = tuple(_register())
CLASSES = {kind.__name__: kind for _, kind, _ in _catalogue()}
