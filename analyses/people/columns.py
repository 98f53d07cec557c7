"""Finds, by their values alone, the columns that may say which person a row is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from algorithms.arrays import Floats, Ints
from tables.table import Column, Table

# "words" are names or e-mail addresses; "code" is a text with digits; "number" could also be an amount.
Spelling: TypeAlias = Literal["words", "code", "number"]

# With fewer different values than this, a column names groups or answers.
_FEWEST_VALUES = 13
_NEARLY_ALL = 0.9
# Of one person, where nothing but a number would show it.
_MOST_ROWS = 60
_SAMPLE = 200
_TIME = re.compile(r"\d:\d\d|^\d{1,4}([-./])\d\d?\1\d{1,4}$")
_INITIAL = r"(?:[A-ZА-ЯЁ]\.\s*)"
_SURNAME = r"[A-ZА-ЯЁ][^\W\d_]+(?:-[^\W\d_]+)?"
_TITLE = r"(?:(?:Dr|Prof|Mrs?|Ms)\.?|[Дд]оц\.|[Пп]роф\.)"
_PERSONAL = re.compile(
    rf"\S+@\S+\.\w+|{_SURNAME},?\s+{_INITIAL}{{1,2}}|{_INITIAL}{{2}}{_SURNAME}"
    rf"|(?:{_SURNAME}\s+){{2}}{_SURNAME}(?:вич|вна|чна)"
    rf"|{_TITLE}\s+(?:{_INITIAL}|{_SURNAME}\s+)*{_SURNAME}(?:\s+{_INITIAL}{{1,2}})?"
)


@dataclass(frozen=True, eq=False)
class PersonColumn:
    name: str
    # For each row, a number that equal values share; -1 for an empty cell.
    codes: Ints
    spelling: Spelling
    # Different values, and filled cells.
    values: int
    rows: int
    # True where the data prove that repeated values are one person's rows.
    repeats_people: bool = False

    @property
    def nearly_unique(self) -> bool:
        return self.values >= _NEARLY_ALL * self.rows

    @property
    def certain(self) -> bool:
        """Whether equal values mean one person, or namesakes. Otherwise they may as well mean one class."""
        return self.repeats_people or self.nearly_unique


def person_columns(table: Table, fixed: str | None = None) -> tuple[PersonColumn, ...]:
    """The likeliest first. Row numbers, times and sentences are never among them.

    `fixed` names a quantity of which a person has one value, such as the entrance score. A column whose
    repeats keep it repeats people. A unique code may number submissions, so one with a few repeats leads.
    """
    found = (person_column(table, column.name, fixed) for column in table.columns if column.name != fixed)
    likely = [one for one in found if one and one.values >= _FEWEST_VALUES and _may_be_codes(table, one)]
    return tuple(
        sorted(
            likely,
            key=lambda one: (
                not one.repeats_people,
                not one.certain,
                one.rows < len(table) / 2,
                one.spelling == "number",
                one.values == one.rows,
                -one.values,
            ),
        )
    )


def person_column(table: Table, name: str, fixed: str | None = None) -> PersonColumn | None:
    """One column as a key to people, or None if its values cannot tell whether two rows are one person's."""
    column = table.column(name)
    spelling = _spelling(column)
    if spelling is None:
        return None
    codes = value_codes(column)
    rows, values = int((codes >= 0).sum()), int(codes.max()) + 1
    scores = table.find(fixed) if fixed else None
    repeats = scores is not None and pairs_agree(repeated_pairs(codes), scores.numbers)
    return PersonColumn(column.name, codes, spelling, values, rows, repeats)


def value_codes(column: Column) -> Ints:
    """For each row, a number from 0 that equal values share; -1 for an empty cell."""
    if column.text is not None or column.strays or column.low is not None:
        return column.labels.codes
    known, codes = column.present, np.full(len(column.numbers), -1)
    codes[known] = np.unique(column.numbers[known], return_inverse=True)[1]
    return codes


def is_personal(text: str) -> bool:
    """Whether only a person is so written: with initials, a patronymic or a title, or as an e-mail."""
    return _PERSONAL.fullmatch(text.strip()) is not None


def personal_share(column: Column) -> float:
    """The share of a column's first different texts that are `is_personal`."""
    texts = column.text.names[:50] if column.text else ()
    return sum(map(is_personal, texts)) / max(len(texts), 1)


def _spelling(column: Column) -> Spelling | None:
    if column.kind == "period" or column.low is not None or not column.present.any():
        return None
    if column.text is None:
        numbers = column.numbers[column.present]
        steps = np.diff(numbers)
        numbers_rows = len(steps) > 0 and bool((steps == 1).all() or (steps == -1).all())
        return None if numbers_rows or (numbers % 1 != 0).any() or numbers.min() < 0 else "number"
    texts = column.text.names[:: len(column.text.names) // _SAMPLE + 1]
    if np.mean([_TIME.search(text) is not None or len(text.split()) > 5 for text in texts]) > 0.3:
        return None
    coded = np.mean([any(map(str.isdigit, text)) and "@" not in text for text in texts])
    return "code" if coded > 0.5 else "words"


def _may_be_codes(table: Table, one: PersonColumn) -> bool:
    """Amounts and answers have a mode. Codes are uniform, or their repeats agree in another column."""
    if one.repeats_people or one.values >= 0.98 * one.rows:
        return True
    commonest = int(np.bincount(one.codes + 1)[1:].max())
    is_even = commonest <= max(4 * one.rows / one.values, 8)
    if one.spelling != "number" and (is_even or one.nearly_unique):
        return True
    if one.spelling == "number" and one.values < one.rows / 2 and not (is_even and commonest <= _MOST_ROWS):
        return False
    # In a table sorted by year, a faculty's neighbouring rows agree in it as one person's rows would.
    order = np.random.default_rng(0).permutation(len(one.codes))
    pairs = order[repeated_pairs(one.codes[order])]
    return any(pairs_agree(pairs, values) for values in other_values(table, one.name))


def other_values(table: Table, name: str) -> Iterator[Floats]:
    """Every other column as numbers, with text as its codes."""
    for column in table.columns:
        if column.name != name:
            yield (
                column.numbers if column.text is None else np.where(column.present, column.text.codes, np.nan)
            )


def repeated_pairs(codes: Ints) -> Ints:
    """(2, pairs): a sample of the pairs of rows that have one value."""
    order = np.argsort(codes, kind="stable")
    same = (np.diff(codes[order]) == 0) & (codes[order[1:]] >= 0)
    pairs = np.array([order[:-1][same], order[1:][same]])
    return pairs[:, :: pairs.shape[1] // (5 * _SAMPLE) + 1]


def pairs_agree(pairs: Ints, values: Floats, most_chance: float = 0.8) -> bool:
    """Whether the rows of each pair have the same value, as chance would not give one time in a million.

    False where two rows at random agree with a probability of `most_chance` or more.
    """
    first, second = values[pairs]
    known = ~np.isnan(first + second)
    equal = int((first == second).sum())
    if not equal or equal < 0.95 * known.sum():
        return False
    sample = values[:: len(values) // (10 * _SAMPLE) + 1]
    counts = np.unique(sample[~np.isnan(sample)], return_counts=True)[1]
    chance = float(counts @ counts) / float(counts.sum()) ** 2 if len(counts) else 1.0
    return chance < most_chance and chance**equal < 1e-6
