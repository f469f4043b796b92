"""Imports by name, so that a command pays only for the libraries that it uses."""

from importlib import import_module
from typing import Any


def load(reference: str) -> Any:
    """Return the object that `package.module:name` refers to."""
    module, _, name = reference.partition(":")
    return getattr(import_module(module), name)
