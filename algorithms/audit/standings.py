"""Places by the formula, who passed whom, and what it takes to move up."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.audit.extracts import PlaceCurve, is_extract, place_curve
from algorithms.audit.formula import Formula
from algorithms.audit.league import League
from algorithms.audit.missing import renormalised_scores, score_range
from algorithms.audit.result import Audit, Reason, deviating, lacking
from algorithms.audit.typos import mistyped_cells
from algorithms.places import Cutoffs, competition_places, cutoffs_among


@dataclass(frozen=True, eq=False)
class Standings:
    """Published places and those by the formula. The arrays are (rows,)."""

    # NaN where a part that the score rests on is not printed, or is mistyped.
    fair_scores: Floats
    # The published place, or the first of its band. Counted from the scores where the table has none.
    places: Floats
    fair_places: Floats
    # The best and worst place by the formula that rounding allows.
    best_places: Floats
    worst_places: Floats
    # What each row is ranked by, times the sense: its fitted score or, failing that, an estimate.
    oriented_scores: Floats
    margins: Floats
    # The rows that take up a place.
    ranked: Bools
    # Set for an extract, whose places cannot be counted among its own rows.
    curve: PlaceCurve | None


def has_printed_places(league: League, audit: Audit) -> bool:
    """Whether the table's own places are used. Otherwise they are counted from the published scores."""
    return audit.places_follow and not np.isnan(league.place_low).all()


def standings(league: League, audit: Audit) -> Standings:
    """The places that the formula of `audit` gives the rows of `league`, with their ranges."""
    fair = audit.formula.scores(league.parts)
    fair[lacking(audit.reasons) | mistyped_cells(league, audit.formula, audit.reasons).any(axis=1)] = np.nan
    printed = has_printed_places(league, audit)
    places = league.place_low if printed else competition_places(audit.sense * league.score_low)
    scores, low, high = _ranking_scores(league, audit, fair)
    oriented_scores = audit.sense * scores
    low, high = (low, high) if audit.sense > 0 else (-high, -low)
    ranked = ~np.isnan(oriented_scores) & ~np.isnan(places)
    curve = _curve(league, audit, oriented_scores) if printed else None
    if curve is None:
        fair_places = competition_places(np.where(ranked, oriented_scores, np.nan))
        best = 1.0 + ranked.sum() - np.searchsorted(np.sort(low[ranked]), high + 1e-9, side="right")
        worst = ranked.sum() - np.searchsorted(np.sort(high[ranked]), low - 1e-9, side="left")
    else:
        fair_places, best, worst = (
            curve.place(oriented_scores),
            curve.place(2 * high - oriented_scores),
            curve.place(2 * low - oriented_scores),
        )
    known = ranked & ~np.isnan(fair) & (audit.doubt == "none")
    fair_places, best, worst = (np.where(known, at, np.nan) for at in (fair_places, best, worst))
    margins = np.maximum(high - oriented_scores, oriented_scores - low)
    return Standings(fair, places, fair_places, best, worst, oriented_scores, margins, ranked, curve)


def _curve(league: League, audit: Audit, oriented_scores: Floats) -> PlaceCurve | None:
    if not is_extract(league, oriented_scores, ~audit.out_of_order):
        return None
    # A deviating row was placed by its published score, if by any.
    placed_by = np.where(deviating(audit.reasons), audit.sense * league.scores, oriented_scores)
    curve = place_curve(league, placed_by, audit.sense, ~audit.out_of_order)
    return curve if len(curve.oriented_scores) else None


def _ranking_scores(league: League, audit: Audit, fair: Floats) -> tuple[Floats, Floats, Floats]:
    """A ranked row with no fitted score still takes up a place, or every row below it would gain one."""
    scores, low, high = fair.copy(), fair - audit.margins, fair + audit.margins
    published = np.isnan(fair) if audit.doubt == "none" else np.ones(len(fair), dtype=bool)
    published &= ~np.isnan(league.scores) & (audit.method != "order")
    scores[published] = league.scores[published]
    low[published], high[published] = (scores[published] + side * audit.steps[-1] / 2 for side in (-1, 1))
    rest = np.isnan(scores) & ~(np.isnan(league.place_low) & np.isnan(league.score_low))
    if rest.any():
        missing = np.isnan(league.parts) | (
            (league.parts == 0) & (audit.reasons == Reason.ZERO_PART)[:, None]
        )
        least, most = score_range(audit.formula, league.parts, missing)
        guess = renormalised_scores(audit.formula, league.parts, missing)
        scores[rest] = np.clip(np.where(np.isnan(guess), _by_place(league, scores), guess), least, most)[rest]
        low[rest], high[rest] = least[rest], most[rest]
    return scores, low, high


def _by_place(league: League, scores: Floats) -> Floats:
    known = np.flatnonzero(~np.isnan(scores) & ~np.isnan(league.place_low))
    if not len(known):
        return league.score_low
    known = known[np.argsort(league.place_low[known])]
    return np.asarray(np.interp(league.place_low, league.place_low[known], scores[known]))


def estimated_places(league: League, standing: Standings) -> Floats:
    """The published place (rows,) or, within a band, the place that the row's score suggests."""
    scores = np.where(standing.ranked, standing.oriented_scores, np.nan)
    counted = competition_places(scores) if standing.curve is None else standing.curve.place(scores)
    if standing.places is league.place_low:
        first, last = league.place_low, league.place_high
    else:
        # Places were counted from the scores, so those who share a band of scores share one of places.
        first = standing.places
        last = np.where(
            league.score_low < league.score_high, np.searchsorted(np.sort(first), first, "right"), first
        )
    return np.where(first == last, first, np.clip(counted, first, last))


def cutoffs_for(standing: Standings, row: int) -> Cutoffs:
    """What each place takes, for `row` among the other rows as they are."""
    if standing.curve is not None:
        return standing.curve.cutoffs()
    return cutoffs_among(np.delete(np.where(standing.ranked, standing.oriented_scores, np.nan), row))


def reversed_pairs(standing: Standings, row: int) -> tuple[Ints, Ints]:
    """The indices of the rows that the formula and the publisher order differently against `row`.

    First come those published below it though their fitted score is clearly higher, then the converse.
    """
    lead = standing.oriented_scores - standing.oriented_scores[row]
    clear = (np.abs(lead) > standing.margins + standing.margins[row]) & ~np.isnan(standing.fair_scores)
    below, above = standing.places > standing.places[row], standing.places < standing.places[row]
    return np.flatnonzero(clear & below & (lead > 0)), np.flatnonzero(clear & above & (lead < 0))


def point_differences(formula: Formula, own: Floats, others: Floats) -> Floats:
    """Splits the lead of `others` (others, parts) over `own` (parts,) into points, (others, parts)."""
    differences = formula.terms(others) - formula.terms(own[None])
    if not formula.geometric:
        return differences
    score, logs = formula.scores(own[None]), differences.sum(axis=1, keepdims=True)
    return np.asarray(differences * score * np.expm1(logs + 1e-300) / (logs + 1e-300))
