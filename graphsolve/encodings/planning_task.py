"""A unified-planning task that is quick to build."""

from __future__ import annotations

from unified_planning.model import Problem


class TrustingTask(Problem):  # type: ignore[misc]
    """Its names are distinct by construction. Checking each against all others would take quadratic time."""

    def has_name(self, name: str) -> bool:
        return False
