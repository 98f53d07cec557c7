"""Makes several columns of one: the options of a multi-select answer, or the numbers of "126/82"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.progress import Progress
from messages import Message, Notice, msg, plural, shortened
from tables.name_keys import name_key
from tables.rows import derived, replaced, unused_name
from tables.steps.base import Outcome, TableStep, TakenNames, check_size
from tables.table import Column, Table
from tables.typed_numbers import matched_number

_NUMBER = r"\s*(\d+(?:[.,]\d+)?)\s*"
_PAIR = re.compile(rf"{_NUMBER}(?:[/\\]|на){_NUMBER}\D*")


@dataclass(frozen=True)
class SplitOptions(TableStep):
    """A column "Question: option" of 1 and 0 for each option. They are empty where the answer is."""

    column: str
    separator: str
    options: tuple[str, ...]

    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    def sentence(self, titles: Sequence[str]) -> Message:
        return msg(
            "Split “{name}” into a column for each option: {options}.", name=self.column, options=self.options
        )

    def apply(self, table: Table, progress: Progress) -> Outcome:
        column = table.column(self.column)
        check_size(len(table), len(table.columns) - 1 + len(self.options))
        labels, mark = column.labels, self.separator
        ticked = np.zeros((len(self.options), len(labels.names) + 1))
        ticked[:, -1] = np.nan
        other = np.zeros(len(labels.names) + 1, dtype=bool)
        # An option may hold the separator, and so another option: the longest is found first.
        options = sorted(enumerate(map(name_key, self.options)), key=lambda option: -len(option[1]))
        for code, answer in enumerate(labels.names):
            if not code % 1000:
                progress(code / len(labels.names))
            rest = f"{mark}{name_key(answer)}{mark}"
            for index, option in options:
                if f"{mark}{option}{mark}" in rest:
                    ticked[index, code], rest = 1, rest.replace(f"{mark}{option}{mark}", mark)
            other[code] = bool(rest.strip(mark))
        taken = TakenNames(table.names)
        columns = [
            derived(column, taken.add(f"{column.name}: {option}"), values[labels.codes])
            for option, values in zip(self.options, ticked, strict=True)
        ]
        notices = []
        if len(rows := np.flatnonzero(other[labels.codes])):
            text = plural(
                "In “{name}”, {count:,} answer names something besides these options, as in {cell}.",
                "In “{name}”, {count:,} answers name something besides these options, as in {cell}.",
                count=len(rows),
                name=column.name,
                cell=table.locate(int(rows[0]), column),
            )
            notices.append(Notice("other_options", text))
        return Outcome(replaced(table, column.name, *columns), tuple(notices))


@dataclass(frozen=True)
class SplitNumbers(TableStep):
    column: str
    first: str
    second: str

    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    def sentence(self, titles: Sequence[str]) -> Message:
        return msg(
            "Split “{name}” into “{first}” and “{second}”.",
            name=self.column,
            first=self.first,
            second=self.second,
        )

    def apply(self, table: Table, progress: Progress) -> Outcome:
        column = table.column(self.column)
        pairs = number_pairs(column)
        taken = [name for name in table.names if name != column.name]
        first = derived(column, unused_name(self.first, taken), pairs[:, 0].copy())
        second = replace(
            first, name=unused_name(self.second, [*taken, first.name]), numbers=pairs[:, 1].copy()
        )
        notices = []
        if len(rows := np.flatnonzero((column.labels.codes >= 0) & np.isnan(pairs[:, 0]))):
            text = plural(
                "In “{name}”, {count:,} cell is not two numbers and counts as missing: {cells}.",
                "In “{name}”, {count:,} cells are not two numbers and count as missing: {cells}.",
                count=len(rows),
                name=column.name,
                cells=shortened((table.locate(int(row), column) for row in rows), len(rows)),
            )
            told = plural(
                "{count:,} value could not be read, and counts as missing.",
                "{count:,} values could not be read, and count as missing.",
                count=len(rows),
            )
            notices.append(Notice("not_two_numbers", text, "warning", told))
        return Outcome(replaced(table, column.name, first, second), tuple(notices))


def number_pairs(column: Column) -> np.ndarray:
    """Rows × 2, with NaN where a cell is not two numbers."""
    pairs = np.full((len(column.labels.names) + 1, 2), np.nan)
    for code, text in enumerate(column.labels.names):
        if found := _PAIR.fullmatch(text):
            pairs[code] = list(map(matched_number, found.groups()))
    return pairs[column.labels.codes]
