"""Number formats and labels that the tables, charts and sentences of an audit share."""

import math

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.ranking.verdict import Reason
from analyses.audit.model import AuditedTable
from messages import Message, msg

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


def two_digits(value: float) -> float:
    return float(f"{value:.2g}")


def percentages(table: AuditedTable, weights: Floats) -> tuple[Message, ...]:
    """Such as "Teaching 29.5%", heaviest first."""
    return tuple(
        msg(
            "{part} {percent}%", part=table.part_columns[index], percent=round(100 * float(weights[index]), 1)
        )
        for index in np.argsort(-weights, kind="stable")
    )


def names_of(table: AuditedTable, rows: Ints) -> tuple[str, ...]:
    return tuple(map(table.labels.__getitem__, rows.tolist()))


def published_places(table: AuditedTable) -> Floats:
    """As printed where they count this table's rows, so that they can be set beside the fair places."""
    return table.league.place_low if places_are_own(table) else table.standings.places


def places_are_own(table: AuditedTable) -> bool:
    """False for an extract from a longer list, and for lists that do not skip places after a tie."""
    printed, counted = table.league.place_low, table.standings.places
    known = ~np.isnan(printed)
    if not table.audit.places_follow or not known.any():
        return False
    return bool(np.median(np.abs(printed - counted)[known] / counted[known]) < 0.03)
