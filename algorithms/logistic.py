"""From log odds to a chance."""

import numpy as np

from algorithms.arrays import Floats


def logistic(log_odds: Floats) -> Floats:
    # By tanh, which cannot overflow as exp does.
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
