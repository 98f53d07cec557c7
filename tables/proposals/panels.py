"""Proposes how tables of regions or institutions are put side by side."""

from itertools import combinations

import numpy as np

from messages import msg
from tables.key_columns import keys_of
from tables.keys import key_codes
from tables.names import match_names
from tables.proposals.questions import DataQuestion, RowKind, adding
from tables.proposals.renamed_years import ask_about_years
from tables.replay import Replay
from tables.steps import JoinPanels, LeaveOut, PanelKeys, RollUp, Step, Summary
from tables.steps.roll_up import Statistic
from tables.table import Column, Table
from tables.titles import made_name, period_in

_NAMES_COMPARED = 3000


def period_column(table: Table) -> Column | None:
    if table.period_column:
        return table.column(table.period_column)
    return next((column for column in table.columns if column.kind == "period"), None)


def unit_columns(table: Table) -> list[Column]:
    """The columns that may name a row's unit, the likeliest first."""
    period = period_column(table)
    found = [
        key
        for key in keys_of(table)
        if (key.column.kind == "text" or (key.named and not key.numbers_rows))
        and key.column is not period
        and key_codes([key.column, period] if period else [key.column])[1] >= 0.8 * len(table)
    ]
    columns = [
        key.column for key in sorted(found, key=lambda key: (key.kind not in ("words", "names"), -key.values))
    ]
    known = table.find(table.unit_column) if table.unit_column else None
    return [known, *(column for column in columns if column is not known)] if known else columns


def shared_units(first: Column, second: Column) -> float:
    """The share of the shorter list of names that the other has too."""
    left, right = first.labels.names, second.labels.names
    if first.text is None or second.text is None or max(len(left), len(right)) > _NAMES_COMPARED:
        shared = len(left) + len(right) - key_codes([first], [second])[1]
    else:
        shared = len(match_names(left, right, suggest=False).certain)
    return shared / max(min(len(left), len(right)), 1)


def next_panel_join(done: Replay, row: RowKind) -> tuple[Step, ...] | DataQuestion | None:
    """None if no two tables name the same units."""
    tables = dict(sorted(done.stages[-1].items()))
    units = _common_units(tables)
    if len(units) < 2:
        return None
    periods = {position: period_column(tables[position]) for position in units}
    within = [p for p, column in periods.items() if column and (np.nan_to_num(column.numbers) % 1).any()]
    if within and len(within) < sum(column is not None for column in periods.values()):
        return _to_years(done, within[0], units[within[0]])
    # A year in the name of a file tells files apart only if they differ in it or stand beside a panel.
    years = {position: period_in(tables[position].source) for position in units}
    known = next((column.name for column in periods.values() if column), None)
    dated = known is not None or (None not in years.values() and len(set(years.values())) > 1)
    name = known or made_name(tables[min(units)], "Year", "Год")
    # An audit reads each year by the same columns, which a join of different years would leave empty.
    if row == "institution_year" and dated:
        spans = {at: periods_of(periods[at], years[at]) for at in units}
        if all(spans.values()) and not any(a & b for a, b in combinations(spans.values(), 2)):
            order = sorted(units, key=lambda at: max(spans[at]))
            return ask_about_years(done, {at: units[at] for at in order}, name)
    panels = []
    for position, unit in units.items():
        if column := periods[position]:
            panels.append(PanelKeys(unit.name, column.name))
        else:
            panels.append(
                PanelKeys(unit.name, name, True) if dated and years[position] else PanelKeys(unit.name)
            )
    return (JoinPanels(tuple(units), tuple(panels)),)


def periods_of(column: Column | None, title: tuple[float, str] | None) -> set[float]:
    if column:
        return set(np.unique(column.numbers[~np.isnan(column.numbers)]).tolist())
    return {title[0]} if title else set()


def _common_units(tables: dict[int, Table]) -> dict[int, Column]:
    candidates = {position: unit_columns(table)[:3] for position, table in tables.items()}
    best: dict[int, Column] = {}
    for main, columns in candidates.items():
        for column in columns:
            units = {main: column}
            for position in (position for position in tables if position > main):
                shares = {other: shared_units(column, other) for other in candidates[position]}
                if shares and max(shares.values()) >= 0.3:
                    units[position] = max(shares, key=shares.__getitem__)
            best = max(best, units, key=len)
            if len(best) == len(tables):
                return best
    return best


def _to_years(done: Replay, position: int, unit: Column) -> DataQuestion:
    table = done.stages[-1][position]
    period = period_column(table)
    amounts = [column.name for column in table.columns if column.kind == "number" and column is not unit]

    def rolled(statistic: Statistic) -> RollUp:
        summaries = tuple(Summary(name, name, statistic) for name in amounts)
        return RollUp((unit.name,), summaries, year_of=period.name if period else None, table=position)

    text = msg(
        "“{file}” has several rows a year, and other files have one. What is a year's value?",
        file=table.source,
    )
    choices = (
        adding(done, "mean", rolled("mean"), label=msg("The mean, as for a rate or a price")),
        adding(done, "sum", rolled("sum"), label=msg("The sum, as for births or spending")),
        adding(done, "last", rolled("last"), label=msg("The last value, as for a stock or a running total")),
        adding(done, "leave-out", LeaveOut(position)),
    )
    return DataQuestion(f"years{position + 1}", text, choices)
