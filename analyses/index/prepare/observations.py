"""Turns a long table into periods by units by indicators, and names any cell that cannot be used."""

from dataclasses import replace
from datetime import date

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.index.level_shifts import typical_size
from analyses.index.grid_rows import Indicator
from analyses.index.model import Observations, Unranked
from analyses.index.prepare.unit_names import read_units
from messages import Message, Notice, Problem, msg, plural
from sheets.cells.periods import LAST_YEAR
from tables.period_axis import PeriodAxis, read_periods
from tables.table import Table

_LARGEST_VALUE = 1e300
# Periods times units may exceed the number of rows this many times, beyond a small panel.
_SPARSEST = 10
_SMALL_PANEL = 50_000
_CELLS_NAMED = 3
_BASE_PRICES = 100.0
_USUAL_RATES = (1.0, 1000.0, 100_000.0)


def periods_of(table: Table, period: str | None) -> PeriodAxis:
    """A table with no column of periods is one period, named after its source."""
    if period:
        return read_periods(table, period)
    return PeriodAxis((table.source,), np.array([np.nan]), np.zeros(len(table), dtype=np.int64))


def with_rate(table: Table, indicator: Indicator) -> Indicator:
    """Settles per how many a divided indicator is given: the fewest that make its usual value 0.5 or more."""
    if not indicator.divide_by or indicator.per is not None:
        return indicator
    # The user's optimum and goalposts are in the units that they saw or meant.
    if indicator.direction == "optimum" or indicator.minimum is not None or indicator.maximum is not None:
        return replace(indicator, per=1.0)
    with np.errstate(all="ignore"):
        size = typical_size(
            table.numeric(indicator.column).numbers / table.numeric(indicator.divide_by).numbers
        )
    return replace(
        indicator, per=next((per for per in _USUAL_RATES if not size * per < 0.5), _USUAL_RATES[-1])
    )


def observations(
    table: Table, unit: str, axis: PeriodAxis, wanted: Bools, indicators: tuple[Indicator, ...]
) -> tuple[Observations, list[Notice]]:
    """The rows of the `wanted` periods, with gaps left as they are."""
    units, unit_codes, renamings = read_units(table.column(unit), axis.codes)
    labelled = (unit_codes >= 0) & (axis.codes >= 0)
    used = np.flatnonzero(labelled & np.append(wanted, False)[axis.codes])
    if len(used) == 0:
        raise Problem("no_rows", msg("No row has both a name in “{unit}” and a period.", unit=unit))
    kept_periods, periods = np.unique(axis.codes[used], return_inverse=True)
    kept_units, positions = np.unique(unit_codes[used], return_inverse=True)
    if len(kept_periods) * len(kept_units) > max(_SMALL_PANEL, _SPARSEST * len(used)):
        text = msg(
            "The names in “{unit}” hardly repeat from period to period. Check the unit and period columns.",
            unit=unit,
        )
        raise Problem("not_a_panel", text)
    rows = np.full((len(kept_periods), len(kept_units)), -1, dtype=np.int64)
    rows[periods, positions] = used
    repeated = np.flatnonzero(rows[periods, positions] != used)
    if len(repeated) and axis.names == (table.source,):
        text = msg(
            "“{unit}” has more than one row, and no column of periods was found among: {names}. "
            "Choose the column that holds them, or keep one row for each participant.",
            unit=units[unit_codes[used[repeated[0]]]],
            names=table.names,
        )
        raise Problem("no_period_column", text)
    if len(repeated):
        first, second = int(used[repeated[0]]), int(rows[periods[repeated[0]], positions[repeated[0]]])
        text = msg(
            "“{unit}” has two rows for {period}, at {first} and {second}. Remove or rename one of them, "
            "or check the unit and period columns.",
            unit=units[unit_codes[first]],
            period=axis.names[axis.codes[first]],
            first=table.address(first, unit),
            second=table.address(second, unit),
        )
        raise Problem("repeated_unit", text)
    values = np.full((*rows.shape, len(indicators)), np.nan)
    values[periods, positions] = np.column_stack([indicator_values(table, row, used) for row in indicators])
    data = Observations(
        tuple(units[code] for code in kept_units.tolist()),
        tuple(axis.names[code] for code in kept_periods.tolist()),
        axis.times[kept_periods],
        values,
        np.zeros(values.shape, dtype=bool),
        rows,
    )
    return data, [*_row_notices(table, unit, axis, labelled), *renamings, *_future_notices(data)]


