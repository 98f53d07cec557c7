"""The fields of a text as spans of its bytes. A label that repeats becomes a string only once."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Ints
from sheets.cells.numbering import first_rows, in_order_of_appearance

Bytes: TypeAlias = NDArray[np.uint8]
# This many bytes can be taken from the start of any field.
LONGEST_RUN = 128
_SLOT_BITS = 16
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# For each length, the mask of a field's own bytes.
_OWN_BYTES = (np.tri(LONGEST_RUN + 1, LONGEST_RUN, -1, np.uint8) * 255).view(np.uint64)


def with_margin(data: bytes) -> Bytes:
    return np.frombuffer(data + b"?" * (LONGEST_RUN + 1), np.uint8)


def bytes_at(chars: Bytes, starts: Ints, count: int) -> Bytes:
    """A row of this many bytes from each start."""
    runs: NDArray[np.void] = np.ndarray(len(chars) - count, f"V{count}", chars, strides=(1,))
    return runs[starts].view(np.uint8).reshape(-1, count)


def field_texts(chars: Bytes, starts: Ints, ends: Ints) -> tuple[Ints, list[str]]:
    """Each field's index into a list of texts, in which few are repeated. Fields are UTF-8, of one line."""
    codes, rows = in_order_of_appearance(_earlier_copies(chars, starts, ends - starts))
    starts, sizes = starts[rows], ends[rows] - starts[rows] + 1
    stops = np.cumsum(sizes)
    joined = chars.take(np.repeat(starts + sizes - stops, sizes) + np.arange(sizes.sum()))
    joined[stops - 1] = ord("\n")
    return codes, joined.tobytes().decode(errors="surrogatepass").split("\n")[:-1]


def _earlier_copies(chars: Bytes, starts: Ints, lengths: Ints) -> Ints:
    """For each field, the first with the same hash if their bytes are the same too, or else itself."""
    short = lengths * (lengths <= LONGEST_RUN)
    width = (int(short.max(initial=1)) + 7) // 8
    words = bytes_at(chars, starts, 8 * width).view(np.uint64) & _OWN_BYTES[:, :width].take(short, axis=0)
    hashes = lengths.astype(np.uint64)
    for word in words.T:
        hashes = (hashes ^ word ^ (hashes >> np.uint64(32))) * _MULTIPLIER
    first = first_rows(hashes >> np.uint64(64 - _SLOT_BITS), 1 << _SLOT_BITS)
    same = lengths.take(first) == short
    for agrees in (words.take(first, axis=0) == words).T:
        same &= agrees
    return np.where(same, first, np.arange(len(first)))
