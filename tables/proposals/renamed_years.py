"""Asks about the league tables of different years whose columns are named differently."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from algorithms.arrays import Ints
from algorithms.places import competition_places
from messages import msg
from tables.column_matches import likely_columns
from tables.keys import key_codes
from tables.name_keys import name_key
from tables.proposals.questions import DataQuestion, adding
from tables.replay import Replay
from tables.steps import LeaveOut, NewName, Rename, Stack
from tables.steps.base import Tables
from tables.table import Column, Table
from tables.titles import period_in

_EARLIER = re.compile(r"\b(previous|prior|last|прошл|предыд)", re.IGNORECASE)
_FEWEST_ROWS = 5
# As a share of the gap between two different institutions.
_LARGEST_GAP, _LARGEST_ASKED_GAP = 0.6, 0.8
_MOST_OFFERED = 4


def ask_about_years(done: Replay, units: Mapping[int, Column], period: str) -> DataQuestion:
    """`units` has each table's column of names, the latest year last."""
    *earlier, latest = units
    names = _new_names(done.stages[-1], units)
    renames = [
        Rename(tuple(NewName(*pair) for pair in names[at].items()), table=at) for at in earlier if names[at]
    ]
    text = msg(
        "{files} are of different years, and their columns are named differently. "
        "Judging by the values, these may be the same: {pairs}.",
        files=tuple(done.titles[at] for at in units),
        pairs=tuple(dict.fromkeys(f"{each.old} = {each.new}" for step in renames for each in step.names))
        or ("—",),
    )
    stack = Stack(tuple(units), period, None, units[latest].name)
    label = msg("Take them as the same, and put the years one under another.")
    choices = (
        adding(done, "stack", *renames, stack, label=label),
        *(adding(done, f"leave-out{at + 1}", LeaveOut(at)) for at in units),
    )
    return DataQuestion(f"combine{max(units) + 1}", text, choices)


def _new_names(tables: Tables, units: Mapping[int, Column]) -> dict[int, dict[str, str]]:
    """For each earlier table, the latest one's names for its columns.

    Values drift, so a column is compared with the nearest later year that has the other one.
    """
    *earlier, last = units
    latest = tables[last]
    known = {column.name: (column, units[last]) for column in latest.columns}
    own = {column.name for column in _of_its_year(latest)}
    found = {}
    for at in reversed(earlier):
        table, unit = tables[at], units[at]
        names = {} if table.find(units[last].name) else {unit.name: units[last].name}
        old = [c for c in _of_its_year(table) if period_in(c.name) or latest.find(c.name) is None]
        new = [name for name in own if period_in(name) or table.find(name) is None]
        rows = {other: _shared_rows(unit, other) for other in {known[name][1] for name in new}}
        gaps = (
            (_gap(column, known[name][0], rows[known[name][1]]), column.name, name)
            for column in old
            for name in new
        )
        for gap, name, other in sorted(gaps):
            if gap <= _LARGEST_GAP and name not in names and other not in names.values():
                names[name] = other
        for name in own:
            old_name = next((each for each in names if names[each] == name), name)
            if (column := table.find(old_name)) and (old_name in names or not period_in(name)):
                known[name] = column, unit
        found[at] = names
    return found


def renamed_columns(
    wanted: Sequence[str], table: Table, later: Sequence[Table], unit: str
) -> dict[str, list[str]]:
    """For each of `wanted`, which `table` lacks and the last of `later` has, the columns that may be it.

    Such a column orders the same units much as the wanted one does in the nearest table that has it, or has
    too few values to tell and a likely header. It is offered only for the name that it fits best.
    """
    from rapidfuzz import fuzz, utils

    free = [column for column in _of_its_year(table) if later[-1].find(column.name) is None]
    rows = {other: _shared_rows(table.column(unit), other.column(unit)) for other in later if free and wanted}
    fits = []
    for name in wanted if free else ():
        other = next(each for each in later if each.find(name))
        if (target := other.column(name)) not in _of_its_year(other):
            continue
        likely = likely_columns(name, table, earlier=later[-1])
        for column in (each for each in free if (each.kind == "text") == (target.kind == "text")):
            gap = _gap(column, target, rows[other], by_order=True)
            if gap <= _LARGEST_GAP or (column.name in likely and not _LARGEST_ASKED_GAP < gap < np.inf):
                header = fuzz.token_set_ratio(name, column.name, processor=utils.default_process) / 100
                fits.append((min(gap, 1) - header, column.name, name))
    best: dict[str, str] = {}
    for _, old, name in sorted(fits):
        best.setdefault(old, name)
    return {name: [old for old in best if best[old] == name][:_MOST_OFFERED] for name in wanted}


def _of_its_year(table: Table) -> list[Column]:
    """Last year's place would match too well."""
    year = period_in(table.source)
    return [c for c in table.columns if period_in(c.name) in (None, year) and not _EARLIER.search(c.name)]


def _shared_rows(first: Column, second: Column) -> Ints:
    """The rows of the names that both columns have: (2, names)."""
    left, right = ({name_key(n): at for at, n in enumerate(c.labels.texts())} for c in (first, second))
    pairs = [(at, right[name]) for name, at in left.items() if name and name in right]
    return np.array(pairs, dtype=np.int64).reshape(-1, 2).T


def _gap(first: Column, second: Column, rows: Ints, *, by_order: bool = False) -> float:
    """How far one unit's two values are apart, as a share of that for two units. Infinite if unknown."""
    if worded := first.kind == second.kind == "text":
        codes, _ = key_codes([first], [second])
        sides = [np.where(each >= 0, each, np.nan) for each in codes]
    else:
        sides = [column.numbers if column.low is None else column.low for column in (first, second)]
    left, right = sides[0][rows[0]], sides[1][rows[1]]
    both = ~np.isnan(left) & ~np.isnan(right)
    if both.sum() < _FEWEST_ROWS:
        return np.inf
    left, right = left[both], right[both]
    if by_order and not worded:
        left, right = competition_places(left), competition_places(right)
    shuffled = np.random.default_rng(0).permutation(right)
    gap, chance = ((left != side if worded else np.abs(left - side)).mean() for side in (right, shuffled))
    return float(gap / chance) if chance else np.inf
