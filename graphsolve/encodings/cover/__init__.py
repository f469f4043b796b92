"""Dominating sets and distribution centres, both as set covers."""
