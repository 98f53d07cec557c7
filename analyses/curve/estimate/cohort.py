"""Forecasts for the people in a model."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.curve.forecast import Forecast, PredictiveMoments
from algorithms.curve.predictive import PredictiveDistribution
from algorithms.curve.sample import GradeSample
from analyses.curve.model import NO_FORECAST, RANGE_SHARES, Cohort, Model, StudentRows
from analyses.curve.model_parts import ForecastCheck
from analyses.curve.prepare.checks import FEWEST_ROWS
from analyses.curve.prepare.persons import combined, first_rows

# Below this, the students who seem to be in several groups are namesakes with equal scores.
_OVERLAP_SHARE = 0.01


def moments_of(
    forecast: Forecast, people: StudentRows, rows: Ints, quantity_means: Floats
) -> PredictiveMoments:
    return forecast.moments(people.inputs[rows], people.cells[rows], people.quantities[rows] - quantity_means)


def cohort_of(forecast: Forecast, people: StudentRows, quantity_means: Floats) -> Cohort:
    """`forecast` is that of a student's worst result."""
    rows, count = student_rows(people), len(forecast.means.curves)
    cells, chances = (
        people.cells[rows] % count,
        PredictiveDistribution(forecast, moments_of(forecast, people, rows, quantity_means)),
    )
    students = np.bincount(cells, minlength=count)
    intakes = np.bincount(cells, people.inputs[rows], count) / np.where(students, students, np.nan)
    return Cohort(students, chances.expected_below(cells, count), intakes)


def check_of(
    forecast: Forecast, people: StudentRows, block: int, quantity_means: Floats
) -> ForecastCheck | None:
    """None until some results have arrived. A student with several counts once, by their mean."""
    rows = np.flatnonzero((people.cells != NO_FORECAST) & ~np.isnan(people.outcomes[:, block]))
    if not len(rows):
        return None
    count, observed = len(forecast.means.curves), people.outcomes[rows, block]
    moments, cells = moments_of(forecast, people, rows, quantity_means), people.cells[rows] % count
    low, high = map(PredictiveDistribution(forecast, moments).quantile, RANGE_SHARES)
    values = np.column_stack([observed, forecast.expected(moments), (low <= observed) & (observed <= high)])
    each = GradeSample(observed, observed, cells, np.arange(count)[:, None], values)
    each = each if people.persons is None else each.averaged(combined(people.persons[rows], cells))
    misses = each.within_cells(each.numbers[:, 0] - each.numbers[:, 1])
    # Ten pseudo-observations of the forecast's own scatter steady that of a small group.
    squares = np.bincount(each.cells, misses**2, count) + 10 * np.mean(moments.spreads**2)
    errors = np.sqrt(squares / (each.counts + 9) / np.where(each.counts, each.counts, np.nan))
    observed, expected, within = map(each.cell_means, each.numbers.T)
    return ForecastCheck(each.counts, observed, expected, errors, within)


def student_rows(people: StudentRows) -> Ints:
    """One row for each student who has a forecast, in each of their cells."""
    rows = first_rows(people.persons, people.cells)
    return np.compress(people.cells[rows] != NO_FORECAST, rows)


def entrant_rows(people: StudentRows) -> Ints:
    """As `student_rows`, for the entrants of a fitted table. A few blanks in an old year are no intake."""
    rows = student_rows(people.only(entrants=True))
    return rows if people.entrants is not None or len(rows) >= FEWEST_ROWS else rows[:0]


def mean_input(people: StudentRows) -> float:
    rows = student_rows(people)
    return float(people.inputs[rows[people.cells[rows] >= 0]].mean())


def with_student_count(model: Model) -> Model:
    """Counts the students once more where some are in several cells, as when the groups are courses."""
    people, count = model.people, None
    if people is not None and people.persons is not None:
        rows = student_rows(people)
        distinct = len(np.unique(people.persons[rows]))
        count = distinct if distinct < (1 - _OVERLAP_SHARE) * len(rows) else None
    return replace(model, distinct_students=count)
