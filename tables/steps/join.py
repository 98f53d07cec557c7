"""Puts two tables side by side, matching their rows by a key."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.progress import Progress
from messages import Message, Notice, Problem, msg, plural, shortened
from tables.keys import differing, key_codes, repeated_rows, row_of_each, shown
from tables.name_keys import name_key
from tables.rows import beside, concatenate, first_present, take, with_columns
from tables.steps.base import CombiningStep, Listing, Outcome, RepeatedKey, Tables, TakenNames, check_size
from tables.table import Column, Table

# Fewer rows than this may all lack a match by chance.
_FEWEST_NEW = 10


@dataclass(frozen=True)
class Join(CombiningStep):
    """A key may stand in many rows of the first table, and in only one of the second."""

    keys: tuple[str, ...]
    other_keys: tuple[str, ...]
    # Whose rows stay when they have no match.
    keep: Literal["all", "first", "matched"] = "all"

    def columns(self) -> tuple[tuple[int, str], ...]:
        first, second = self.tables
        return (*((first, name) for name in self.keys), *((second, name) for name in self.other_keys))

    def sentence(self, titles: Sequence[str]) -> Message:
        first, second = (titles[position] for position in self.tables)
        if list(map(name_key, self.keys)) == list(map(name_key, self.other_keys)):
            return msg("Join “{second}” to “{first}” by {keys}.", first=first, second=second, keys=self.keys)
        return msg(
            "Join “{second}” to “{first}”, matching {other_keys} with {keys}.",
            first=first,
            second=second,
            keys=self.keys,
            other_keys=self.other_keys,
        )

    def apply(self, tables: Tables, progress: Progress) -> Outcome:
        if len(tables) == 1:
            return Outcome(next(iter(tables.values())))
        first, second = tables.values()
        (left, right), count = key_codes(
            [first.column(name) for name in self.keys], [second.column(name) for name in self.other_keys]
        )
        if len(rows := repeated_rows(right, count)):
            raise RepeatedKey(self.tables[1], second, self.other_keys, rows)
        progress(0.3)
        partner = row_of_each(right, count)[left]
        matched = partner >= 0
        if not matched.any():
            text = msg(
                "No value of {keys} in “{first}” is found in “{second}”. Check the files.",
                keys=self.keys,
                first=first.source,
                second=second.source,
            )
            raise Problem("nothing_matched", text)
        used = np.zeros(len(second) + 1, dtype=bool)
        used[partner] = True
        used = used[:-1]
        reports = (
            *_unmatched(first, self.keys, second, matched, kept=self.keep != "matched"),
            *_unmatched(second, self.other_keys, first, used, kept=self.keep == "all"),
        )
        text = plural(
            "{count:,} row of “{first}” has a match in “{second}”.",
            "{count:,} rows of “{first}” have a match in “{second}”.",
            count=int(matched.sum()),
            first=first.source,
            second=second.source,
        )
        if self.keep == "matched" and not matched.all():
            first, partner = take(first, np.flatnonzero(matched)), partner[matched]
        extra = np.flatnonzero(~used) if self.keep == "all" else np.empty(0, np.int64)
        progress(0.5)
        keys = dict(zip(self.other_keys, self.keys, strict=True))
        table, clashes = side_by_side(first, second, partner, extra, keys)
        return Outcome(
            table,
            (Notice("joined", text), *(notice for notice, _ in reports), *clashes),
            tuple(listing for _, listing in reports if listing),
        )


def side_by_side(
    first: Table, second: Table, partner: Ints, extra: Ints, keys: dict[str, str]
) -> tuple[Table, list[Notice]]:
    """Each row of `first` with its `partner` in `second` (or -1), and then the `extra` rows of `second`.

    `keys` names the first table's column for each key of the second. Other columns of one name become one
    column if they never disagree.
    """
    check_size(len(first) + len(extra), len(first.columns) + len(second.columns) - len(keys))
    first, partner = with_keys_of(first, second, extra, keys), np.concatenate([partner, extra])
    taken = cache(lambda: TakenNames((*first.names, *second.names)))
    key_names = {second.column(name).name for name in keys}
    columns: dict[str, Column] = {column.name: column for column in first.columns}
    notices = []
    for column in beside(first, second, partner, [name for name in second.names if name not in key_names]):
        twin = first.find(column.name)
        if twin is None:
            columns[column.name] = column
        elif not (rows := differing(twin, column)).any():
            columns[twin.name] = first_present(first, twin, column)
        else:
            name = taken().add(column.name)
            columns[name] = replace(column, name=name)
            text = msg(
                "Two files have a column “{name}”, and they differ, as in {cell} and {other_cell}. "
                "That of “{file}” is now “{new}”.",
                name=column.name,
                cell=first.locate(int(rows.argmax()), twin),
                other_cell=first.locate(int(rows.argmax()), column),
                file=second.source,
                new=name,
            )
            # One word all the way down, in either file, describes that file and not its rows.
            constant = any(each.text is not None and len(each.text.names) == 1 for each in (twin, column))
            told = msg("The source tables give different values of “{name}”.", name=column.name)
            notices.append(Notice("joined_columns_differ", text, "info" if constant else "warning", told))
    return with_columns(first, columns.values()), notices


def with_keys_of(first: Table, second: Table, rows: Ints, keys: dict[str, str]) -> Table:
    """`first`, followed by the keys of these rows of `second`."""
    if not len(rows):
        return first
    rest = take(second, rows, keys)
    rest = with_columns(rest, map(lambda c, name: replace(c, name=name), rest.columns, keys.values()))
    return concatenate([first, rest])


def _unmatched(
    table: Table, keys: tuple[str, ...], other: Table, matched: Bools, *, kept: bool
) -> Iterator[tuple[Notice, Listing | None]]:
    if kept and (newest := _newest(table, matched)):
        name, is_new = newest
        text = plural(
            "The {count:,} row of “{name}” is not in “{other}” yet. It stays, with those columns empty.",
            "The {count:,} rows of “{name}” are not in “{other}” yet. They stay, with those columns empty.",
            count=int(is_new.sum()),
            name=name,
            other=other.source,
        )
        yield Notice("newest_rows", text), None
        matched = matched | is_new
    rows = np.flatnonzero(~matched)
    if not len(rows):
        return
    if kept:
        text = plural(
            "{count:,} row of “{file}” has no match in “{other}”. It stays, with those columns empty.",
            "{count:,} rows of “{file}” have no match in “{other}”. They stay, with those columns empty.",
            count=len(rows),
            file=table.source,
            other=other.source,
        )
    else:
        text = plural(
            "{count:,} row of “{file}” has no match in “{other}”, and is left out.",
            "{count:,} rows of “{file}” have no match in “{other}”, and are left out.",
            count=len(rows),
            file=table.source,
            other=other.source,
        )
    listing = Listing(text, take(table, rows), keys)
    columns = [listing.table.column(name) for name in keys]
    (codes,), count = key_codes(columns)
    firsts = row_of_each(codes, count, np.arange(len(codes))[::-1])
    firsts = np.sort(firsts[firsts >= 0])
    if len(firsts):
        quoted = (", ".join(shown(column, int(row)) for column in columns) for row in firsts)
        text = msg("{text} Not matched: {keys}.", text=text, keys=shortened(quoted, len(firsts)))
    told = plural(
        "{count:,} row has no match in another source table, so it is incomplete or left out.",
        "{count:,} rows have no match in another source table, so they are incomplete or left out.",
        count=len(rows),
    )
    yield Notice("unmatched_rows", text, "warning", told), listing


def _newest(table: Table, matched: Bools) -> tuple[str, Bools] | None:
    """The name and rows of the last year or file, if none of them has a match, as with new entrants."""
    for column in table.columns:
        if column.kind == "period":
            rows = column.numbers == np.nanmax(column.numbers, initial=-np.inf)
        elif column.name == table.sheet_column:
            rows = column.labels.codes == column.labels.codes[-1]
        else:
            continue
        if rows.sum() >= _FEWEST_NEW and not matched[rows].any():
            return shown(column, int(rows.argmax())), rows
    return None
