"""Finds the rows that sum up other rows. A word such as "total" inside a label does not make one."""

import re
from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.progress import SILENT, Progress
from sheets.cells.arrays import Cells
from sheets.cells.numbering import chunks
from sheets.cells.text import MISSING
from sheets.grid import SheetGrid
from sheets.layout.header import INDICATOR_COLUMN, PLACE_COLUMN, Header
from sheets.layout.outline import Outline
from tables.aggregates import aggregates_among
from tables.name_keys import name_key, without_marks

_SUM = (
    r"итого\b.*|всего(?: ?[-–—,:(].*)?"
    r"|(?:всего|в среднем|в целом)(?:[ ,]+(?:по|за|в|на|для|без|с)\b.*|[ ,]+\(?\d{4}.*| \(.*\))"
    r"|(?:общий |промежуточный )?итоги?(?: по .*)?|(?:среднее|сумма) по .*|среднее значение"
    r"|(?:grand |sub-? ?|overall )?totals?(?:,? (?:for|of|all|in|across) .*| ?[:(].*)?"
    r"|(?:national|overall|world|oecd|eu)[- ]+(?:total|average|mean)|average (?:for|of|across) .*"
    r"|all (?:countries|regions|universities|institutions|students|schools)|все (?:регионы|страны|вузы)"
)
# «Всего студентов» is a total, but «Всего один раз» is an answer.
_PHRASE = r"всего\b.*|(?:в среднем|в целом)(?:[ ,]+\(?\d.*)?"
# These are also answers in a questionnaire, so they count only where labels are names.
_STATISTIC = r"sum|average|mean|median|overall|all|сумма|среднее|средний балл|медиана"
_KINDS = re.compile(
    rf"(?P<sum>{_SUM})|(?P<phrase>{_PHRASE})|(?P<statistic>{_STATISTIC})"
    r"|(?P<subtotal>(?P<before>.+?)[ ,]+(?:total|итог|итого|всего)|total[ ,]+(?P<after>.+))"
)
# Each of the wordings above has one of these, so a list of names is passed over without trying them.
_STEMS = (
    *("итог", "все", "средн", "целом", "сумма", "медиана"),
    *("total", "average", "mean", "median", "all", "sum"),
)
_ENDS_IN_NUMBER = re.compile(r"(?!итого|всего|total)[^\W\d]+[ _-]?\d+", re.IGNORECASE)
_MANY_NAMES = 15
# Small whole numbers add up by chance, so a match counts only where it runs to this many digits in all.
_TELLING_DIGITS = 5


def total_rows(grid: SheetGrid, rows: Ints, header: Header, progress: Progress) -> Bools:
    """Which of these rows of a sheet are totals."""
    totals = np.zeros(len(rows), np.bool_)
    cells, numeric = grid.cells, header.shape.numeric
    worded = cells.words.T.take(rows, axis=1).T
    for column in np.flatnonzero(worded.any(0)).tolist():
        # Among indicators, "Total" is one more indicator.
        if any(INDICATOR_COLUMN.search(cells.text(row, column)) for row in range(header.top, header.end)):
            worded[:, column] = False
    columns = {}
    for column in np.flatnonzero(worded.any(0)).tolist():
        progress(column / len(numeric))
        at = np.flatnonzero(worded[:, column])
        columns[column] = (
            at,
            *cells.store.distinct(cells.ids[:, column].take(rows.take(at)), progress.part(0.5, 0.5)),
        )
    most = max((len(texts) for column, (_, _, texts) in columns.items() if not numeric[column]), default=0)
    word_count = worded[:, list(columns)].sum(1)
    answered = (cells.forms[:, ~numeric] > MISSING).sum(1)[rows]
    fewer_words = answered < np.median(answered)
    has_periods = bool(header.shape.dated.any() or cells[header.top : header.end].years.sum() > 1)
    for column, (at, codes, texts) in columns.items():
        names_rows = not numeric[column] and len(texts) >= 0.8 * most
        identifies = names_rows and len(texts) >= min(_MANY_NAMES, len(rows) / 2)
        of_places = any(PLACE_COLUMN.search(cells.text(row, column)) for row in range(header.top, header.end))
        of_units = identifies or of_places or has_periods
        if not (kind_of := _kinds(texts, of_units, progress.part(0.5, 0.5))):
            continue
        kinds = np.array([kind_of.get(code, "") for code in range(len(texts))])[codes]
        leading = ~worded[at, :column].any(1)
        once = np.bincount(codes)[codes] == 1
        found = (kinds == "sum") & (leading | names_rows)
        found |= (
            (kinds == "phrase") & (leading | names_rows) & (fewer_words[at] | leading & (once | identifies))
        )
        if (names_rows or of_places) and (groups := kinds == "group").any():
            # Where each row has a number of its own, a repeated "Europe" says where a person is from.
            attribute = not header.shape.dated.any() and _are_numbered(cells[rows, :column])
            found |= groups & (not attribute or len(texts) > len(at) / 2)
        at_edge = ((at == 0) | (at >= len(rows) - 3)) & once & numeric.any()
        stands_out = identifies or numeric[column] or ((word_count[at] == 1) & (len(columns) > 1))
        many_names = names_rows and len(texts) >= _MANY_NAMES
        found |= (kinds == "statistic") & ((at_edge & stands_out) | many_names)
        # With no numbers to add up, a row that is as full as the rest is one more set of answers.
        found &= numeric.any() | fewer_words[at]
        # Where every row says "Total", the word describes the table.
        if found.sum() <= len(rows) / 2:
            totals[at[found]] = True
    plain = np.flatnonzero(~totals)
    for edge in plain[[-1, 0]] if len(plain) > 4 else ():
        others = rows[plain[plain != edge]]
        unnamed = bool(most) and not worded[edge].any()
        totals[edge] |= _adds_up(cells, int(rows[edge]), others, numeric, unnamed)
    return totals


