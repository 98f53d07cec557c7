"""Proves by a column of codes that two names in different tables are one unit's."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import TypeAlias

import numpy as np

from tables.key_columns import Key, keys_of
from tables.keys import key_of
from tables.names import MatchedLists
from tables.table import Column, Table

# Of the units that two tables name alike, this many, and this share, must have the same code in both.
_FEWEST_UNITS, _AGREEING = 20, 0.9
_PIECE, _DIGITS = re.compile(r"[^\W_]+"), re.compile(r"[0-9]{1,15}")

# Each unit's code, in pieces.
_Codes: TypeAlias = dict[int, tuple[str, ...]]


def coded_pairs(
    tables: Sequence[Table], columns: Sequence[Column], matched: MatchedLists
) -> list[tuple[str, str]]:
    """Units with one code, the earlier first. The pairs make no loop, so that any one can be parted."""
    lists_of = [0] * len(matched.units)
    for bit, units in enumerate(matched.codes):
        for unit in units.values():
            lists_of[unit] |= 1 << bit
    if all(len(units) == len(lists_of) for units in matched.codes):
        return []
    sides = [list(_code_columns(*each)) for each in zip(tables, columns, matched.codes, strict=True)]
    # A new spelling would go to all who share a name, and be true of only one.
    shared = {unit for side in sides for _, namesakes in side for unit in namesakes}
    groups: dict[int, list[int]] = {}
    pairs = []
    for at, side in enumerate(sides):
        for (earlier, _), (later, _) in product(chain(*sides[:at]), side):
            for one, other in _with_one_code(earlier, later):
                if not lists_of[one] & lists_of[other] and shared.isdisjoint((one, other)):
                    group = groups.get(one, [one]) + groups.get(other, [other])
                    lists = lists_of[one] | lists_of[other]
                    for unit in group:
                        groups[unit], lists_of[unit] = group, lists
                    pairs.append((matched.units[min(one, other)], matched.units[max(one, other)]))
    return pairs


def _code_columns(table: Table, names: Column, units: dict[str, int]) -> Iterator[tuple[_Codes, set[int]]]:
    """For each column that may hold codes: those of the units with one, and the units with several."""
    for key in keys_of(table) if len(units) >= _FEWEST_UNITS else ():
        if key.column is names or not len(units) / 2 < key.values < 1.5 * len(units) or not _may_be_code(key):
            continue
        held: dict[int, set[tuple[str, ...]]] = {}
        for name, code in set(zip(names.labels.texts(), key.column.labels.texts(), strict=True)):
            if name in units and (pieces := tuple(map(key_of, _PIECE.findall(code)))):
                held.setdefault(units[name], set()).add(pieces)
        single = {unit: min(codes) for unit, codes in sorted(held.items()) if len(codes) == 1}
        yield single, held.keys() - single.keys()


def _may_be_code(key: Key) -> bool:
    """A newcomer may get a leaver's row number or place, and have its head count by chance."""
    if not key.identifies or not (key.named or key.column.kind == "text"):
        return False
    labels = key.column.labels
    numbers = np.array([float((_DIGITS.findall(name) or ["nan"])[-1]) for name in labels.names])
    numbers = numbers[labels.codes[labels.codes >= 0]]
    numbers = numbers[~np.isnan(numbers)]
    if len(numbers) < key.rows / 2 or np.ptp(numbers) > 3 * key.values:
        return True
    steps = np.diff(numbers)
    return key.named and max((steps >= 0).mean(), (steps <= 0).mean()) < _AGREEING


def _with_one_code(first: _Codes, second: _Codes) -> list[tuple[int, int]]:
    """By the whole codes, or else by their longest ends that follow the units: a prefix may change."""
    known = first.keys() & second.keys()
    gone = {code[-1] for unit, code in first.items() if unit not in known}
    if len(known) < _FEWEST_UNITS or not any(second[unit][-1] in gone for unit in second.keys() - known):
        return []
    for length in range(max(len(first[unit]) for unit in known), 0, -1):
        left, right = _owners(first, length), _owners(second, length)
        pairs = [(unit, right[end]) for end, unit in left.items() if end in right]
        if sum(one == other for one, other in pairs) >= _AGREEING * len(known):
            return [pair for pair in pairs if known.isdisjoint(pair)]
    return []


def _owners(codes: _Codes, length: int) -> dict[tuple[str, ...], int]:
    """By the last pieces of a code, the only unit that has them."""
    counts = Counter(code[-length:] for code in codes.values())
    return {code[-length:]: unit for unit, code in codes.items() if counts[code[-length:]] == 1}
