"""Puts panels side by side, matching their rows by unit and period."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Bools
from algorithms.progress import Progress
from messages import Message, Notice, msg, plural, shortened
from tables.keys import key_codes, repeated_rows, row_of_each
from tables.rows import take
from tables.steps.base import CombiningStep, Listing, Outcome, RepeatedKey, Tables, check_size
from tables.steps.join import side_by_side, with_keys_of
from tables.steps.spellings import one_spelling
from tables.steps.stack import with_period_from_title
from tables.table import Table


@dataclass(frozen=True)
class PanelKeys:
    unit: str
    # None where the table's values hold for every period, as a region's area does.
    period: str | None = None
    # The table is of one year, named in its title. `period` is then the column to add.
    period_in_title: bool = False

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.unit, self.period) if self.period else (self.unit,)


@dataclass(frozen=True)
class JoinPanels(CombiningStep):
    """Every unit and period of every table stays."""

    # One for each of `tables`.
    panels: tuple[PanelKeys, ...]
    # Whether codes or values may prove two names one. If not, a `MatchNames` does it, with exceptions.
    by_values: bool = True

    def columns(self) -> tuple[tuple[int, str], ...]:
        return tuple(
            (position, name)
            for position, panel in zip(self.tables, self.panels, strict=True)
            for name in (panel.keys[:1] if panel.period_in_title else panel.keys)
        )

    def sentence(self, titles: Sequence[str]) -> Message:
        return msg(
            "Put {files} side by side, matching rows by {keys}.",
            files=tuple(titles[position] for position in self.tables),
            keys=max((panel.keys for panel in self.panels), key=len),
        )

    def apply(self, tables: Tables, progress: Progress) -> Outcome:
        panels = dict(zip(self.tables, self.panels, strict=True))
        # Tables with periods lay out the rows, which the others then fill.
        order = sorted(tables, key=lambda position: panels[position].period is None)
        parts, notices, likely = one_spelling(
            [_checked(position, tables[position], panels[position]) for position in order],
            [panels[position].unit for position in order],
            progress.part(0, 0.7),
            by_values=self.by_values,
        )
        main, table = panels[order[0]], parts[0]
        width = len(table.columns)
        links = []
        # All rows are laid out first, so that no file's columns are copied again for each later file.
        for done, (position, part) in enumerate(zip(order[1:], parts[1:], strict=True)):
            progress(0.7 + 0.15 * done / len(parts))
            keys = dict(zip(panels[position].keys, main.keys, strict=False))
            (left, right), count = key_codes(
                list(map(table.column, keys.values())), list(map(part.column, keys))
            )
            extra = np.flatnonzero(row_of_each(left, count)[right] < 0)
            # A unit known only from a table without periods has no row to stand in.
            extra = extra if len(keys) == len(main.keys) else extra[:0]
            check_size(len(table) + len(extra), width := width + len(part.columns) - len(keys))
            links.append((part, keys, np.concatenate([row_of_each(right, count)[left], extra])))
            table = with_keys_of(table, part, extra, keys)
        for done, (part, keys, partner) in enumerate(links):
            progress(0.85 + 0.15 * done / len(parts))
            padded = np.pad(partner, (0, len(table) - len(partner)), constant_values=-1)
            table, clashes = side_by_side(table, part, padded, padded[:0], keys)
            notices += clashes
        table = replace(
            table,
            unit_column=table.column(main.unit).name,
            period_column=table.column(main.period).name if main.period else None,
        )
        coverage, listings = _coverage(parts, [panels[position] for position in order])
        return Outcome(table, (*coverage, *notices), listings, likely)


def _checked(position: int, table: Table, panel: PanelKeys) -> Table:
    if panel.period and panel.period_in_title and table.find(panel.period) is None:
        table = with_period_from_title(table, panel.period)
    (codes,), count = key_codes([table.column(name) for name in panel.keys])
    if len(rows := repeated_rows(codes, count)):
        raise RepeatedKey(position, table, panel.keys, rows)
    return table


def _coverage(
    parts: Sequence[Table], panels: Sequence[PanelKeys]
) -> tuple[list[Notice], tuple[Listing, ...]]:
    units = [panel.unit for panel in panels]
    columns = [part.column(unit) for part, unit in zip(parts, units, strict=True)]
    codes, count = key_codes(*([column] for column in columns))
    rows = [row_of_each(each, count)[:-1] for each in codes]
    everywhere = np.all([each >= 0 for each in rows], axis=0)
    text = plural(
        "{count:,} name is found in every file.",
        "{count:,} names are found in every file.",
        count=int(everywhere.sum()),
    )
    told = None if everywhere.any() else msg("No name is found in every source table.")
    notices, listings = [Notice("panels_joined", text, "warning" if told else "info", told)], []
    # A name that occurs only outside the shared periods, as an abolished region does, has nothing to match.
    lacking = [
        (row_of_each(each[shared], count)[:-1] >= 0) & ~everywhere
        for each, shared in zip(codes, _in_shared_periods(parts, panels), strict=True)
    ]
    lone = plural(
        "For {count:,} participant, some of the sources have no data.",
        "For {count:,} participants, some of the sources have no data.",
        count=int(np.any(lacking, axis=0).sum()),
    )
    for part, unit, own, lacks in zip(parts, units, rows, lacking, strict=True):
        partial = take(part, np.sort(own[(own >= 0) & ~everywhere]), [unit])
        if len(partial):
            text = plural(
                "{count:,} name in “{file}” is missing from some other file: {names}.",
                "{count:,} names in “{file}” are missing from some other file: {names}.",
                count=len(partial),
                file=part.source,
                names=shortened(partial.columns[0].labels.texts(), len(partial)),
            )
            notices.append(Notice("unmatched_names", text, "warning" if lacks.any() else "info", lone))
            listings.append(Listing(text, partial, partial.names))
    return notices, tuple(listings)


def _in_shared_periods(parts: Sequence[Table], panels: Sequence[PanelKeys]) -> list[Bools]:
    """Each table's rows in the periods that all the tables have; every row where they share none."""
    every = [np.ones(len(part), dtype=bool) for part in parts]
    periods = [[part.column(panel.period)] for part, panel in zip(parts, panels, strict=True) if panel.period]
    if len(periods) < len(parts):
        return every
    codes, count = key_codes(*periods)
    shared = np.all([row_of_each(each, count) >= 0 for each in codes], axis=0)
    return [shared[each] for each in codes] if shared.any() else every
