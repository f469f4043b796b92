"""The entry points of the native vector environments: one under the name of each environment's class.

A spec can be saved as JSON only if its entry points are text.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from graphsolve.envs import CLASSES
from graphsolve.envs.graphs.base import GraphEnv
from graphsolve.envs.graphs.vector import GraphVectorEnv
from graphsolve.envs.navigation.vector import WalkVectorEnv
from graphsolve.envs.vector import NativeVectorEnv


def __getattr__(name: str) -> Callable[..., NativeVectorEnv[Any]]:
    if name not in CLASSES:
        raise AttributeError(name)
    kind = CLASSES[name]
    return partial(GraphVectorEnv if issubclass(kind, GraphEnv) else WalkVectorEnv, kind)
