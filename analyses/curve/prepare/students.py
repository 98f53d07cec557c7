"""Turns a table into checked samples, and counts every row that is left out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.curve.bins import numbered
from algorithms.curve.outliers import far_inputs, far_outcomes
from algorithms.curve.sample import GradeSample
from analyses.curve.model import NO_FORECAST, StudentRows
from analyses.curve.model_parts import HeldFactor
from analyses.curve.prepare.checks import check_choice, check_sample, check_size, paired_lowest
from analyses.curve.prepare.held import held_factor, indicators, level_codes
from analyses.curve.prepare.persons import combined, find_persons, lowest_of_blocks, repeat_notices
from analyses.curve.settings import Settings
from analyses.people.lists import carried_from
from messages import Notice, msg, plural
from tables.name_keys import group_key
from tables.table import Column, Labels, Table, natural_key

_NOTABLE_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class Students:
    input: str
    outcomes: tuple[str, ...]
    factors: tuple[str, ...]
    quantities: tuple[str, ...]
    quantity_means: Floats
    cells: tuple[tuple[str, ...], ...]
    # For each outcome column.
    samples: tuple[GradeSample, ...]
    # For each sample: a number that the rows of one student in one cell share.
    persons: tuple[Ints, ...]
    people: StudentRows
    notices: tuple[Notice, ...]
    held: tuple[HeldFactor, ...]
    # (row, block): the rows of each sample.
    fitted: Bools
    lowest_columns: tuple[str, ...]


def read_students(table: Table, settings: Settings) -> Students:
    input_name, outcome_names = check_choice(table, settings)
    quantities = settings.quantities or ()
    factors = tuple(name for name in settings.factors or () if name not in quantities)
    inputs, outcomes = table.numeric(input_name).numbers, table.matrix(outcome_names)
    numbers, groups = table.matrix(quantities), [group_labels(table.column(name)) for name in factors]
    for name in (input_name, *outcome_names, *quantities):
        check_size(table.column(name))

    usable, notices = complete_rows(table, (input_name, *quantities), dict(zip(factors, groups, strict=True)))
    names_of = table.column(settings.name).labels if settings.name else None
    persons = find_persons(names_of, inputs)
    entrants = _entrants(table, settings.cohort, outcomes, persons)
    personal: list[Notice] = []
    far = _far(inputs, usable & ~entrants, far_inputs)
    personal += _far_notice(table, input_name, far)
    usable &= ~far
    earlier, fitted = usable & ~entrants, np.zeros(outcomes.shape, dtype=bool)
    for index, name in enumerate(outcome_names):
        known = usable & ~np.isnan(outcomes[:, index])
        far = _far(outcomes[:, index], known, far_outcomes)
        notices += _no_result_notice(name, int((earlier & ~known).sum()), int(earlier.sum()))
        personal += _far_notice(table, name, far)
        outcomes[far, index] = np.nan
        fitted[:, index] = known & ~far

    seen = fitted.sum(axis=1) > 0
    cells, levels, names = _cells(groups, seen, usable)
    held, number_names = [], list(quantities)
    for name in dict.fromkeys((*settings.hold_equal, settings.cohort or "")):
        if name and name not in (*quantities, *factors):
            labels = group_labels(table.column(name))
            if len((factor := held_factor(name, labels, fitted)).levels) > 1:
                held.append(factor)
                number_names += [name] * (len(factor.levels) - 1)
                numbers = np.hstack([numbers, indicators(factor, level_codes(factor, labels))])
    means = np.nanmean(numbers[seen], axis=0) if seen.any() else np.zeros(len(quantities))
    numbers = np.where(np.isnan(numbers) & usable[:, None], means, numbers)
    everyone = GradeSample(inputs, inputs, cells, levels, numbers - means)
    samples = tuple(
        everyone.with_outcomes(outcomes[:, i]).rows(fitted[:, i]) for i in range(len(outcome_names))
    )
    for name, sample in zip(outcome_names, samples, strict=True):
        check_sample(sample, input_name, name, factors, tuple(number_names))
    keys = np.arange(len(inputs)) if persons is None else persons
    if names_of is not None:
        notices += repeat_notices(settings.name or "", names_of.codes[seen], keys[seen])
    keys = keys if persons is None else combined(persons, cells)
    lowest_names = paired_lowest(table, outcome_names, settings.lowest) if settings.lowest else ()
    people = StudentRows(
        names_of.texts() if names_of else None,
        table.source_rows,
        inputs,
        outcomes,
        numbers,
        cells,
        tuple(personal),
        persons,
        carried_from(table, settings.carry or ()),
        entrants if entrants.any() else None,
        lowest_of_blocks(table, lowest_names, outcomes, persons, cells),
    )
    return Students(
        input_name,
        outcome_names,
        factors,
        quantities,
        means,
        names,
        samples,
        tuple(keys[rows] for rows in fitted.T),
        people,
        tuple(notices),
        tuple(held),
        fitted,
        lowest_names,
    )


def _entrants(table: Table, cohort: str | None, outcomes: Floats, persons: Ints | None) -> Bools:
    """The students of the years after the last that has any result. Other blanks may be no-shows."""
    has_result = np.isfinite(outcomes).sum(axis=1) > 0
    years = group_labels(table.column(cohort)).codes if cohort else np.full(len(table), -1)
    last = years[has_result].max(initial=-1)
    is_new: Bools = (years > last) & (last >= 0)
    return is_new if persons is None else is_new & ~np.isin(persons, persons[has_result])


def group_labels(column: Column) -> Labels:
    """The column's groups in a fixed order. A group is named by its commonest spelling."""
    labels = column.labels
    if column.text is None:
        return labels
    uses = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.names))
    commonest = {
        group_key(labels.names[code]): labels.names[code] for code in np.argsort(uses, kind="stable")
    }
    places = {
        key: place for place, key in enumerate(sorted(commonest, key=lambda key: (natural_key(key), key)))
    }
    codes = np.array([*(places[group_key(name)] for name in labels.names), -1])[labels.codes]
    return Labels(codes, tuple(commonest[key] for key in places))


