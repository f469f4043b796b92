import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of public benchmark instances."""
    folder = os.environ.get("GRAPHSOLVE_DATA")
    if not folder:
        pytest.skip("GRAPHSOLVE_DATA is not set")
    return Path(folder)