def rows_under_aggregates(grid: SheetGrid, outline: Outline) -> Ints:
    codes, names = grid.cells[outline.parents, outline.column].distinct()
    aggregates = aggregates_among(names)
    return outline.rows[np.isin(codes, [code for code, name in enumerate(names) if name in aggregates])]


def total_labels(names: Sequence[str]) -> set[str]:
    """Those among some units' names that stand for a total of the others."""
    return {names[index] for index in _kinds(names, True, SILENT)}


def _are_numbered(cells: Cells) -> bool:
    """Whether the first of these columns holds a different whole number in every row."""
    numbers = cells.numbers[:, :1].ravel()
    return bool(
        len(numbers) and (numbers == np.floor(numbers)).all() and len(np.unique(numbers)) == len(numbers)
    )


def _kinds(texts: Sequence[str], identifies: bool, progress: Progress) -> dict[int, str]:
    """For those of a column's distinct labels that have one: "sum", "phrase", "statistic" or "group"."""
    kinds: dict[int, str] = {}
    subtotals: dict[int, str] = {}
    for part in chunks(len(texts), progress):
        for index in _with_stems(texts[part], part.start):
            text = texts[index]
            if not _ENDS_IN_NUMBER.fullmatch(text) and (match := _KINDS.fullmatch(_wording(text))):
                if match.lastgroup == "subtotal":
                    subtotals[index] = name_key(match["before"] or match["after"])
                else:
                    kinds[index] = match.lastgroup or ""
    # Excel's own subtotals repeat the label of their group: "Physics Total".
    labels = {name_key(_wording(text)) for text in texts} if subtotals else set()
    kinds |= {index: "sum" for index, group in subtotals.items() if group in labels}
    if aggregates := aggregates_among(texts):
        for index, text in enumerate(texts):
            if text in aggregates and (identifies or aggregates[text].kind != "group"):
                kinds.setdefault(index, "group")
    return kinds


def _with_stems(texts: Sequence[str], first: int) -> set[int]:
    whole = "\n".join(texts).lower()
    stems = [stem for stem in _STEMS if stem in whole]
    lowered = list(map(str.lower, texts)) if stems else []
    return {index for stem in stems for index, text in enumerate(lowered, first) if stem in text}


def _wording(text: str) -> str:
    return without_marks(" ".join(text.lower().split())).rstrip(":. ")


def _adds_up(cells: Cells, row: int, others: Ints, numeric: Bools, unnamed: bool) -> bool:
    """Whether the row's numbers are the sums of their columns or, if it has no name, their means."""
    columns = np.flatnonzero(numeric & np.isfinite(cells.numbers[row]) & (cells.numbers[row] != 0))
    if len(columns) < (1 if unnamed else 2 if len(others) >= 10 else 3):
        return False
    digits = sum(
        len(f"{abs(value):.9g}".replace(".", "").lstrip("0")) for value in cells.numbers[row, columns]
    )
    telling = digits >= _TELLING_DIGITS
    if not (telling or unnamed):
        return False
    for column in columns.tolist():
        values = cells.numbers[others, column]
        values = values[np.isfinite(values)]
        if np.count_nonzero(values) < 4 or np.abs(values).max() > 1e150 or np.ptp(values[values != 0]) == 0:
            return False
        targets = (values.sum(), values.mean()) if unnamed and telling else (values.sum(),)
        if not np.isclose(targets, cells.numbers[row, column], rtol=1e-9, atol=0).any():
            return False
    return True
