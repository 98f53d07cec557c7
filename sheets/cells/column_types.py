"""Gives a column of cells its kind and its values."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.progress import Progress
from messages import Notice, msg, plural
from sheets.cells import text as form
from sheets.cells.arrays import WITH_UNIT, Cells
from sheets.cells.decimals import Convention, marks, settled_numbers
from sheets.cells.form_answers import option_lists, with_answer_numbers
from sheets.cells.labels import merged_labels
from sheets.cells.numbering import chunks
from sheets.cells.periods import day_order_is_unsure, period_of, periods_of
from sheets.cells.suffixes import apply_units
from sheets.cells.text import ParsedText, band_ends, read_text
from tables.name_keys import without_marks
from tables.table import Column, ColumnKind, Labels

_PERIOD_NAME = re.compile(
    r"^time$|(?<![^\W\d_])(?<!per[ _])(?<!\bв )(?<!за )"
    r"(?:years?|yr|period|date|wave|год[аы]?|период|дата|jahr|année)(?![^\W\d_])",
    re.IGNORECASE,
)
_TWO_CAPITALS = re.compile("[A-Z]{2}")
_TELEPHONE, _LEAST_TELEPHONE = re.compile(r"'?\+\s?(?:\d\s?){10,15}"), 1e9


@dataclass
class ColumnTyper:
    """Types the columns of one table, and collects what the user should hear about them."""

    convention: Convention
    # Whether the table writes "NA" for a missing number, as R does.
    na_is_missing: bool = False
    notices: list[Notice] = field(default_factory=list)

    def column(
        self,
        name: str,
        cells: Cells,
        kind: ColumnKind | None,
        address: Callable[[int], str],
        progress: Progress,
    ) -> Column:
        if kind in (None, "period") and (column := self._periods(name, cells, kind is not None, progress)):
            return column
        if kind != "number" and option_lists(cells) > (1 if self.convention.mark == "." else 2):
            return self._options(name, cells, progress)
        if kind != "text":
            cells = with_answer_numbers(cells)
        numbers, doubtful = settled_numbers(cells, self.convention)
        odd = apply_units(cells, numbers, progress)
        numbers[odd] = np.nan
        ends = _bands(cells, numbers, progress)
        known = ~np.isnan(numbers if ends is None else ends[0])
        strays = ~known & (cells.valued | cells.words)
        if kind == "text" or (kind != "number" and _is_text(cells, numbers, known, strays)):
            return Column(name, "text", numbers, _labels(cells, self.na_is_missing, progress))
        blank = cells.forms == form.NO_VALUE
        blank |= strays if kind == "number" else _tail_of_one_word(cells, strays)
        missing = _missing_words(cells, blank)
        self._report(name, cells, numbers, doubtful, missing, address)
        rows = np.flatnonzero(strays & ~blank).tolist()
        low, high = ends or (None, None)
        words = tuple((row, cells.text(row)) for row in rows)
        return Column(name, "number", numbers, None, low, high, words, missing_words=missing)

    def _options(self, name: str, cells: Cells, progress: Progress) -> Column:
        single = cells.forms == form.EXACT
        text = msg(
            "Cells such as “{found}” in column “{name}” were read as lists of options. "
            "If they are numbers, mark the column as numbers in the preview.",
            found=cells.text(int(((cells.forms > form.MISSING) & ~single).argmax())),
            name=name,
        )
        self.notices.append(Notice("option_lists", text))
        return Column(name, "text", np.where(single, cells.numbers, np.nan), _labels(cells, True, progress))

    def _periods(self, name: str, cells: Cells, forced: bool, progress: Progress) -> Column | None:
        if not forced and not holds_periods(name, cells):
            return None
        rows = np.flatnonzero(_given(cells))
        codes, texts = cells[rows].distinct(progress)
        texts = [without_marks(text.strip()) for text in texts]
        periods = periods_of(texts, progress)
        if day_order_is_unsure(texts):
            text = msg(
                "Dates such as “{date}” in column “{name}” were read with the day first. "
                "If the month comes first, write them as year-month-day.",
                date=texts[0],
                name=name,
            )
            told = msg("Some dates in the data can be read in two ways, and were read with the day first.")
            self.notices.append(Notice("ambiguous_date", text, "warning", told))
        numbers = np.full(len(cells), np.nan)
        numbers[rows] = np.array([period.number if period else np.nan for period in periods])[codes]
        if forced and not any(periods):
            # Waves 1, 2, 3 keep their numbers, and "before", "after" their order of appearance.
            counted = cells.numbers[rows]
            numbers[rows] = codes + 1 if np.isnan(counted).any() else counted
        labels = [period.label if period else text for period, text in zip(periods, texts, strict=True)]
        every = np.full(len(cells), len(labels))
        every[rows] = codes
        strays = tuple((row, cells.text(row)) for row in rows[np.isnan(numbers[rows])].tolist())
        return Column(name, "period", numbers, merged_labels(every, [*labels, ""]), strays=strays)

    def _report(
        self,
        name: str,
        cells: Cells,
        numbers: Floats,
        doubtful: int | None,
        missing: Labels | None,
        address: Callable[[int], str],
    ) -> None:
        if doubtful is not None:
            text = msg(
                "“{found}” in cell {cell} of column “{name}” can be read in two ways, and was read as "
                "{value:.15g}. If that is wrong, choose the decimal mark in the preview.",
                found=cells.text(doubtful),
                cell=address(doubtful),
                name=name,
                value=float(numbers[doubtful]),
            )
            told = msg("In some numbers it is unclear whether a comma or point marks decimals or thousands.")
            self.notices.append(Notice("ambiguous_number", text, "warning", told))
        if len(marks(cells)) > 1:
            text = msg(
                "Column “{name}” has both decimal points and decimal commas. Both were read.", name=name
            )
            self.notices.append(Notice("mixed_decimal_marks", text))
        if missing is not None:
            text = plural(
                "In column “{name}”, {count:,} cell with a word for a number counts as missing: {words}.",
                "In column “{name}”, {count:,} cells with a word for a number count as missing: {words}.",
                count=int((missing.codes >= 0).sum()),
                name=name,
                words=missing.names[:1000],
            )
            self.notices.append(Notice("words_as_missing", text))


def _missing_words(cells: Cells, blank: Bools) -> Labels | None:
    if not blank.any():
        return None
    words = merged_labels(*cells[blank].distinct())
    codes = np.full(len(cells), -1, dtype=np.int64)
    codes[blank] = words.codes
    return Labels(codes, words.names)


def names_period(name: str, *, whole: bool = False) -> bool:
    """Whether a header is, or only contains, a word such as "year"."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return bool(_PERIOD_NAME.fullmatch(words) if whole else _PERIOD_NAME.search(words))


