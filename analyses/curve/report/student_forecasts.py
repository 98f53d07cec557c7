"""Each student's forecast beside their result."""

from dataclasses import dataclass, fields, replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints
from analyses.curve.model import NO_FORECAST, Model, StudentRows
from analyses.curve.prepare.persons import combined
from analyses.curve.report.measures import Outlook, Predictions
from analyses.curve.report.view import View
from analyses.people.privacy import SMALLEST_GROUP

AS_EXPECTED, FAR_BELOW, FAR_ABOVE, IN_HEAP, NO_RESULT, LEFT_OUT, BEYOND_DATA = range(7)


@dataclass(frozen=True, eq=False)
class StudentForecasts:
    """An entry for each row of the table and each block, with a row's blocks side by side."""

    rows: Ints
    blocks: Ints
    # An index into the view's levels, or -1.
    levels: Ints
    inputs: Floats
    outcomes: Floats
    # The results that the pass mark applies to.
    judged: Floats
    predictions: Predictions
    statuses: Ints
    # The share of ordinary students whom chance alone would mark as far from expectation.
    chance_share: float
    # By row of the table; empty where no column names the students.
    names: NDArray[np.object_]


# By model: the forecasts with no risks, the rows that have one, and each block's outlook for those rows.
_KNOWN = WeakKeyDictionary[Model, tuple[StudentForecasts, Ints, list[Outlook]]]()


def student_forecasts(view: View, people: StudentRows) -> StudentForecasts:
    if view.model not in _KNOWN:
        _KNOWN[view.model] = _without_risks(view, people)
    forecasts, rows, outlooks = _KNOWN[view.model]
    risks = np.full(people.outcomes.shape, np.nan)
    for index, (block, outlook) in enumerate(zip(view.model.blocks, outlooks, strict=True)):
        risks[rows, index] = outlook.at(block.bar(view.mark)).risk
    return replace(forecasts, predictions=replace(forecasts.predictions, risk=risks.ravel()))


def _without_risks(view: View, people: StudentRows) -> tuple[StudentForecasts, Ints, list[Outlook]]:
    model = view.model
    shape = len(people.inputs), len(model.blocks)
    columns = np.full((len(fields(Predictions)), *shape), np.nan)
    statuses = np.full(shape, LEFT_OUT)
    level_of = np.full((len(model.cells) - NO_FORECAST, shape[1]), -1)
    for level in view.levels:
        level_of[level.cell, level.block_index] = level.index
    # A small sample cannot show what is as rare as one in a hundred.
    tail = 0.01 if min(block.counts.sum() for block in model.blocks) >= 200 else 0.025
    kept = np.flatnonzero(people.cells != NO_FORECAST)
    scores, numbers = people.inputs[kept], people.quantities[kept] - model.quantity_means
    beyond = (scores < view.grid[0]) | (scores > view.grid[-1])
    outlooks = [Outlook.of(block, scores, people.cells[kept], numbers) for block in model.blocks]
    for index, outlook in enumerate(outlooks):
        chances, outcomes = outlook.single, people.outcomes[kept, index]
        columns[:, kept, index] = list(vars(outlook.found).values())
        as_low, as_high = chances.tails(np.nan_to_num(outcomes))
        tests = [beyond, np.isnan(outcomes), outcomes == chances.floor, as_low < tail, as_high < tail]
        statuses[kept, index] = np.select(
            tests, [BEYOND_DATA, NO_RESULT, IN_HEAP, FAR_BELOW, FAR_ABOVE], AS_EXPECTED
        )
    rows, blocks = np.indices(shape).reshape(2, -1)
    forecasts = StudentForecasts(
        rows,
        blocks,
        level_of[people.cells].ravel(),
        people.inputs[rows],
        people.outcomes.ravel(),
        np.column_stack([block.judged(people, index) for index, block in enumerate(model.blocks)]).ravel(),
        Predictions(*columns.reshape(len(columns), -1)),
        statuses.ravel(),
        2 * tail,
        np.array(people.names or (), dtype=object),
    )
    return forecasts, kept, outlooks


@dataclass(frozen=True, eq=False)
class Deciles:
    """Students with a result, cut by entrance score into up to ten equal groups: a check on the chances."""

    scores: Floats
    students: Floats
    observed_failures: Floats
    expected_failures: Floats
    # None where students have several results, since the heap's chance is that of a single one.
    observed_heap: Floats | None


def worst_results(view: View, forecasts: StudentForecasts, *, by_group: bool) -> Ints:
    """The entry of each student's worst result, in the level in focus or else in the block shown.

    With `by_group`, a student who is in several groups has an entry for each.
    """
    chosen = forecasts.statuses < NO_RESULT
    if not by_group:
        chosen |= (forecasts.statuses == NO_RESULT) & ~np.isnan(forecasts.judged)
    chosen &= forecasts.blocks == view.block_index
    if view.focus is not None:
        chosen &= forecasts.levels == view.focus.index
    entries, people = np.flatnonzero(chosen), view.model.people
    if people is None or people.persons is None:
        return entries
    entries = entries[np.argsort(view.block.oriented(forecasts.judged[entries]), kind="stable")]
    keys = people.persons[forecasts.rows[entries]]
    keys = combined(keys, forecasts.levels[entries]) if by_group else keys
    return entries[np.unique(keys, return_index=True)[1]]


def deciles_of(view: View, forecasts: StudentForecasts) -> Deciles | None:
    chosen = worst_results(view, forecasts, by_group=True)
    inputs, count = forecasts.inputs[chosen], min(10, len(chosen) // 20)
    if count < 2:
        return None
    groups = np.searchsorted(np.quantile(inputs, np.arange(1, count) / count), inputs)
    students = np.bincount(groups)
    enough = students >= SMALLEST_GROUP

    failed = view.block.failures(forecasts.judged[chosen], view.mark)

    def means(values: Floats) -> Floats:
        return np.bincount(groups, values)[enough] / students[enough]

    return Deciles(
        means(inputs),
        students[enough].astype(float),
        means(np.zeros(len(chosen)) if failed is None else failed.astype(float)),
        means(forecasts.predictions.risk[chosen]),
        None if view.block.has_repeats else means(1.0 * (forecasts.statuses[chosen] == IN_HEAP)),
    )
