"""Numbers the distinct values of a column in order of appearance."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Ints
from algorithms.progress import SILENT, Progress

# Python-level work on this many cells takes a few hundredths of a second.
CHUNK = 20_000


def chunks(length: int, progress: Progress = SILENT, size: int = CHUNK) -> Iterator[slice]:
    for start in range(0, length, size):
        progress(start / length)
        yield slice(start, start + size)


def numbered(texts: list[str], progress: Progress = SILENT) -> tuple[Ints, list[str]]:
    """Each text's index into the distinct texts."""
    objects = np.fromiter(texts, object, len(texts))
    codes, rows = in_order_of_appearance(first_copies(objects, progress))
    return codes, texts if len(rows) == len(texts) else objects[rows].tolist()


def first_copies(texts: NDArray[np.object_], progress: Progress) -> Ints:
    """For each text, the first row that has it. Sorting hashes is much faster than a large dictionary."""
    hashes, first = np.empty(len(texts), np.int64), np.arange(len(texts))
    for part in chunks(len(texts), progress.part(0, 0.5)):
        hashes[part] = np.fromiter(map(hash, texts[part].tolist()), np.int64, len(hashes[part]))
    order = np.argsort(hashes)
    starts = np.flatnonzero(np.r_[True, np.diff(hashes[order]) != 0])
    if len(starts) >= len(texts):
        return first
    first[order] = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(texts)))
    copies = np.flatnonzero(first != np.arange(len(texts)))
    # Different texts may share a hash.
    others: dict[str, int] = {}
    for part in chunks(len(copies), progress.part(0.5, 1)):
        rows = copies[part]
        for row in rows[texts[rows] != texts[first[rows]]].tolist():
            first[row] = others.setdefault(texts[row], row)
    return first


def first_rows(keys: NDArray[np.integer], limit: int) -> Ints:
    """For each of some integers below a limit, the first row that has it."""
    first, keys = np.empty(limit, np.int64), keys.astype(np.intp, copy=False)
    # Of several values for one place, numpy keeps the last.
    first[keys[::-1].copy()] = np.arange(len(keys) - 1, -1, -1)
    return first.take(keys)


def in_order_of_appearance(first: Ints) -> tuple[Ints, Ints]:
    """From each row's first equal: the number of its value, and the row where each value first stands."""
    rows = np.flatnonzero(first == np.arange(len(first)))
    numbers = np.empty(len(first), np.int64)
    numbers[rows] = np.arange(len(rows))
    return numbers.take(first), rows