def holds_periods(name: str, cells: Cells) -> bool:
    years = cells.years
    if not years.any() or years.sum() < 0.9 * _given(cells).sum():
        return False
    # 2019 may be a price or a head count, unless the header or the spelling says otherwise.
    return names_period(name) or any(text and _names_a_year(text) for text in cells.texts(years)[:20])


def _given(cells: Cells) -> Bools:
    return cells.valued | cells.words


def _names_a_year(text: str) -> bool:
    is_period = period_of(text) or period_of(text, month_first=True)
    return bool(is_period) and not re.fullmatch(r"[\d\s]+(?:[.,]0+)?", text)


def _is_text(cells: Cells, numbers: Floats, known: Bools, strays: Bools) -> bool:
    exact = numbers[~np.isnan(numbers)]
    if not len(exact):
        # Bands alone, such as age groups, are categories.
        return bool((cells.forms > form.MISSING).any())
    if len(exact) < known.sum() and _are_open_bands(cells, ~np.isnan(numbers)):
        return True
    coded = (cells.forms == form.CODE).any() or _holds_telephones(cells, exact)
    if coded and (exact == np.floor(exact)).all():
        return True
    if strays.sum() < known.sum():
        return False
    # Scores stay numbers under a crowd of one or two words, such as "withheld".
    return len(np.unique(exact)) < 10 or len(set(cells.texts(strays))) > 3


