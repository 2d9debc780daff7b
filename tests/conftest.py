import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def unavailable(reason):
    """Skip on a developer's machine, but never in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def reference():
    """The folder of public data with known answers."""
    folder = os.environ.get("REGRESSION_REFERENCE")
    if not folder or not Path(folder).is_dir():
        unavailable("set REGRESSION_REFERENCE to the folder of reference data")
    return Path(folder)
