"""Numbers as forms export them: "15 / 20", "5 - Strongly agree", and "1,4" for two ticked options."""

import re

import numpy as np

from sheets.cells import text as form
from sheets.cells.arrays import NOT_PLAIN, Cells
from tables.typed_numbers import matched_number

_OUT_OF = re.compile(r"(\d+(?:[.,]\d\d?)?|--?)( ?/ ?| из | out of | of )(\d+)(?:[.,]0+)?")
_LABELLED = re.compile(r"(\d\d?) ?[-–—=:.)(] ?([^\W\d_].*)|([^\W\d_]\D*?) ?[-–—=(] ?(\d\d?)\)?")
_NO_ANSWER = re.compile(
    r"know|n/a|applicable|refus|prefer not|no (?:answer|opinion)|затрудн|не знаю|не применим|отказ|нет ответа"
)
_OPTIONS = re.compile(r"[1-9]\d?(?:, ?[1-9]\d?)*")
_LONGEST_SCALE = 10
_SAMPLE = 50


def with_answer_numbers(cells: Cells) -> Cells:
    """A column with its scores and its labelled points of a scale as plain numbers."""
    rows = np.flatnonzero(cells.words)
    sample = (cells.text(row).lower() for row in rows[:_SAMPLE].tolist())
    bare = cells.numbers[cells.valued]
    if not any(_OUT_OF.fullmatch(text) or (len(bare) and _LABELLED.fullmatch(text)) for text in sample):
        return cells
    codes, texts = cells[rows].distinct()
    texts = [" ".join(text.lower().split()) for text in texts]
    found = _scores(texts) or _scale_points(texts, np.unique(bare).tolist())
    read = np.isin(codes, list(found))
    numbers = np.array([found.get(code, np.nan) for code in range(len(texts))])[codes[read]]
    cells, rows = cells[np.arange(len(cells))], rows[read]
    cells.forms[rows] = np.where(np.isnan(numbers), form.MISSING, form.EXACT)
    cells.numbers[rows], cells.decimals[rows] = numbers, NOT_PLAIN
    return cells


def _scores(texts: list[str]) -> dict[int, float]:
    """Only where all are out of one maximum and none is above it, unlike "126/82"."""
    found = {code: match for code, text in enumerate(texts) if (match := _OUT_OF.fullmatch(text))}
    maxima = {float(match[3]) for match in found.values()}
    if len(maxima) != 1:
        return {}
    most = maxima.pop()
    scores = {code: matched_number(match[1]) for code, match in found.items()}
    # "3/21" and "17/2021" are more likely the numbers of groups or of documents.
    doubtful = any(match[2] == "/" for match in found.values()) and (most % 5 > 0 or most > 1000)
    return {} if doubtful or any(score > most for score in scores.values()) else scores


def _scale_points(texts: list[str], bare: list[float]) -> dict[int, float]:
    """Labelled points among the bare ones of a short scale. "9 - Don't know" is no point of it."""
    points = {
        code: float(match[1] or match[4])
        for code, text in enumerate(texts)
        if (match := _LABELLED.fullmatch(text)) and not _NO_ANSWER.search(text)
    }
    scale = np.unique([*bare, *points.values()])
    is_scale = np.isin(scale, range(_LONGEST_SCALE + 1)).all() and (np.diff(scale) <= 3).all()
    return points if bare and is_scale and len(set(points.values())) == len(points) else {}


def option_lists(cells: Cells) -> int:
    """The length of the longest list, if a column may hold lists of options, each in rising order; else 0."""
    listed = np.flatnonzero((cells.forms == form.COMMA) | cells.words)
    if not len(listed) or not all(_options(cells.text(row)) for row in listed[:_SAMPLE].tolist()):
        return 0
    lists = [_options(text) for text in cells[cells.forms > form.MISSING].distinct()[1]]
    several = [options for options in lists if len(options) > 1]
    if not all(lists) or not several:
        return 0
    longest = max(map(len, several))
    # Half marks such as 3,5 and 4,5 rise too, and so do heights such as 1,6 and 1,8.
    varied = all(len({options[at] for options in several}) > 1 for at in (0, 1))
    return longest if varied or longest > 2 else 0


def _options(text: str) -> list[int]:
    options = list(map(int, text.split(","))) if _OPTIONS.fullmatch(text.strip()) else []
    return options if options == sorted(set(options)) else []