def complete_rows(
    table: Table, numeric: tuple[str, ...], groups: dict[str, Labels]
) -> tuple[Bools, list[Notice]]:
    """The rows that have all that a forecast needs, and a notice for each column that cost some."""
    present = {name: ~np.isnan(table.column(name).numbers) for name in numeric}
    present |= {name: labels.codes >= 0 for name, labels in groups.items()}
    usable, notices = np.ones(len(table), dtype=bool), []
    for name, known in present.items():
        if lost := int((usable & ~known).sum()):
            text = plural(
                "{count:,} row has no value in “{name}” and was left out.",
                "{count:,} rows have no value in “{name}” and were left out.",
                count=lost,
                name=name,
            )
            notices.append(Notice("missing_values", text, "warning" if lost > 0.1 * len(table) else "info"))
        usable &= known
    return usable, notices


def _cells(
    groups: list[Labels], seen: Bools, usable: Bools
) -> tuple[Ints, Ints, tuple[tuple[str, ...], ...]]:
    """Each row's cell, each cell's levels, and its names. Only groups with a result make cells."""
    keys = np.zeros(len(seen), dtype=np.int64)
    for labels in groups:
        keys = numbered(keys * (len(labels.names) + 1) + labels.codes + 1)[1]
    occupied, which = numbered(keys[seen])
    cell_of = np.full(len(seen) + 1, -1)
    cell_of[occupied] = np.arange(len(occupied))
    examples = np.empty(len(occupied), dtype=np.int64)
    examples[which] = np.flatnonzero(seen)
    levels = np.zeros((len(examples), len(groups)), dtype=np.int64)
    for index, labels in enumerate(groups):
        levels[:, index] = np.unique(labels.codes[examples], return_inverse=True)[1]
    names = tuple(tuple(labels.names[labels.codes[row]] for labels in groups) for row in examples)
    return np.where(usable, cell_of[keys], NO_FORECAST), levels, names


def _far(values: Floats, among: Bools, test: Callable[[Floats], Bools]) -> Bools:
    far = np.zeros(len(values), dtype=bool)
    if among.any():
        far[among] = test(values[among])
    return far


def _far_notice(table: Table, name: str, far: Bools) -> list[Notice]:
    if not far.any():
        return []
    rows = np.flatnonzero(far)
    text = plural(
        "{count:,} value of “{name}” lies far from all the others and was left out. Check it: "
        "{value} in {cell}.",
        "{count:,} values of “{name}” lie far from all the others and were left out. "
        "Check them, beginning with {value} in {cell}.",
        count=len(rows),
        name=name,
        value=float(table.column(name).numbers[rows[0]]),
        cell=table.address(int(rows[0]), name),
    )
    for_readers = plural(
        "{count:,} value of “{name}” lies far from all the others and was left out.",
        "{count:,} values of “{name}” lie far from all the others and were left out.",
        count=len(rows),
        name=name,
    )
    return [Notice("far_values", text, "warning", for_readers)]


def _no_result_notice(name: str, count: int, rows: int) -> list[Notice]:
    text = plural(
        "{count:,} row has no result in “{name}”: it has a forecast but no part in the curves. If a blank "
        "means a no-show, enter 0, or the chance of missing the pass mark will be too low.",
        "{count:,} rows have no result in “{name}”: they have forecasts but no part in the "
        "curves. If a blank "
        "means a no-show, enter 0, or the chance of missing the pass mark will be too low.",
        count=count,
        name=name,
    )
    level: Literal["warning", "info"] = "warning" if count > _NOTABLE_SHARE * rows else "info"
    for_readers = msg(
        "Rows with no result in “{name}” take no part in the curves: {count:,} of {rows:,}. If they are "
        "no-shows, the risk of failure is understated.",
        count=count,
        rows=rows,
        name=name,
    )
    return [Notice("missing_results", text, level, for_readers)] if count else []
