"""Counts the students and their failures by entrance score, for trying cut-offs."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.curve.score_bands import safe_bands
from analyses.curve.estimate.cohort import student_rows
from analyses.curve.model import NO_FORECAST, Model, StudentRows
from analyses.curve.model_parts import ScoreBands
from analyses.curve.prepare.persons import combined
from analyses.people.privacy import SMALLEST_GROUP

EVERYONE = -1


@dataclass(frozen=True, eq=False)
class Admitted:
    """Rows of the table: one for each student in each of their cells, and one for each student."""

    in_cells: Ints
    once: Ints
    # False for new students, most of whose results are still to come.
    has_results: bool


def admitted_of(model: Model, people: StudentRows, index: int) -> Admitted:
    """A student's row is that of their worst result in this block."""
    outcomes = model.blocks[index].judged(people, index)
    forecast = people.cells != NO_FORECAST
    rows = np.flatnonzero(forecast & ~np.isnan(outcomes))
    has_results = not model.applied or 2 * len(rows) > forecast.sum()
    rows = rows if has_results else student_rows(people)
    if people.persons is None:
        return Admitted(rows, rows, has_results)
    rows = rows[np.argsort(model.blocks[index].oriented(outcomes[rows]), kind="stable")]
    keys = combined(people.persons[rows], people.cells[rows]), people.persons[rows]
    in_cells, once = (rows[np.unique(own, return_index=True)[1]] for own in keys)
    return Admitted(in_cells, once if model.distinct_students else in_cells, has_results)


def counted_bands(
    model: Model, people: StudentRows, admitted: Admitted, failures: Floats, cutoff: float
) -> ScoreBands:
    """A band for each step of the grid that a cell's scores span. `failures` are by row of the table."""
    edges = _edges(model, people.inputs[admitted.in_cells], cutoff)
    rows = admitted.in_cells[people.cells[admitted.in_cells] >= 0] if model.factors else admitted.once[:0]
    cells = np.r_[np.zeros(len(admitted.once), dtype=np.int64), people.cells[rows] + 1]
    rows, shape = np.r_[admitted.once, rows], (len(model.cells) + 1, len(edges))
    steps = (np.searchsorted(edges, people.inputs, "right") - 1)[rows]
    students, failed = (
        np.bincount(cells * len(edges) + steps, weights, shape[0] * shape[1]).reshape(shape)
        for weights in (None, failures[rows])
    )
    spanned = (students.cumsum(axis=1) > 0) & (students[:, ::-1].cumsum(axis=1)[:, ::-1] > 0)
    cells, steps = np.nonzero(spanned)
    return ScoreBands(cells - 1, edges[steps], students[spanned], failed[spanned].astype(float))


def shared_bands(
    model: Model,
    people: StudentRows,
    index: int,
    persons: Ints | None,
    mark: float | None,
    cutoff: float | None,
) -> ScoreBands | None:
    """Failures are kept for one pass mark only, since those at two marks may differ by one person."""
    block, admitted = model.blocks[index], admitted_of(model, people, index)
    rows = admitted.once
    if not len(rows):
        return None
    failed = block.failures(block.judged(people, index)[rows], mark) if admitted.has_results else None
    edges = _edges(model, people.inputs[rows], cutoff)
    steps = np.searchsorted(edges, people.inputs[rows], "right") - 1
    by_cell = model.factors and not model.distinct_students
    cells = people.cells[rows] if by_cell else np.full(len(rows), EVERYONE)
    everyone = np.ones(len(rows), dtype=bool)
    who, wanted = rows if persons is None else persons[rows], int(np.searchsorted(edges, cutoff or -np.inf))
    found = {}
    if failed is not None:
        found = safe_bands(steps, cells, who, (failed, ~failed, everyone), SMALLEST_GROUP, wanted)
    if not found:
        failed, found = None, safe_bands(steps, cells, who, (everyone,), SMALLEST_GROUP, wanted)
    if not found:
        return None

    def sums(weights: Bools) -> Floats:
        own = ((starts, everyone if cell == EVERYONE else cells == cell) for cell, starts in found.items())
        return np.concatenate(
            [
                np.bincount(np.searchsorted(starts, steps[kept], "right") - 1, weights[kept])
                for starts, kept in own
            ]
        )

    return ScoreBands(
        np.repeat(list(found), [len(starts) for starts in found.values()]),
        edges[np.concatenate(list(found.values()))],
        sums(everyone).astype(np.int64),
        None if failed is None else sums(failed).astype(float),
        None if failed is None or block.forecast.yes_no else mark,
    )


def _edges(model: Model, inputs: Floats, cutoff: float | None) -> Floats:
    """The grid and the cut-off, from a round number below which nobody scored."""
    grid, lowest = model.grid, inputs.min(initial=np.inf)
    stride = 10 * (grid[1] - grid[0])
    first = round(grid[0] - stride * np.ceil(max(grid[0] - lowest, 0) / stride), 12)
    edges = np.unique(np.r_[min(first, lowest, grid[0]), grid, [] if cutoff is None else cutoff])
    return np.compress(edges >= min(first, lowest, grid[0]), edges)
