"""Places in a league table."""

import numpy as np

from algorithms.arrays import Floats


def competition_places(scores: Floats, *, tolerance: float = 1e-9) -> Floats:
    """Place 1 for the highest score; ties share the better place; NaN stays NaN.

    Scores within `tolerance` tie, so that a workbook's 15 digits cannot reorder them.
    """
    known = np.sort(scores[~np.isnan(scores)])
    ahead = len(known) - np.searchsorted(known, scores + tolerance, side="right")
    return np.where(np.isnan(scores), np.nan, ahead + 1.0)
