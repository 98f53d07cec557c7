"""Which table a report shows, and which of its rows in what order."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from algorithms.arrays import Ints
from algorithms.audit.result import deviating
from algorithms.movement import Edition
from analyses.audit.model import AuditedTable, Model
from analyses.audit.report.history import History, history_of
from analyses.audit.report.names import find, unknown_name
from analyses.audit.settings import Question
from messages import Notice, msg


@dataclass(frozen=True, eq=False)
class View:
    model: Model
    question: Question
    # The table shown.
    index: int
    # The row of the institution in focus in each table, or None.
    rows: tuple[int | None, ...]
    # For each table, the institution of each row, with the user's pairs of names as one.
    units: tuple[Ints, ...]
    # Of names that match nothing. The pages add to it.
    unmatched: list[Notice] = field(default_factory=list)

    @property
    def history(self) -> History:
        return history_of(self.model)

    @property
    def table(self) -> AuditedTable:
        return self.model.tables[self.index]

    @property
    def row(self) -> int | None:
        return self.rows[self.index]

    @cached_property
    def editions(self) -> tuple[Edition, ...]:
        """In which the institution in focus is one unit, `unit`, under all its names."""
        editions = []
        for edition, units, row in zip(self.history.editions, self.units, self.rows, strict=True):
            own = units.copy()
            if row is not None:
                own[row] = self.unit
            editions.append(replace(edition, units=own))
        return tuple(editions)

    @cached_property
    def unit(self) -> int:
        return 1 + max(int(units.max()) for units in self.history.institutions.units)

    def found(self, wanted: Sequence[str], names: Sequence[str]) -> list[int]:
        """The positions of the `wanted` names. Each that matches none gets a notice."""
        positions = {name: find(name, names) for name in wanted}
        self.unmatched.extend(unknown_name(name) for name, position in positions.items() if position is None)
        return list(dict.fromkeys(position for position in positions.values() if position is not None))

    def found_rows(self, wanted: Sequence[str]) -> Ints:
        """Of other institutions in the table shown, by their names in any table."""
        rows = {name: rows_named(self.model, name, self.units)[self.index] for name in wanted}
        self.unmatched.extend(unknown_name(name) for name, row in rows.items() if row is None)
        others = dict.fromkeys(row for row in rows.values() if row is not None and row != self.row)
        return np.array(list(others), dtype=np.int64)


def view_of(model: Model, question: Question) -> View:
    units, unmatched = _with_pairs(model, question.other_names)
    rows = rows_named(model, question.focus, units) if question.focus else [None] * len(model.tables)
    if question.focus and all(row is None for row in rows):
        unmatched.append(unknown_name(question.focus))
    index = None
    if question.group and len(model.tables) > 1:
        index = find(question.group, [table.group or "" for table in model.tables])
        unmatched += [unknown_name(question.group)] if index is None else []
    index = _default_table(model, rows) if index is None else index
    return View(model, question, index, tuple(rows), units, unmatched)


def _with_pairs(model: Model, pairs: Sequence[str]) -> tuple[tuple[Ints, ...], list[Notice]]:
    """Each table's institutions, and a notice for each pair that cannot be one."""
    if len(model.tables) == 1:
        return (np.arange(len(model.tables[0].names)),), []
    units, notices = history_of(model).institutions.units, []
    for pair in pairs:
        name, _, other = pair.partition("=")
        first, second = (_unit_named(model, each.strip(), units) for each in (name, other))
        if min(first, second) < 0 or (first != second and any(first in at and second in at for at in units)):
            text = msg(
                "“{pair}” was not used. It should be two names from different tables, with “=” between them.",
                pair=pair,
            )
            notices.append(Notice("bad_name_pair", text, "warning"))
        else:
            units = tuple(np.where(each == first, second, each) for each in units)
    return units, notices


def _unit_named(model: Model, wanted: str, units: Sequence[Ints]) -> int:
    """-1 if it is no single institution that can be followed."""
    history = history_of(model)
    known = history.institutions.by_name.get((wanted and history.spelling(wanted)) or "", -1)
    for before, now in zip(history.institutions.units, units, strict=True):
        if len(same := now[before == known]):
            return int(same[0])
    return -1


def rows_named(model: Model, wanted: str, units: Sequence[Ints]) -> list[int | None]:
    """The row of one institution in each table."""
    if len(model.tables) == 1:
        return [find(wanted, model.tables[0].labels)]
    name, unit = history_of(model).spelling(wanted), _unit_named(model, wanted, units)
    rows: list[int | None] = []
    for table, own in zip(model.tables, units, strict=True):
        same = np.flatnonzero(own == unit)
        rows.append(table.labels.index(name) if name in table.labels else int(same[0]) if len(same) else None)
    return rows


def _default_table(model: Model, rows: Sequence[int | None]) -> int:
    """An institution's latest year or best subject. With none, the latest or first table that deviates."""
    order = list(range(len(model.tables)))[:: -1 if model.over_time else 1]
    places = {index: model.tables[index].places[row] for index in order if (row := rows[index]) is not None}
    if places:
        return (
            next(iter(places))
            if model.over_time
            else min(places, key=lambda at: np.nan_to_num(places[at], nan=np.inf))
        )
    return next((index for index in order if model.tables[index].audit.verdict == "deviations"), order[0])


def largest_gaps(table: AuditedTable) -> Ints:
    """The deviating rows: those that moved most places first, then by the size of the gap."""
    rows = np.flatnonzero(deviating(table.audit.reasons))
    standing = table.standings
    moved = np.nan_to_num(np.abs(standing.fair_places - standing.places)[rows])
    gaps = np.nan_to_num(np.abs(table.league.scores - standing.fair_scores)[rows])
    return rows[np.lexsort((-gaps, -moved))]


def excluded_rows(table: AuditedTable) -> Ints:
    """The rows that the stepwise method excluded, step by step."""
    steps = table.audit.excluded_at
    if steps is None:
        return np.empty(0, dtype=np.int64)
    rows = np.flatnonzero(steps)
    return rows[np.argsort(steps[rows], kind="stable")]