def _are_open_bands(cells: Cells, exact: Bools) -> bool:
    """Beside bands, "60 or older" is the band at one end, and no number with a unit."""
    if (cells.decimals[exact] != WITH_UNIT).any():
        return False
    answers = {read_text(text) for text in cells[exact].distinct()[1]}
    return len({one.value for one in answers}) <= 2 and all(" " in one.unit for one in answers)


def _holds_telephones(cells: Cells, exact: Floats) -> bool:
    """As numbers they would lose their plus. Signed amounts differ in length, or some have a minus."""
    if exact.max() < _LEAST_TELEPHONE or exact.min() < 0 or np.mean(exact >= _LEAST_TELEPHONE) < 0.8:
        return False
    return any(text and _TELEPHONE.fullmatch(text.strip()) for text in cells.texts(cells.valued))


def _tail_of_one_word(cells: Cells, strays: Bools) -> Bools:
    """Rankings end with the unranked, all marked by one word, whatever the publisher chose."""
    rows = np.flatnonzero(strays)
    is_tail = len(rows) >= 3 and not cells.valued[rows[0] :].any()
    return strays if is_tail and len(set(cells.texts(rows))) == 1 else np.zeros_like(strays)


def writes_na(cells: Cells) -> bool:
    """Whether "NA" stands among a column's numbers."""
    return bool(cells.valued.any()) and "NA" in cells.texts(cells.forms == form.MISSING)[:1000]


def _labels(cells: Cells, na_is_missing: bool, progress: Progress) -> Labels:
    codes, texts = cells.distinct(progress)
    missing = set(codes[cells.forms == form.MISSING].tolist())
    others = [text.strip() for code, text in enumerate(texts[:1000]) if text and code not in missing]
    answers = set()
    two_letters = sum(bool(_TWO_CAPITALS.fullmatch(text)) for text in others)
    if two_letters >= max(5 if na_is_missing else 3, 0.7 * len(others)):
        answers.add("NA")  # One more code, such as Namibia's.
    if "+" in others:
        answers |= {"-", "–"}
    for code in missing:
        texts[code] = texts[code] if texts[code].strip() in answers else ""
    return merged_labels(codes, texts, progress=progress)


def _bands(cells: Cells, numbers: Floats, progress: Progress) -> tuple[Floats, Floats] | None:
    # Among places, "2001–2002" is a band and not an academic year.
    rows = np.flatnonzero((cells.forms == form.BAND) | (cells.forms == form.PERIOD))
    codes, texts = cells[rows].distinct()
    bands = [band_ends(text) for part in chunks(len(texts), progress) for text in texts[part]]
    if not any(bands):
        return None
    exact = numbers[~np.isnan(numbers)]
    fractions = any(end.form in (form.POINT, form.COMMA) for band in bands if band for end in band)
    grouped = not fractions and bool((exact == np.floor(exact)).all())

    def value(end: ParsedText) -> float:
        unsure = end.form in (form.UNSURE_POINT, form.UNSURE_COMMA)
        return round(end.value * 1000) if unsure and grouped else end.value

    ends = np.array([[value(end) for end in band] if band else [np.nan] * 2 for band in bands], np.float64)
    ends[ends[:, 0] > ends[:, 1]] = np.nan
    if not (exact < 0).any():
        ends[np.isinf(ends[:, 0]) & (ends[:, 1] > 0), 0] = 0
    low, high = numbers.copy(), numbers.copy()
    low[rows], high[rows] = ends[codes].T
    return low, high