def _future_notices(data: Observations) -> list[Notice]:
    """Some publishers run their projections on from the record, with nothing to mark the turn."""
    ahead = np.flatnonzero((data.times >= date.today().year + 1) & (data.times < LAST_YEAR + 1))
    if not len(ahead):
        return []
    readers = msg(
        "The values from {period} on are for the future, so they are forecasts or targets.",
        period=data.periods[ahead[0]],
    )
    text = msg("{problem} To rank by the record alone, choose an earlier “Last period”.", problem=readers)
    return [Notice("future_periods", text, "warning", readers)]


def indicator_values(table: Table, indicator: Indicator, rows: Ints) -> Floats:
    """The indicator in these rows, after any division."""
    name = indicator.column
    values = _numbers(table, name, rows)
    for divisor, per in ((indicator.divide_by, indicator.per or 1.0), (indicator.deflator, _BASE_PRICES)):
        if not divisor:
            continue
        divisors = _numbers(table, divisor, rows)
        if cell := _first_cell(table, divisor, rows[(divisors == 0) & ~np.isnan(values)]):
            text = msg(
                "“{name}” cannot be divided by “{divisor}”, which is 0 in cell {cell}. "
                "Correct or clear that cell.",
                name=name,
                divisor=divisor,
                cell=cell,
            )
            raise Problem("division_by_zero", text)
        with np.errstate(over="ignore"):
            values = values / divisors * per
    if cell := _first_cell(table, name, rows[np.abs(values) > _LARGEST_VALUE]):
        text = msg("“{name}” is too large to compute with in cell {cell}.", name=name, cell=cell)
        raise Problem("value_too_large", text)
    if indicator.logarithm and (cell := _first_cell(table, name, rows[values <= 0])):
        text = msg(
            "“{name}” has no logarithm in cell {cell}, where it is not above 0. "
            "Correct that cell, or turn the logarithm off.",
            name=name,
            cell=cell,
        )
        raise Problem("no_logarithm", text)
    return values


def unranked(data: Observations, cells: Bools) -> Unranked:
    """The rows of the mask `cells` (periods, units)."""
    periods, units = np.nonzero(cells)
    names = tuple(data.units[unit] for unit in units.tolist())
    return Unranked(names, tuple(data.periods[period] for period in periods.tolist()), data.values[cells])


def some_cells(table: Table, data: Observations, names: tuple[str, ...], cells: Bools) -> tuple[Message, ...]:
    """The first few of `cells`, from the latest period back, since its places are the ones shown."""
    rows = np.argwhere(cells.any(axis=2))[::-1][:_CELLS_NAMED]
    return first_cells(table, data, names, np.column_stack([rows, cells[*rows.T].argmax(axis=1)]))


def first_cells(table: Table, data: Observations, names: tuple[str, ...], cells: Ints) -> tuple[Message, ...]:
    """`cells` has rows of period, unit and indicator."""
    return tuple(
        msg(
            "{unit} in {period} ({cell})",
            unit=data.units[unit],
            period=data.periods[period],
            cell=table.address(int(data.rows[period, unit]), names[indicator]),
        )
        for period, unit, indicator in cells[:_CELLS_NAMED].tolist()
    )


def _numbers(table: Table, name: str, rows: Ints) -> Floats:
    column = table.numeric(name)
    values = column.numbers[rows]
    if cell := _first_cell(table, name, rows[column.present[rows] & np.isnan(values)]):
        text = msg(
            "“{name}” holds a range and not one number in cell {cell}. Correct or clear that cell.",
            name=name,
            cell=cell,
        )
        raise Problem("range_among_numbers", text)
    return values


def _first_cell(table: Table, name: str, rows: Ints) -> str:
    return table.address(int(rows[0]), name) if len(rows) else ""


def _row_notices(table: Table, unit: str, axis: PeriodAxis, labelled: Bools) -> list[Notice]:
    notices = []
    if not labelled.all():
        text = plural(
            "{count:,} row has no unit or no period and was left out; see {cell}.",
            "{count:,} rows have no unit or no period and were left out; the first is at {cell}.",
            count=int((~labelled).sum()),
            cell=table.address(int(np.argmin(labelled)), unit),
        )
        for_readers = msg(
            "Rows that name no participant or no period were left out: {count:,}.",
            count=int((~labelled).sum()),
        )
        notices.append(Notice("unlabelled_rows", text, "warning", for_readers))
    if axis.by_appearance:
        text = msg("The periods are taken in the order of the file: {periods}.", periods=axis.names)
        notices.append(Notice("period_order", text, "warning"))
    return notices
