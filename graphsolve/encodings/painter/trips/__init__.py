"""A plan as a set of trips: columns, rows and cuts. `docs/painter.md` has the argument for each."""
