"""A plan as a set of trips: the columns, the rows and the cuts. `docs/painter.md` gives the argument for each."""
