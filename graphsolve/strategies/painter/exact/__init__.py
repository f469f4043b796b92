"""Solving the trip model by column generation, then branch and cut."""
