"""The tools that people would use instead, written as the benchmark data describes them.

Each peer takes a problem and a time limit, and returns the optimum that it proved, or None.
"""
