import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora."""
    folder = Path(os.environ.get("CEEVENT_DATA", "/nonexistent"))
    if not folder.is_dir():
        pytest.skip("set CEEVENT_DATA to the folder of corpora")
    return folder
