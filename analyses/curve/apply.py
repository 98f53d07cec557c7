"""Forecasts for new students from a saved model."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.arrays import Ints
from algorithms.progress import SILENT, Progress
from analyses.curve.estimate.cohort import check_of, cohort_of, student_rows, with_student_count
from analyses.curve.model import NO_FORECAST, Model, StudentRows
from analyses.curve.model_parts import HeldFactor
from analyses.curve.prepare.checks import check_any_complete, check_size
from analyses.curve.prepare.held import indicators, level_codes
from analyses.curve.prepare.new_groups import assign_cells
from analyses.curve.prepare.new_scores import check_scale, extrapolation_notices, implausible, shift_notices
from analyses.curve.prepare.persons import find_persons, lowest_of_blocks
from analyses.curve.prepare.students import complete_rows, group_labels
from analyses.people.lists import carried_from
from messages import Notice, msg, plural
from tables.table import Table

_ABOUT_THE_FIT = ("reliability_raised", "not_converged", "few_rows", "reversed_scale")


def apply(model: Model, table: Table, progress: Progress = SILENT) -> Model:
    inputs, quantities = table.numeric(model.input).numbers, table.matrix(model.quantities)
    for name in model.quantities:
        check_size(table.column(name))
    groups = {name: group_labels(table.column(name)) for name in model.factors}
    usable, notices = complete_rows(table, (model.input, *model.quantities), groups)
    check_any_complete(table, (model.input, *model.quantities, *groups), usable)
    check_scale(model, inputs[usable])
    far = usable & implausible(model, inputs)
    usable &= ~far
    model, cells = assign_cells(model, list(groups.values()), usable)
    cells = np.where(usable, cells, NO_FORECAST)
    held = [indicators(factor, _held_codes(factor, table)) for factor in model.held]
    quantities = np.hstack([quantities, *held])
    quantities = np.where(np.isnan(quantities) & usable[:, None], model.quantity_means, quantities)
    outcomes = np.column_stack([
        table.numeric(block.name).numbers if table.find(block.name) else np.full(len(table), np.nan)
        for block in model.blocks
    ])  # fmt: skip
    progress(0.3)
    named = table.find(model.name_column) if model.name_column else None
    labels = named.labels if named else None
    persons = find_persons(labels, inputs)
    # Means alone would give too few failures, so results need their lowest too.
    lowest = lowest_of_blocks(table, model.lowest_columns, outcomes, persons, cells)
    people = StudentRows(
        labels.texts() if labels else None,
        table.source_rows,
        inputs,
        outcomes,
        quantities,
        cells,
        (),
        persons,
        carried_from(table, model.carry),
        lowest=lowest,
    )
    rows = student_rows(people)
    notices += extrapolation_notices(model, inputs[rows], cells[rows], int(far.sum()))
    notices += [*_new_value_notices(model, cells[rows]), *shift_notices(model, inputs[rows])]
    notices += _held_notices(model, table, rows)
    blocks = tuple(
        replace(
            block,
            cohort=cohort_of(block.worst_forecast, people, model.quantity_means),
            check=check_of(block.forecast, people, index, model.quantity_means),
            bands=None,
            entrants=None,
        )
        for index, block in enumerate(model.blocks)
    )
    kept = tuple(notice for notice in model.notices if notice.code in _ABOUT_THE_FIT)
    return with_student_count(
        replace(model, blocks=blocks, people=people, notices=(*notices, *kept), applied=True)
    )


def _held_codes(factor: HeldFactor, table: Table) -> Ints:
    """A table that lacks the column has no known value in any row."""
    column = table.find(factor.name)
    return np.full(len(table), -1) if column is None else level_codes(factor, group_labels(column))


def _held_notices(model: Model, table: Table, rows: Ints) -> Iterator[Notice]:
    for factor in model.held:
        if factor is not model.cohorts and (count := int((_held_codes(factor, table)[rows] < 0).sum())):
            text = msg(
                "Students with no known value of “{factor}” are forecast as the average: {count:,} of "
                "{rows:,}.",
                factor=factor.name,
                count=count,
                rows=len(rows),
            )
            yield Notice("new_values", text, "warning" if 2 * count > len(rows) else "info")


def _new_value_notices(model: Model, cells: Ints) -> Iterator[Notice]:
    for index, factor in enumerate(model.factors):
        is_new = np.array([*(not names[index] for names in model.cells), False])
        if count := int(is_new[cells].sum()):
            text = plural(
                "{count:,} student has a value of “{factor}” that the curves do not cover. The forecast "
                "keeps the student’s other groups, and averages over “{factor}”.",
                "{count:,} students have a value of “{factor}” that the curves do not cover. The forecast "
                "keeps their other groups, and averages over “{factor}”.",
                count=count,
                factor=factor,
            )
            yield Notice("new_values", text)
