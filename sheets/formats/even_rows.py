"""Splits lines of one length in bulk, just as the csv module would, which makes a string of every cell."""

import csv

import numpy as np

from algorithms.arrays import Ints
from sheets import limits
from sheets.cells.arrays import Cells
from sheets.cells.fields import Bytes, with_margin
from sheets.cells.text_store import TextStore

_QUOTE, _NEW_LINE, _RETURN, _SPACE = b'"\n\r '


def even_rows(text: str, separator: str, store: TextStore) -> Cells | None:
    """None for anything unusual: lines of several lengths, a cell of several lines, a stray quote."""
    text = text if text.endswith("\n") else text + "\n"
    chars = with_margin(text.encode(errors="surrogatepass"))
    breaks = chars == _NEW_LINE
    height = int(np.count_nonzero(breaks))
    stops = breaks | (chars == ord(separator))
    quotes = np.count_nonzero(chars == _QUOTE) if '"' in text else 0
    if quotes:
        stops &= ~np.logical_xor.accumulate(chars == _QUOTE)
    ends = np.flatnonzero(stops)
    width = len(ends) // height
    if width < 2 or len(ends) % height or not breaks[ends[width - 1 :: width]].all():
        return None
    starts = np.concatenate([[0], ends[:-1] + 1])
    returns = chars[ends[width - 1 :: width] - 1] == _RETURN
    ends[width - 1 :: width] -= returns
    if returns.sum() != np.count_nonzero(chars == _RETURN) or (ends - starts).max() > csv.field_size_limit():
        return None
    limits.check_columns(width)
    spaced = np.flatnonzero(chars.take(starts) == _SPACE)
    while len(spaced):
        starts[spaced] += 1
        spaced = spaced[chars[starts[spaced]] == _SPACE]
    doubled = _without_quotes(chars, starts, ends, int(quotes)) if quotes else False
    # Column by column, as a sheet is held.
    first, last = starts.reshape(height, width).T, ends.reshape(height, width).T
    # A line that is one quoted cell may be a whole row, which Excel quoted again.
    if doubled is None or (doubled and (first[1:] == last[1:]).all(0).any()):
        return None
    cells = Cells.of_fields(chars, first.ravel(), last.ravel(), store, doubled_quotes=doubled)
    return cells.reshaped(height, width, order="F")


def _without_quotes(chars: Bytes, starts: Ints, ends: Ints, count: int) -> bool | None:
    """Moves the fields' ends inside their quotes. Says whether doubled ones remain, or None if others do."""
    quoted = chars.take(starts) == _QUOTE
    if (quoted != (chars.take(ends - 1) == _QUOTE)).any():
        return None
    starts += quoted
    ends -= quoted
    if count == 2 * np.count_nonzero(quoted):
        return False
    inner = chars == _QUOTE
    inner[starts[quoted] - 1] = inner[ends[quoted]] = False
    places = np.flatnonzero(inner)
    paired = (places[1::2] == places[::2] + 1).all() and quoted[np.searchsorted(ends, places)].all()
    return True if paired else None
