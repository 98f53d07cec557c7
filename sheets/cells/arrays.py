"""Cells in arrays: a whole sheet, or the cells of one column."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Bools, Floats, Ints
from algorithms.progress import SILENT, Progress
from sheets.cells import text as form
from sheets.cells.fields import Bytes, field_texts, with_margin
from sheets.cells.numbering import CHUNK, chunks, numbered
from sheets.cells.periods import FIRST_YEAR, LAST_YEAR
from sheets.cells.plain_numbers import plain_numbers
from sheets.cells.text import may_say_more, read_text, read_texts
from sheets.cells.text_store import TextIds, TextStore

NOT_PLAIN, WITH_UNIT = -1, -2
_NONE, _NUMBER, _TEXT, _OTHER = range(4)


@dataclass(frozen=True, eq=False)
class Cells:
    """Four arrays of one shape. A plain number keeps no text, which holds a cell to 14 bytes."""

    forms: NDArray[np.uint8]
    numbers: Floats
    # Digits after the decimal mark of a plain number typed as text, or else one of the two flags.
    decimals: NDArray[np.int8]
    # Each cell's text in the store: 0 for empty cells and plain numbers.
    ids: TextIds
    store: TextStore

    @staticmethod
    def blank(*shape: int, store: TextStore | None = None) -> "Cells":
        return Cells(
            np.zeros(shape, np.uint8, order="F"),
            np.full(shape, np.nan, order="F"),
            np.full(shape, NOT_PLAIN, np.int8, order="F"),
            np.zeros(shape, np.int32, order="F"),
            store or TextStore(),
        )

    @staticmethod
    def of(values: Sequence[object], store: TextStore | None = None) -> "Cells":
        cells = Cells.blank(len(values), store=store)
        objects = np.fromiter(values, object, len(values))
        kinds = np.frombuffer(bytearray(map(_KINDS.__getitem__, map(type, values))), np.uint8)
        for index in np.flatnonzero(kinds == _OTHER):
            objects[index], kinds[index] = _as_text(objects[index]), _TEXT
        numeric = kinds == _NUMBER
        numbers = objects[numeric].astype(np.float64)
        finite = np.isfinite(numbers)
        cells.numbers[numeric] = np.where(finite, numbers, np.nan)
        cells.forms[numeric] = np.where(finite, form.EXACT, form.EMPTY)
        textual = np.flatnonzero(kinds == _TEXT)
        if len(textual):
            cells[textual] = _from_texts(objects[textual], cells.store)
        return cells

    @staticmethod
    def of_fields(
        chars: Bytes, starts: Ints, ends: Ints, store: TextStore, *, doubled_quotes: bool
    ) -> "Cells":
        """These spans of some lines in UTF-8."""
        cells, rest = _numbers_among(chars, starts, ends, store)
        codes, words = field_texts(chars, starts[rest], ends[rest])
        words = [word.replace('""', '"') for word in words] if doubled_quotes else words
        cells[rest] = _from_words(words, store)[codes]
        return cells

    @staticmethod
    def words_of(texts: Sequence[str]) -> "Cells":
        """Labels that stay labels, even one such as "n/a"."""
        cells = Cells.blank(len(texts))
        cells.forms[:], cells.ids[:] = form.WORD, cells.store.add(texts)
        return cells

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, index: Any) -> "Cells":
        return Cells(
            self.forms[index], self.numbers[index], self.decimals[index], self.ids[index], self.store
        )

    def __setitem__(self, index: Any, cells: "Cells") -> None:
        ids = cells.ids
        if cells.store is not self.store and ids.any():
            codes, texts = cells.store.distinct(ids.ravel())
            ids = self.store.add(texts)[codes].reshape(ids.shape) * (ids > 0)
        self.forms[index], self.numbers[index] = cells.forms, cells.numbers
        self.decimals[index], self.ids[index] = cells.decimals, ids

    def reshaped(self, *shape: int, order: Literal["C", "F"] = "C") -> "Cells":
        arrays: tuple[NDArray[Any], ...] = (self.forms, self.numbers, self.decimals, self.ids)
        forms, numbers, decimals, ids = (array.reshape(shape, order=order) for array in arrays)
        return Cells(forms, numbers, decimals, ids, self.store)

    def texts(self, index: Any) -> list[str]:
        """Some cells just as they were typed, with "" for a plain number."""
        texts: list[str] = self.store[self.ids[index]].tolist()
        return texts

    @property
    def filled(self) -> Bools:
        return self.forms > form.EMPTY

    @property
    def valued(self) -> Bools:
        """Numbers, bands and periods."""
        return (self.forms >= form.EXACT) & (self.forms <= form.PERIOD)

    @property
    def words(self) -> Bools:
        return self.forms >= form.WORD

    @property
    def years(self) -> Bools:
        """Cells that could name a period."""
        years: Bools = (self.numbers >= FIRST_YEAR) & (self.numbers <= LAST_YEAR)
        if years.any():
            years &= self.numbers == np.floor(self.numbers)
        years |= self.forms == form.PERIOD
        return years

    def text(self, *index: int) -> str:
        """One cell as it was typed, with its spacing tidied."""
        if self.ids[index]:
            return " ".join(self.store[self.ids[index]].split())
        return _number_text(int(self.forms[index]), float(self.numbers[index]), int(self.decimals[index]))

    def distinct(self, progress: Progress = SILENT) -> tuple[Ints, list[str]]:
        """For a run of cells: each one's index into the distinct texts, which come in order of appearance."""
        if not (self.filled & (self.ids == 0)).any():
            return self.store.distinct(self.ids, progress)
        parts = chunks(len(self), progress.part(0, 0.7))
        return numbered(list(chain.from_iterable(map(self._written, parts))), progress.part(0.7, 1))

    def _written(self, part: slice) -> list[str]:
        run, texts = self[part], self.texts(part)
        rows = np.flatnonzero(run.filled & ~run.words & (run.ids == 0))
        numbers = (array[rows].tolist() for array in (run.forms, run.numbers, run.decimals))
        for row, *cell in zip(rows.tolist(), *numbers, strict=True):
            texts[row] = _number_text(*cell)
        return texts


