"""Proves by their values that two similar names in different tables are one unit's."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from tables.name_keys import name_key
from tables.names import MatchedLists
from tables.table import Column, Table

_FEWEST_UNITS, _FEWEST_COLUMNS = 50, 3
# A usual change in a unit's percentile from one table to the next.
_USUAL_SHIFT = 0.03
# How many units show what chance gives, and how many of those in both tables show whether values last.
_MOST_COMPARED, _KNOWN = 2000, 50


def proved_pairs(
    tables: Sequence[Table], columns: Sequence[Column], matched: MatchedLists
) -> list[tuple[str, str]]:
    """The likely pairs that are also each other's nearest by values. `columns` has each table's names."""
    sides = [_Side(*each) for each in zip(tables, columns, matched.codes, strict=True)]
    units = {name: unit for unit, name in enumerate(matched.units)}
    by_tables: dict[tuple[int, int], list[tuple[str, str]]] = {}
    for name, other, _ in matched.likely:
        second = next(at for at, side in enumerate(sides) if units[other] in side.codes)
        if earlier := [at for at in range(second) if units[name] in sides[at].codes]:
            by_tables.setdefault((earlier[-1], second), []).append((name, other))
    proved = []
    for (first, second), pairs in by_tables.items():
        agree = _agreeing(sides[first], sides[second], [(units[name], units[other]) for name, other in pairs])
        proved += [pair for pair, agrees in zip(pairs, agree, strict=True) if agrees]
    return proved


class _Side:
    def __init__(self, table: Table, names: Column, units: dict[str, int]) -> None:
        self._table, self._names, self._units = table, names, units

    @cached_property
    def codes(self) -> dict[int, int]:
        """Each unit's position among the table's names."""
        names = self._names.text.names if self._names.text else ()
        return {self._units[name]: code for code, name in enumerate(names) if name in self._units}

    @cached_property
    def percentiles(self) -> dict[str, Floats]:
        """Of each name's mean, by column. A publisher may change a scale, and keep the order."""
        labels, found = self._names.labels, {}
        for column in self._table.columns:
            values = column.numbers if column.low is None else column.low
            known = ~np.isnan(values) & (labels.codes >= 0)
            counts = np.bincount(labels.codes[known], minlength=len(labels.names))
            means = np.bincount(labels.codes[known], values[known], len(counts)) / np.where(
                counts, counts, np.nan
            )
            ordered = np.sort(means[counts > 0])
            if column.kind != "period" and len(ordered) and ordered[0] < ordered[-1]:
                middle = (ordered.searchsorted(means) + ordered.searchsorted(means, "right")) / 2
                found[name_key(column.name)] = np.where(counts, middle / len(ordered), np.nan)
        return found


def _agreeing(first: _Side, second: _Side, pairs: list[tuple[int, int]]) -> Bools:
    """Values prove nothing unless most of the units that are known to be in both tables pass too."""
    known = [(unit, unit) for unit in first.codes if unit in second.codes]
    shared = [key for key in first.percentiles if key in second.percentiles]
    if len(known) < _FEWEST_UNITS or len(shared) < _FEWEST_COLUMNS:
        return np.zeros(len(pairs), dtype=bool)
    left, right = (np.column_stack([side.percentiles[key] for key in shared]) for side in (first, second))
    tried = [*pairs, *known[:: len(known) // _KNOWN]]
    rows, others = np.array([(first.codes[one], second.codes[other]) for one, other in tried]).T
    passed = _is_nearest(left[rows], right, others) & _is_nearest(right[others], left, rows)
    return np.asarray(passed[: len(pairs)] & (passed[len(pairs) :].mean() >= 0.5))


def _is_nearest(values: Floats, table: Floats, partners: Ints) -> Bools:
    """Whether each row of `values` agrees with its partner in `table` better than with any other."""
    sample = np.arange(0, len(table), len(table) // _MOST_COMPARED + 1)
    found = []
    for row, partner in zip(values, partners.tolist(), strict=True):
        shifts = (table[np.append(sample[sample != partner], partner)] - row) / _USUAL_SHIFT
        # The log odds of one unit, whose shifts have Cauchy's distribution, against two. A gap says nothing.
        odds = -np.nansum(np.log(np.pi * _USUAL_SHIFT * (1 + shifts**2)), axis=1)
        found.append(odds[-1] > odds[:-1].max(initial=0.0))
    return np.array(found)
