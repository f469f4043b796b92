"""Local search for short walks, compiled with Numba."""
