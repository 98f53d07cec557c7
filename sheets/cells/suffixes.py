"""Units written beside numbers: "935 баллов", "12%", "$1.2m"."""

import re
from collections import Counter

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.progress import Progress
from sheets.cells import text as form
from sheets.cells.arrays import WITH_UNIT, Cells
from sheets.cells.numbering import chunks
from sheets.cells.text import read_text

_MULTIPLIERS = {
    **dict.fromkeys(("тыс", "тысяч", "тысячи", "thousand", "k"), 1e3),
    **dict.fromkeys(("млн", "million", "mln", "m"), 1e6),
    **dict.fromkeys(("млрд", "billion", "bn"), 1e9),
}
_SYNONYMS = {"лет": "год", "г": "год", "б": "бал", "р": "руб", "₽": "руб", "rub": "руб", "pts": "poi"}
_SYNONYMS |= {"usd": "$", "us$": "$", "eur": "€"}
# Units that people write beside only some of a column's numbers.
_EVERYDAY = frozenset(
    ("%", "$", "€", "£", "руб", "бал", "poi", "чел", "шт", "год", "yea", "kg", "кг", "cm", "см", "m", "м")
)
# Eurostat flags a value as a break, an estimate, provisional and so on.
# The letters come in alphabetical order.
_FLAGS = re.compile("(?!bn$)b?c?d?e?f?i?n?p?r?s?u?z?|pe")


def apply_units(cells: Cells, numbers: Floats, progress: Progress) -> Bools:
    """Brings `numbers` to one scale, and returns the rows whose unit sets them apart from their column."""
    numeric = (cells.forms >= form.EXACT) & (cells.forms <= form.CODE)
    odd = np.zeros(len(cells), np.bool_)
    rows = np.flatnonzero(cells.decimals == WITH_UNIT)
    if not len(rows):
        return odd
    codes, texts = cells[rows].distinct(progress)
    words = [_unit_words(text) for part in chunks(len(texts), progress, 5000) for text in texts[part]]
    # Alone, "m" is metres.
    millions = any(word in ("k", "bn", "$", "€", "£") for unit in set(words) for word in unit)
    known = {unit: _unit(unit, millions) for unit in set(words)}
    flags = [unit for unit in known if _FLAGS.fullmatch(" ".join(unit))]
    # Where every number has one letter, as in "10 b" and "10 c", the letters may name classes.
    all_flags = len(flags) == len(known) and (len(rows) < numeric.sum() or any(unit[0][1:] for unit in flags))
    if all_flags or 2 * len(rows) <= numeric.sum():
        known |= dict.fromkeys(flags, (1, ""))
    parsed = [known[unit] for unit in words]
    scales = np.array([scale for scale, _ in parsed])[codes]
    units = np.array([unit for _, unit in parsed], object)[codes]
    # A multiplier that every number has is just the column's unit.
    if len(rows) < numeric.sum() or np.ptp(scales):
        numbers[rows] *= scales
    counts = Counter(units[units != ""].tolist())
    if not counts:
        return odd
    usual, count = counts.most_common(1)[0]
    if sum(counts.values()) <= numeric.sum() / 2:
        accepted = [usual] if usual in _EVERYDAY else []
    else:
        accepted = [usual] if count >= 0.8 * sum(counts.values()) else []
    odd[rows] = ~np.isin(units, ["", *accepted])
    if usual == "%":
        _match_percent_cells(cells, numbers, rows[units == "%"])
    return odd


def _unit_words(text: str) -> tuple[str, ...]:
    return tuple(read_text(text).unit.replace(".", " ").split())


def _unit(words: tuple[str, ...], millions: bool) -> tuple[float, str]:
    """The multiplier, and the stem of the unit, which is the same for "балл" and "баллов"."""
    scale = _MULTIPLIERS.get(words[0], 1) if words and (millions or words[0] != "m") else 1
    return scale, " ".join(_SYNONYMS.get(word, word[:3]) for word in words[scale > 1 :])


def _match_percent_cells(cells: Cells, numbers: Floats, typed: Ints) -> None:
    """Excel holds 25% as 0.25. Where such cells stand beside the text "30%", the text is 0.3."""
    held = (cells.forms == form.EXACT) & (cells.decimals < 0) & (cells.ids == 0)
    if held.any() and np.median(np.abs(numbers[held])) < np.median(np.abs(numbers[typed])) / 10:
        numbers[typed] /= 100
