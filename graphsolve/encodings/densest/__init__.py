"""The densest subgraph, whose objective is a ratio."""
