"""Fair places, who passed whom, and what it takes to move up."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.places import competition_places
from algorithms.ranking.formula import Formula, League
from algorithms.ranking.verdict import Audit


@dataclass(frozen=True, eq=False)
class Standings:
    fair_scores: Floats
    # The published place, counted within this table.
    places: Floats
    fair_places: Floats
    # The best and worst fair place that rounding allows.
    best_places: Floats
    worst_places: Floats
    # What each row competes with, higher being better: its fair score or, failing that, a stand-in.
    merits: Floats
    margins: Floats


def standings(league: League, audit: Audit) -> Standings:
    fair = audit.formula.scores(league.parts)
    places = competition_places(-league.place_low) if audit.places_follow else np.full(len(fair), np.nan)
    if np.isnan(places).all():
        places = competition_places(audit.sense * league.score_low)
    scores, low, high = _contenders(league, audit, fair)
    merits = audit.sense * scores
    low, high = (low, high) if audit.sense > 0 else (-high, -low)
    ranked = ~np.isnan(merits)
    best = 1.0 + ranked.sum() - np.searchsorted(np.sort(low[ranked]), high + 1e-9, side="right")
    worst = ranked.sum() - np.searchsorted(np.sort(high[ranked]), low - 1e-9, side="left")
    known = ~np.isnan(fair) & (audit.doubt == "none")
    fair_places, best, worst = (
        np.where(known, at, np.nan) for at in (competition_places(merits), best, worst)
    )
    return Standings(fair, places, fair_places, best, worst, merits, np.maximum(high - merits, merits - low))


def _contenders(league: League, audit: Audit, fair: Floats) -> tuple[Floats, Floats, Floats]:
    """A ranked row with no fair score still takes up a place, or every row below it would gain one."""
    scores, low, high = fair.copy(), fair - audit.margins, fair + audit.margins
    published = np.isnan(fair) if audit.doubt == "none" else np.ones(len(fair), dtype=bool)
    published &= ~np.isnan(league.scores) & (audit.method != "order")
    scores[published] = league.scores[published]
    low[published], high[published] = (scores[published] + side * audit.steps[-1] / 2 for side in (-1, 1))
    rest = np.isnan(scores) & ~(np.isnan(league.place_low) & np.isnan(league.score_low))
    if rest.any():
        least, most = audit.formula.possible_scores(league.parts)
        guess = replace(audit.formula, missing="renormalised").scores(league.parts)
        scores[rest] = np.clip(np.where(np.isnan(guess), _by_place(league, scores), guess), least, most)[rest]
        low[rest], high[rest] = least[rest], most[rest]
    return scores, low, high


def _by_place(league: League, scores: Floats) -> Floats:
    known = np.flatnonzero(~np.isnan(scores) & ~np.isnan(league.place_low))
    if not len(known):
        return league.score_low
    known = known[np.argsort(league.place_low[known])]
    return np.asarray(np.interp(league.place_low, league.place_low[known], scores[known]))


def passed(standing: Standings, row: int) -> tuple[Ints, Ints]:
    """The rows that this one is published above though the formula puts it below them, and the converse."""
    lead = standing.merits - standing.merits[row]
    clear = (np.abs(lead) > standing.margins + standing.margins[row]) & ~np.isnan(standing.fair_scores)
    below, above = standing.places > standing.places[row], standing.places < standing.places[row]
    return np.flatnonzero(clear & below & (lead > 0)), np.flatnonzero(clear & above & (lead < 0))


def point_differences(formula: Formula, own: Floats, others: Floats) -> Floats:
    """Splits each of `others`' lead over `own` into the points that each part brings, (others, parts)."""
    differences = formula.terms(others) - formula.terms(own[None])
    if not formula.geometric:
        return differences
    score, logs = formula.scores(own[None]), differences.sum(axis=1, keepdims=True)
    return np.asarray(differences * score * np.expm1(logs + 1e-300) / (logs + 1e-300))
