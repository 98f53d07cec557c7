"""Merges the spellings of a column's labels."""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from algorithms.arrays import Ints
from algorithms.progress import SILENT, Progress
from sheets.cells.numbering import chunks, numbered
from sheets.cells.text import in_bulk
from tables.name_keys import name_key, single_spaced, unit_key
from tables.table import Labels

__all__ = ["merged_labels", "unit_key"]


def merged_labels(
    codes: Ints, texts: Sequence[str], key: Callable[[str], str] = name_key, progress: Progress = SILENT
) -> Labels:
    """Texts with one key become one label, spelled as most rows spell it. An empty text is missing."""
    parts = (texts[part] for part in chunks(len(texts), progress))
    keys = (in_bulk(key, part) if key is name_key else list(map(key, part)) for part in parts)
    group_of = numbered(["", *chain.from_iterable(keys)], progress.part(1, 1))[0][1:] - 1
    if group_of.max(initial=-1) + 1 < len(texts):
        order = np.lexsort((-np.bincount(codes, minlength=len(texts)), group_of))
        texts = list(map(texts.__getitem__, order[np.diff(group_of[order], prepend=-1) > 0].tolist()))
    return Labels(group_of[codes], tuple(_single_spaced(texts)))


def _single_spaced(texts: Sequence[str]) -> Sequence[str]:
    whole = " ".join(["", *texts, ""])
    return texts if "  " not in whole and whole.isprintable() else in_bulk(single_spaced, texts)
