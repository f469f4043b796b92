"""Per task: the problem, its solution and its rules. Nothing here imports a solver."""
