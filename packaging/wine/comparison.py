"""Decides whether a batch command's JSON on Windows is the answer that it gave on Linux."""

import math
from collections.abc import Iterator
from typing import Any

# The two systems round their last bits differently. This is far above that, and far below anything shown.
TOLERANCE = 1e-6
_TRAINED_COLUMNS = ("predicted", "low", "high", "risk")


def differences(linux: Any, windows: Any, where: str = "answer") -> Iterator[str]:
    """Text, counts and structure must be equal, and fractions equal but for rounding."""
    if isinstance(linux, dict) and isinstance(windows, dict) and list(linux) == list(windows):
        for key in linux:
            yield from differences(linux[key], windows[key], f"{where}.{key}")
    elif isinstance(linux, list) and isinstance(windows, list) and len(linux) == len(windows):
        for index, (expected, found) in enumerate(zip(linux, windows, strict=True)):
            yield from differences(expected, found, f"{where}[{index}]")
    elif linux != windows and not _equal_but_for_rounding(linux, windows):
        yield f"{where} is {linux!r:.200} on Linux and {windows!r:.200} on Windows"


def _equal_but_for_rounding(linux: Any, windows: Any) -> bool:
    fractions = {type(linux), type(windows)} in ({float}, {int, float})
    return fractions and math.isclose(linux, windows, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


def screening_differences(linux: Any, windows: Any, reseeded: Any) -> Iterator[str]:
    """Training magnifies rounding, so the system may change a prediction, but by less than the seed does."""
    rows, windows_rows, reseeded_rows = (answer[0]["tables"]["rows"] for answer in (linux, windows, reseeded))
    names = [[row["name"] for row in table] for table in (rows, windows_rows)]
    if names[0] != names[1]:
        yield "the rows differ"
        return
    for column in _TRAINED_COLUMNS:
        by_system, by_seed = (_distance(rows, other, column) for other in (windows_rows, reseeded_rows))
        if by_system > max(by_seed, TOLERANCE):
            yield f"“{column}” moves by {by_system:.2g} with the system, and {by_seed:.2g} with the seed"


def _distance(rows: list[Any], others: list[Any], column: str) -> float:
    """The root mean square difference."""
    return math.dist([row[column] for row in rows], [row[column] for row in others]) / math.sqrt(len(rows))
