"""Runs of numbers and texts as cells, with what it takes to get them back exactly and to notice a change."""

import math
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from reports.workbook.cells import LONGEST_TEXT

_EXCEL_ESCAPE = re.compile("_x[0-9A-Fa-f]{4}_")
_GOLDEN = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True)
class Seal:
    """What is stored about a run, beside its cells."""

    # Of the cells other than the exact ones: a checksum of texts, or a fingerprint of numbers.
    check: float
    # (position, value) for whatever a cell would not keep.
    exact: tuple[tuple[int, float | str], ...] = ()


class Changed(Exception):
    """The cells are not those that were sealed."""


def seal_numbers(values: Floats) -> Seal:
    size = np.abs(values)
    odd = np.flatnonzero((size >= 1e15) | ((size > 0) & (size < 1e-290)))
    exact = tuple(zip(odd.tolist(), values[odd].tolist(), strict=True))
    return Seal(_fingerprint(values, odd.tolist()), exact)


def unseal_numbers(cells: Floats, seal: Seal) -> Floats:
    positions = [position for position, _ in seal.exact]
    if not abs(_fingerprint(cells, positions) - seal.check) <= 1e-9 + 1e-12 * len(cells):
        raise Changed
    values = cells.copy()
    values[positions] = [value for _, value in seal.exact]
    return values


def seal_texts(texts: Sequence[str], distinct: Sequence[str]) -> Seal:
    fragile = set(filter(_is_fragile, distinct))
    exact = tuple((row, text) for row, text in enumerate(texts) if text in fragile) if fragile else ()
    return Seal(checksum(texts), exact)


def unseal_texts(cells: Sequence[object], seal: Seal) -> tuple[str, ...]:
    texts = ["" if cell is None else str(cell) for cell in cells]
    for position, text in seal.exact:
        texts[position] = str(text)
    if checksum(texts) != seal.check:
        raise Changed
    return tuple(texts)


def checksum(texts: Sequence[str]) -> int:
    return zlib.crc32("\n".join(texts).encode(errors="surrogatepass"))


def _is_fragile(text: str) -> bool:
    """Too long, or with what a spreadsheet may drop, trim or take for one of its own escapes."""
    escaped = "_x" in text and _EXCEL_ESCAPE.search(text) is not None
    return escaped or not text.isprintable() or 2 * len(text) > LONGEST_TEXT or text != text.strip()


def _fingerprint(values: Floats, skipped: list[int]) -> float:
    """A sum that rounding to 15 digits leaves alone, but that moves when a value changes or two swap."""
    size = np.abs(values)
    size[skipped] = np.nan
    ordinary = np.isfinite(size) & (size > 0)
    marks = np.where(size == 0, 0.7310, -0.3779)
    marks[ordinary] = np.log(size[ordinary]) + np.where(values[ordinary] < 0, math.pi, math.e)
    # Weights of both signs keep the sum small, and its rounding error with it.
    turns = np.arange(1, len(values) + 1) * _GOLDEN
    turns -= np.floor(turns)
    return float(np.sum(marks * (turns - (turns < 0.5))))
