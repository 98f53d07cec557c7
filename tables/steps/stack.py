"""Puts like tables one under another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.progress import Progress
from messages import Message, Notice, Problem, msg, plural
from tables.name_keys import name_key
from tables.rows import concatenate
from tables.steps.base import CombiningStep, NamePair, Outcome, Tables, check_size
from tables.steps.spellings import one_spelling
from tables.table import Column, Labels, Table
from tables.titles import period_in


@dataclass(frozen=True)
class Stack(CombiningStep):
    # The column of periods. A table that lacks it takes the year in its file's or sheet's name.
    period: str | None = None
    # A column to add, which holds the name of each row's file.
    label: str | None = None
    # The column of regions or institutions, whose names get one spelling.
    unit: str | None = None
    # Whether codes or values may prove two names one. If not, a `MatchNames` does it, with exceptions.
    by_values: bool = True

    def columns(self) -> tuple[tuple[int, str], ...]:
        return tuple((position, self.unit) for position in self.tables if self.unit)

    def sentence(self, titles: Sequence[str]) -> Message:
        files = tuple(titles[position] for position in self.tables)
        if self.period:
            return msg(
                "Put {files} one under another, with the period in “{name}”.", files=files, name=self.period
            )
        return msg("Put {files} one under another.", files=files)

    def apply(self, tables: Tables, progress: Progress) -> Outcome:
        parts = [self._marked(table) for table in tables.values()]
        check_size(sum(map(len, parts)), len({name_key(name) for part in parts for name in part.names}))
        if self.period:
            period = self.period
            parts.sort(key=lambda part: float(np.nanmax(part.column(period).numbers, initial=-np.inf)))
        notices: list[Notice] = []
        likely: tuple[NamePair, ...] = ()
        if self.unit:
            # The latest spelling is the one in use.
            parts, notices, likely = one_spelling(
                parts[::-1], [self.unit] * len(parts), progress.part(0, 0.8), by_values=self.by_values
            )
            parts.reverse()
        table = concatenate(parts, progress.part(0.8, 1))
        table = replace(
            table,
            unit_column=table.column(self.unit).name if self.unit else table.unit_column,
            period_column=table.column(self.period).name if self.period else table.period_column,
            sheet_column=table.column(self.label).name if self.label else table.sheet_column,
        )
        text = plural(
            "Together they have {count:,} row.", "Together they have {count:,} rows.", count=len(table)
        )
        notices.insert(0, Notice("stacked", text))
        if len(parts) > 1 and not self.period and not self.unit:
            text = msg("The files’ rows are taken to be different people, unless they share an identifier.")
            notices.append(Notice("stacked_as_different", text))
        for part in parts:
            if lacking := tuple(name for name in table.names if part.find(name) is None):
                text = msg(
                    "“{file}” lacks these columns, so they are empty in its rows: {names}.",
                    file=part.source,
                    names=lacking,
                )
                told = msg("Some columns are not in every source table, so their values are incomplete.")
                notices.append(Notice("stacked_columns_differ", text, "warning", told))
        return Outcome(table, tuple(notices), likely=likely)

    def _marked(self, table: Table) -> Table:
        if self.period and table.find(self.period) is None:
            table = with_period_from_title(table, self.period)
        if self.label and table.find(self.label) is None:
            labels = Labels(np.zeros(len(table), np.int64), (table.source,))
            column = Column(self.label, "text", np.full(len(table), np.nan), labels, origin=-1)
            table = replace(table, columns=(*table.columns, column))
        return table


def with_period_from_title(table: Table, name: str) -> Table:
    period = period_in(table.source)
    if period is None:
        text = msg(
            "“{file}” has no column “{name}”, and no single year in its name. Put one there.",
            file=table.source,
            name=name,
        )
        raise Problem("no_period", text)
    labels = Labels(np.zeros(len(table), np.int64), (period[1],))
    column = Column(name, "period", np.full(len(table), period[0]), labels, origin=-1)
    return replace(table, columns=(*table.columns, column))
