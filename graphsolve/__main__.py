"""`python -m graphsolve`."""

from graphsolve.cli import main

main()
