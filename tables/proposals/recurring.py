"""Finds whether two like tables without an identifier describe the same people."""

import numpy as np

from algorithms.arrays import Ints
from tables.key_columns import keys_of
from tables.keys import key_codes
from tables.table import Table

_MOST_SAMPLED = 200
_FEWEST_SAMPLED = 30
_CELLS_COMPARED = 10_000_000
_FEWEST_COLUMNS = 3


def recurring_share(first: Table, second: Table) -> float:
    """The share of the shorter table's rows that recur in the longer, or 0 if chance explains them.

    A row recurs if it agrees with some row in more columns than 95% of the longer table's rows agree with
    any other of their own. That allows for columns that depend on one another.
    """
    short, long = sorted((first, second), key=len)
    numbering = {key.name for key in keys_of(short) if key.numbers_rows}
    codes = [
        key_codes([column], [other])[0]
        for column in short.columns
        if column.name not in numbering and (other := long.find(column.name))
    ]
    if len(codes) < _FEWEST_COLUMNS or len(short) < 10:
        return 0.0
    left, right = (np.array(side) for side in zip(*codes, strict=True))
    size = min(max(_CELLS_COMPARED // right.size, _FEWEST_SAMPLED), _MOST_SAMPLED)
    across = _best_agreement(left[:, _sample(len(short), size)], right)
    enough = max(8, 0.25 * len(across))
    if (across >= _FEWEST_COLUMNS).sum() < enough:
        return 0.0
    own = _sample(len(long), size)
    within = _best_agreement(right[:, own], right, own)
    recurs = across > max(float(np.quantile(within, 0.95)), _FEWEST_COLUMNS - 1)
    return float(recurs.mean()) if recurs.sum() >= enough else 0.0


def _sample(rows: int, size: int) -> Ints:
    return np.linspace(0, rows - 1, min(rows, size)).astype(np.int64)


def _best_agreement(sample: Ints, columns: Ints, own: Ints | None = None) -> Ints:
    """For each sampled row, the most columns in which it equals a row other than its `own`.

    Empty cells do not agree.
    """
    counts = np.zeros((sample.shape[1], columns.shape[1]), dtype=np.int16)
    for values, column in zip(np.where(sample < 0, -2, sample), columns, strict=True):
        counts += values[:, None] == column
    if own is not None:
        counts[np.arange(len(own)), own] = 0
    return np.asarray(counts.max(axis=1), dtype=np.int64)
