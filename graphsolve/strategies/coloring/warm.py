"""Compiles tabu search and the clique search, which the stable family uses too."""

from graphsolve.strategies.stable.warm import warm

__all__ = ["warm"]
