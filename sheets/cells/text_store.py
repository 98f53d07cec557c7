"""The texts of a sheet's cells. Cells hold ids, so that those with one label are grouped as integers."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Ints
from algorithms.progress import SILENT, Progress
from sheets.cells.numbering import first_copies, first_rows, in_order_of_appearance
from sheets.cells.text import ParsedText

TextIds: TypeAlias = NDArray[np.int32]


class TextStore:
    """Texts are only ever added, so an id stays true. One text may have several ids, and 0 is no text."""

    def __init__(self) -> None:
        self._texts: NDArray[np.object_] = np.array([""], object)
        self._count = 1
        # For each id, the first with the same text.
        self._first: Ints = np.zeros(1, np.int64)
        # What the texts that may be more than words say, so that a repeated one is read once.
        self.readings: dict[str, ParsedText] = {}

    def __getitem__(self, ids: Any) -> Any:
        return self._texts[ids]

    def add(self, texts: Sequence[str]) -> TextIds:
        start, end = self._count, self._count + len(texts)
        if end > len(self._texts):
            self._texts = np.concatenate([self._texts[:start], np.empty(end, object)])
        self._texts[start:end], self._count = texts, end
        return np.arange(start, end, dtype=np.int32)

    def distinct(self, ids: TextIds, progress: Progress = SILENT) -> tuple[Ints, list[str]]:
        """Each id's index into the distinct texts, which come in order of appearance."""
        if len(self._first) < self._count:
            self._first = first_copies(self._texts[: self._count], progress)
        codes, rows = in_order_of_appearance(first_rows(self._first.take(ids), self._count))
        return codes, self._texts[ids[rows]].tolist()
