"""Perishable delivery, as an order of stops."""
