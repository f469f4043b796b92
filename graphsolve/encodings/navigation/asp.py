"""The path family's encoding of this paradigm, on the state graph."""

from graphsolve.encodings.navigation import encode

__all__ = ["encode"]
