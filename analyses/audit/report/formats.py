"""Number formats and labels that the tables, charts and sentences of an audit share."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.audit.result import Reason
from algorithms.audit.standings import has_printed_places
from analyses.audit.model import AuditedTable
from messages import Message, Text, msg
from reports.report import ResultColumn

VERDICTS = {
    "consistent": msg("Follows its formula"),
    "deviations": msg("Has unexplained rows"),
    "not_weighted_sum": msg("No single weighted sum"),
}

REASONS = {
    Reason.FITS: msg("Fits the formula"),
    Reason.FITS_BAND: msg("Within its band"),
    Reason.FITS_ORDER: msg("In its right order"),
    Reason.GAP: msg("Score not explained by the formula"),
    Reason.OUTSIDE_BAND: msg("The formula puts it outside its band"),
    Reason.MISPLACED: msg("Place not explained by the formula"),
    Reason.TOO_CLOSE: msg("Too close to call"),
    Reason.LACKS_PART: msg("Lacks a partial score"),
    Reason.NOTHING_PUBLISHED: msg("No score or place to check"),
    Reason.NO_FORMULA: msg("No exact formula to check against"),
    Reason.FIRST_GROUP: msg("Follows the first formula"),
    Reason.SECOND_GROUP: msg("Follows the second formula"),
    Reason.UNLIKE_OTHERS: msg("No similar row to check against"),
    Reason.AT_LIMIT: msg("Held at the end of the scale"),
    Reason.KEPT_BY_STEPWISE: msg("Off the formula, but kept by the stepwise method"),
    Reason.ZERO_PART: msg("A partial score of 0 may stand for a missing one"),
}


def decimals(step: float, values: Floats) -> int:
    """As many as the step has, but no more than five significant digits of a column that is not rounded."""
    exact = next((digits for digits in range(15) if abs(round(step, digits) - step) < 1e-6 * step), 15)
    size = float(np.fmax.reduce(np.abs(values), initial=0.0)) or 1.0
    return min(exact, max(4 - math.floor(math.log10(size) - 1e-9), 0))


def score_decimals(table: AuditedTable) -> int:
    if table.audit.method == "order":
        return decimals(float(table.audit.steps[:-1].min()), table.standings.fair_scores)
    return decimals(float(table.audit.steps[-1]), table.league.scores)


def fair_format(table: AuditedTable) -> str:
    """One digit finer than the published scores."""
    return f".{score_decimals(table) + 1}f"


def shown(table: AuditedTable, points: float) -> float:
    """A score for a sentence, rounded as the tables round it."""
    return round(float(points), score_decimals(table) + 1)


def printed(table: AuditedTable, score: float) -> Message:
    """A score for a sentence, with the publisher's decimals even where they are zeros."""
    score, digits = float(score), score_decimals(table)
    fixed = {1: msg("{score:.1f}", score=score), 2: msg("{score:.2f}", score=score)}
    return fixed.get(digits, msg("{score}", score=round(score, digits)))


def two_digits(value: float) -> float:
    return float(f"{value:.2g}")


def percentages(parts: Sequence[str], weights: Floats, lower: Bools | None = None) -> tuple[Message, ...]:
    """Such as "Teaching 29.5%", heaviest first. `lower` marks the parts in which lower is better."""

    def share(index: int) -> Message:
        part, percent = parts[index], round(100 * float(weights[index]), 1)
        if lower is not None and lower[index]:
            return msg("{part} {percent}% (lower is better)", part=part, percent=percent)
        return msg("{part} {percent}%", part=part, percent=percent)

    return tuple(map(share, np.argsort(-weights, kind="stable").tolist()))


def weight_label(table: AuditedTable) -> Message:
    exact = table.audit.doubt == "none"
    if table.audit.formula.basis == "influence":
        return msg("Share of influence") if exact else msg("Approximate share of influence")
    return msg("Weight") if exact else msg("Approximate weight")


def band(low: float, high: float) -> Message:
    if high == np.inf:
        return msg("{low} and over", low=low)
    return msg("up to {high}", high=high) if low == -np.inf else msg("{low}–{high}", low=low, high=high)


def place_title(*tables: AuditedTable) -> Message:
    """What to call the places of these tables: one that was counted here is not the publisher's."""
    printed = [has_printed_places(table.league, table.audit) for table in tables]
    if all(printed):
        return msg("Published place")
    return msg("Place") if any(printed) else msg("Place by the published score")


def published_place(table: AuditedTable, row: int) -> Text:
    """The place or the band, or "" for a row that has neither."""
    low, high = float(table.league.place_low[row]), float(table.league.place_high[row])
    if is_banded(table, row):
        return band(low, high)
    return "" if np.isnan(table.places[row]) else msg("{place}", place=float(table.places[row]))


def is_banded(table: AuditedTable, row: int) -> bool:
    return table.audit.places_follow and bool(table.league.place_low[row] < table.league.place_high[row])


def best_known_scores(table: AuditedTable) -> Floats:
    """The published scores where they are exact, and else those by the formula, kept within their bands."""
    league = table.league
    estimates = table.standings.fair_scores if table.explains_scores else np.nan
    scores = np.where(
        np.isnan(league.score_low), estimates, np.clip(estimates, league.score_low, league.score_high)
    )
    return np.where(np.isnan(league.scores), scores, league.scores)


def score_format(table: AuditedTable) -> str:
    return f".{score_decimals(table)}f"


def parts_format(table: AuditedTable) -> str:
    """For a column that holds all the parts."""
    return f".{max(map(decimals, table.audit.steps[:-1].tolist(), table.usable_parts.T))}f"


def part_columns(table: AuditedTable, parts: Floats) -> Iterator[ResultColumn]:
    """A column for each of `parts` (n, parts), rounded as the table rounds it."""
    for index, name in enumerate(table.part_columns):
        spec = f".{decimals(float(table.audit.steps[index]), table.usable_parts[:, index])}f"
        yield ResultColumn(f"part_{index + 1}", name, parts[:, index], spec)


def rows_around(row: int, rows: int, count: int = 9) -> Ints:
    first = max(min(row - count // 2, rows - count), 0)
    return np.arange(first, min(first + count, rows))


def names_of(table: AuditedTable, rows: Ints) -> tuple[str, ...]:
    return tuple(map(table.labels.__getitem__, rows.tolist()))
