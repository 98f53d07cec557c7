"""Forecasts for the people in a model."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.smoothing.chances import Chances
from algorithms.smoothing.forecast import Forecast, Outlook
from analyses.curve.model import NO_FORECAST, Cohort, People


def outlook_of(forecast: Forecast, people: People, quantity_means: Floats) -> tuple[Ints, Outlook]:
    """The rows that have a forecast, and that forecast."""
    rows = np.flatnonzero(people.cells != NO_FORECAST)
    return rows, forecast.outlook(
        people.inputs[rows], people.cells[rows], people.quantities[rows] - quantity_means
    )


def cohort_of(forecast: Forecast, people: People, quantity_means: Floats) -> Cohort:
    rows, outlook = outlook_of(forecast, people, quantity_means)
    count = len(forecast.means.curves)
    cells = people.cells[rows] % count
    return Cohort(
        np.bincount(cells, minlength=count), Chances(forecast, outlook).expected_below(cells, count)
    )
