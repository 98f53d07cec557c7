import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Tests run in parallel, and their matrices are too small to gain from more threads.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """`shared("data/rankings/the_2024.csv")` gives a third-party file, or skips the test without it."""

    def find(relative):
        path = SHARED / relative
        if not path.exists():
            pytest.skip(
                f"{relative} is third-party material, expected in a 'shared' folder beside the project"
            )
        return path

    return find