class _Kinds(dict[type, int]):
    def __missing__(self, kind: type) -> int:
        self[kind] = _NUMBER if issubclass(kind, Real) else _OTHER
        return self[kind]


_KINDS = _Kinds({type(None): _NONE, str: _TEXT, bool: _OTHER})


def _as_text(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    if type(value).__name__ == "CellError":
        text = str(getattr(value, "value", ""))
        return text if read_text(text).form == form.MISSING else "#N/A"
    return str(value)


def _number_text(cell_form: int, number: float, decimals: int) -> str:
    if cell_form == form.EMPTY:
        return ""
    text = f"{number:.15g}" if decimals < 0 else f"{number:.{decimals}f}"
    return text.replace(".", ",") if cell_form in (form.COMMA, form.UNSURE_COMMA) else text


def _from_texts(texts: NDArray[np.object_], store: TextStore) -> Cells:
    listed = texts.tolist()
    lengths = np.fromiter(map(len, listed), np.int64, len(listed))
    ends = np.cumsum(lengths + 1) - 1
    # A byte for each character, with "?" for any that cannot be part of a plain number.
    chars = with_margin("\n".join(listed).encode("ascii", "replace"))
    cells, rest = _numbers_among(chars, ends - lengths, ends, store)
    codes, words = numbered(texts[rest].tolist())
    cells[rest] = _from_words(words, store)[codes]
    return cells


def _numbers_among(chars: Bytes, starts: Ints, ends: Ints, store: TextStore) -> tuple[Cells, Ints]:
    """Cells with the plain numbers filled in, and the fields that are still to be read."""
    cells = Cells(*plain_numbers(chars, starts, ends), np.zeros(len(starts), np.int32), store)
    return cells, np.flatnonzero(~cells.filled & (starts < ends))


def _from_words(texts: list[str], store: TextStore) -> Cells:
    cells, known = Cells.blank(len(texts), store=store), store.readings
    cells.forms[:] = form.WORD
    if len(known) > 5 * CHUNK:
        known.clear()
    if rows := may_say_more(texts):
        for row in rows:
            # Programs write ="007" into CSV files to keep Excel from dropping the zeros.
            if (text := texts[row])[-1] == '"' and text[:2] == '="' != text:
                texts[row] = text[2:-1]
        shown = list(map(texts.__getitem__, rows))
        new = [text for text in shown if text not in known]
        known.update(zip(new, read_texts(new), strict=True))
        forms, values, units = zip(*map(known.__getitem__, shown), strict=True)
        flags = np.where(np.fromiter(map(bool, units), np.bool_, len(units)), WITH_UNIT, NOT_PLAIN)
        at = np.array(rows)
        cells.forms[at], cells.numbers[at], cells.decimals[at] = forms, values, flags
    cells.ids[:] = store.add(texts)
    return cells
