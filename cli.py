"""The `graphsolve` command, run from a checkout: `python cli.py solve problem.txt`."""

from graphsolve.cli import main

if __name__ == "__main__":
    main()
