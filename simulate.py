"""Watch a plan or solution: `python simulate.py problem.txt plan.txt`."""

from graphsolve.cli import main

if __name__ == "__main__":
    main("simulate")
