"""Tells partial scores from the columns that only stand beside them."""

import re
from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Ints
from algorithms.ranking.audit import fewest_rows
from algorithms.ranking.consensus import consensus
from algorithms.ranking.degenerate import unusable_part
from analyses.audit.groups import bounds
from analyses.directions import name_words
from sheets.table import Column

PLACE = re.compile(r"\b(ranks?|place|position|мест[оа]|позиция|ранг)\b|^(19|20)\d\d$")
CURRENT_PLACE = re.compile(r"^(world |overall |итоговое |общее )?(rank|place|position|место|позиция|ранг)$")
PAST = re.compile(r"\b(prev|last|prior|change|предыд|прошл|изменен|динамик)")
_BYSTANDER = re.compile(
    r"\b(id|code|num|number|count|enrol\w*|founded|established|age|size|year|fees?|tuition|код|инн|огрн"
    r"|номер|числ\w+|количество|кол во|контингент|основания|год|стоимость)\b"
)
_SAMPLE = 400
_MOST_TABLES_TRIED = 6


def says(column: Column, words: re.Pattern[str]) -> bool:
    return bool(words.search(name_words(re.sub(r"^[№#]( ?п/п)?$", "place number", column.name))))


def chosen_parts(
    columns: Sequence[Column], score: Column | None, place: Column | None, groups: Sequence[Ints]
) -> tuple[str, ...]:
    """Where the scores follow a formula, it shows which columns count. Otherwise headers and scales do."""
    columns = [column for column in columns if _varies(column)]
    unnamed = [column for column in columns if not says(column, PLACE)]
    scores = [column for column in unnamed if not _holds_places(column, score, place)]
    # Some publishers give only a place for each part.
    candidates = scores if len(scores) > 1 else unnamed if len(unnamed) > 1 else columns
    likely = _without_bystanders(candidates)
    if score is not None:
        for trial in (likely, candidates) if len(likely) < len(candidates) else (likely,):
            counting = _those_that_count(trial, score, groups)
            if counting:
                return counting
    return tuple(column.name for column in likely)


def _varies(column: Column) -> bool:
    known = column.numbers[~np.isnan(column.numbers)]
    return len(known) > 1 and bool(known.min() < known.max())


def _holds_places(column: Column, score: Column | None, place: Column | None) -> bool:
    """Whole numbers from 1 up, nearly all different or banded, which fall as the row does better."""
    rows = np.flatnonzero(column.present)[:_SAMPLE]
    low, high = bounds(column, rows)
    merit = bounds(score, rows)[0] if place is None else -bounds(place, rows)[0]
    both = ~np.isnan(merit) & ~np.isnan(low)
    low, merit = low[both], merit[both]
    if len(low) < 3 or low.min() < 1 or (low != np.round(low)).any():
        return False
    better = merit > np.median(merit)
    falls = better.any() and np.median(low[better]) < np.median(low[~better])
    return bool((low < high[both]).any() or (falls and len(np.unique(low)) > 0.25 * len(low)))


def _without_bystanders(columns: Sequence[Column]) -> list[Column]:
    tops = [np.nanmax(np.abs(column.numbers)) for column in columns]
    common = [top for top in tops if 60 < top <= 100]
    # One column in thousands among several marked out of a hundred is a head count.
    limit = 100 if len(common) >= max(3, 0.7 * len(tops)) else np.inf
    kept = [
        column
        for column in columns
        if np.nanmedian(column.numbers) <= limit and not says(column, _BYSTANDER) and not says(column, PAST)
    ]
    return kept if len(kept) > 1 else list(columns)


def _those_that_count(columns: Sequence[Column], score: Column, groups: Sequence[Ints]) -> tuple[str, ...]:
    """Empty if no table follows a formula in these columns."""
    tables: dict[tuple[bool, ...], Ints] = {}
    for rows in sorted(groups, key=len, reverse=True):
        rows = rows[~np.isnan(score.numbers[rows])][:_SAMPLE]
        tables.setdefault(tuple(not np.isnan(column.numbers[rows]).all() for column in columns), rows)
    counting: set[str] = set()
    idle: set[str] = set()
    for present, rows in list(tables.items())[:_MOST_TABLES_TRIED]:
        here = [column for column, has_values in zip(columns, present, strict=True) if has_values]
        for column, counts in zip(here, _counts(here, score, rows), strict=False):
            (counting if counts else idle).add(column.name)
    return tuple(column.name for column in columns if column.name not in idle - counting) if counting else ()


def _counts(columns: Sequence[Column], score: Column, rows: Ints) -> list[bool]:
    values = np.column_stack([column.numbers[rows] for column in (*columns, score)])
    complete = ~np.isnan(values).any(axis=1)
    values = values[complete] if 2 * complete.sum() >= len(values) else np.nan_to_num(values)
    parts, scores = values[:, :-1], values[:, -1]
    if not columns or len(values) < fewest_rows(len(columns)) or unusable_part(parts, scores):
        return []
    found = consensus(parts, scores)
    if found.doubt not in ("none", "two_groups"):
        return []
    fit = found.fit
    errors = np.sqrt(np.abs(fit.covariance.diagonal()))[:-1]
    # A weight can be too small to tell from zero only if it moves no score by more than rounding does.
    moves = np.abs(fit.beta[:-1]) * fit.rows.design[:, :-1].std(axis=0) > 2 * fit.spread.mean()
    return list(((np.abs(fit.beta[:-1]) > 4 * errors) | moves).tolist())
