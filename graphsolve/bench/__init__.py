"""Batches of runs with limits, their stored results, and the reports made from them."""

from graphsolve.bench.batch import run
from graphsolve.bench.runs import Row
from graphsolve.bench.store import load

__all__ = ["Row", "load", "run"]
