"""The rules of the graph environments, compiled. They step one agent or thousands alike.

Each environment has a `begin`, which sets the first mask and columns, and a `take`, which applies an allowed
action and returns its reward. `episodes.kernel` joins the two.
"""
