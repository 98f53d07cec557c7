"""Reads texts such as "-12.5" in bulk, just as `read_text` would, without making a string of each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Bools, Floats, Ints
from sheets.cells import text as form
from sheets.cells.fields import Bytes, bytes_at

_MOST_DECIMALS = 30
# Fields are read in two groups, so that a few long numbers do not slow the short ones.
_SHORT, _LONG = 8, form.FLOAT_DIGITS + _MOST_DECIMALS + 1
# This many digits fit a 64-bit integer.
_WHOLE_DIGITS = 18
# By the number of decimals: first for positive numbers, then for negative ones.
_DIVISORS = np.array(
    [float(sign * 10**power) for sign in (1, -1) for power in range(_MOST_DECIMALS)] + [np.nan]
)


class PlainNumbers(NamedTuple):
    """A field that is no plain number has the form EMPTY, the number NaN and -1 decimals."""

    forms: Bytes
    numbers: Floats
    decimals: NDArray[np.int8]


def plain_numbers(chars: Bytes, starts: Ints, ends: Ints) -> PlainNumbers:
    lengths = np.minimum(ends - starts, _LONG + 1).astype(np.uint8)
    table = _characters_at(chars, starts, _SHORT)
    lengths *= (table[0] - np.uint8(ord("-")) <= ord("9") - ord("-")) & (lengths <= _LONG)
    short = lengths * (lengths <= _SHORT)
    plain = _read(table[: max(short.max(initial=0), 2)], short)
    if len(long := np.flatnonzero(lengths > _SHORT)):
        table = _characters_at(chars, starts[long], int(lengths.max()))
        plain.forms[long], plain.numbers[long], plain.decimals[long] = _read(table, lengths[long])
    return plain


def _characters_at(chars: Bytes, starts: Ints, count: int) -> Bytes:
    """A row for each place in the fields: numpy is fastest on long rows of bytes."""
    return bytes_at(chars, starts, count).T.copy()


def _read(table: Bytes, lengths: Bytes) -> PlainNumbers:
    places = np.arange(len(table), dtype=np.uint8)[:, None]
    table *= _bits(places < lengths)
    digits = table - np.uint8(ord("0"))
    is_digit, is_comma = _bits(digits < 10), _bits(table == ord(","))
    is_mark = is_comma | _bits(table == ord("."))
    count, marks, mark_place = (rows.sum(0, np.uint8) for rows in (is_digit, is_mark, is_mark * places))
    marked, signed = _bits(marks == 1), _bits(table[0] == ord("-"))
    zero = table[0] + (table[1] - table[0]) * signed == ord("0")
    decimals = (count + signed - mark_place) * marked
    whole = count - decimals
    found = (signed + count + marked == lengths) & (whole > 0) & (whole <= form.FLOAT_DIGITS)
    found &= ~(zero & (whole > 1)) & (marked == (decimals > 0)) & (decimals < _MOST_DECIMALS)
    unsure = _bits((decimals == 3) & (whole <= 3) & ~zero)
    later = unsure * (form.UNSURE_POINT - form.POINT) + is_comma.max(0)
    forms = (form.EXACT + marked * (form.POINT - form.EXACT + later)) * _bits(found)
    decimals = (decimals + 1) * _bits(found)

    integers = _integers(digits * is_digit, is_digit * 9 + 1)
    divisors = _DIVISORS.take((decimals + signed * _MOST_DECIMALS * found).astype(np.intp) - 1)
    if (count * found).max(initial=0) <= form.FLOAT_DIGITS:
        # Up to 15 digits and a power of ten are both exact floats, so their quotient is rounded correctly.
        numbers = integers / divisors
    else:
        rest = found & (count > _WHOLE_DIGITS)
        numbers = np.copysign(_quotients(integers.astype(np.int64) * (found & ~rest), divisors), divisors)
        texts = (table[:, rest] + is_comma[:, rest] * (ord(".") - ord(","))).T.copy()
        numbers[rest] = list(map(float, texts.view(f"S{len(table)}").ravel().tolist()))
    return PlainNumbers(forms, numbers, decimals.view(np.int8) - np.int8(1))


def _bits(flags: Bools) -> Bytes:
    return flags.view(np.uint8)


def _integers(
    digits: NDArray[np.unsignedinteger], scales: NDArray[np.unsignedinteger]
) -> NDArray[np.integer]:
    """Joins neighbouring rows of digits, each time in the smallest type that holds the result."""
    size = 1
    while len(digits) > 1:
        kind, odd = f"u{min(size, 8)}", len(digits) % 2
        digits, scales = digits.astype(kind, copy=False), scales.astype(kind, copy=False)
        digits[odd + 1 :: 2] += digits[odd::2] * scales[odd + 1 :: 2]
        scales[odd + 1 :: 2] *= scales[odd::2]
        digits, scales, size = digits[1 - odd :: 2], scales[1 - odd :: 2], 2 * size
    joined: NDArray[np.integer] = digits[0]
    return joined


def _quotients(integers: Ints, powers: Floats) -> Floats:
    """Correctly rounded: a first quotient is mended by its remainder, which is exact (Dekker, 1971)."""
    rounded = integers.astype(np.float64)
    rough = rounded / powers
    (a, b), (c, d) = _halves(rough), _halves(powers)
    product = rough * powers
    lost = a * c - product + a * d + b * c + b * d
    quotients: Floats = rough + (rounded - product - lost + (integers - rounded.astype(np.int64))) / powers
    return quotients


def _halves(values: Floats) -> tuple[Floats, Floats]:
    """Two parts of 26 bits, whose products are exact."""
    scaled = values * (2.0**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high
