"""Audits one league table by any of the three methods."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.progress import SILENT, Progress
from algorithms.ranking.consensus import Consensus, consensus
from algorithms.ranking.formula import Formula, League
from algorithms.ranking.judging import (
    allowance,
    order_sense,
    places_against_scores,
    score_reasons,
    with_missing_rule,
    with_place_reasons,
)
from algorithms.ranking.order import weights_from_order
from algorithms.ranking.rounding import rounding_steps
from algorithms.ranking.stepwise import stepwise
from algorithms.ranking.verdict import Audit, Method, Reason, StatedOutcome
from algorithms.ranking.weights import Estimate, is_plain

# Memory and time grow with the square of this, and a spreadsheet formula has a limited length.
MOST_PARTS = 60


def fewest_rows(parts: int) -> int:
    return parts + 3


def rows_to_fit(league: League, method: Method) -> Bools:
    """The complete rows with a score, or a place. If gaps leave too few, the incomplete ones as well."""
    if method == "order":
        return league.complete & ~np.isnan(league.place_low)
    scored = ~np.isnan(league.scores) & ~np.isnan(league.parts).all(axis=1)
    complete = scored & league.complete
    scarce = complete.sum() < min(2 * league.parts.shape[1] + 2, scored.sum() / 2)
    return scored if scarce and method == "consensus" else complete


def audit_league(
    league: League,
    method: Method = "consensus",
    *,
    stated: Floats | None = None,
    seed: int = 0,
    progress: Progress = SILENT,
) -> Audit:
    """`rows_to_fit` must give at least `fewest_rows`, in which no part is constant or made of the others."""
    steps = rounding_steps(np.column_stack([league.parts, league.scores]))
    if method == "order":
        return _by_order(league, steps, stated, seed, progress)
    fitted = rows_to_fit(league, method)
    found = _consensus(league, fitted, steps, stated, seed, progress.part(0.0, 0.7))
    formula = with_missing_rule(league, found, steps)
    if found.doubt == "none" and np.isnan(formula.scores(league.parts[fitted])).mean() > 0.5:
        # The fit leant on a rule for missing parts that the table does not bear out.
        found = replace(found, doubt="chance", by_stated=False)
    allowed = allowance(league.parts, formula, found.fit, steps)
    reasons = score_reasons(league, found, formula, fitted, allowed)
    progress(0.8)
    sense = order_sense(league)
    wrong = places_against_scores(league, sense)
    if wrong is not None and found.doubt == "none":
        reasons = with_place_reasons(league, reasons, allowed, ~wrong, sense)
    audit = Audit(
        method=method,
        doubt=found.doubt,
        formula=formula,
        weight_margins=found.estimate.weight_margins(),
        round_weights=found.estimate.round_weights() if found.doubt == "none" else None,
        steps=steps,
        reasons=reasons,
        margins=allowed.margins,
        smallest_edit=float(np.median(found.limits)),
        out_of_order=np.zeros(len(reasons), dtype=bool) if wrong is None else wrong,
        sense=sense,
        places_follow=wrong is not None,
        second_formula=None if found.second is None else found.second[0],
        stated="decide" if found.by_stated else _tested(found.estimate, stated, found.doubt == "none"),
    )
    return _by_steps(league, fitted, audit, progress.part(0.9, 1.0)) if method == "stepwise" else audit


def _consensus(
    league: League, fitted: Bools, steps: Floats, stated: Floats | None, seed: int, progress: Progress
) -> Consensus:
    parts, scores = league.parts[fitted], league.scores[fitted]
    absent = np.isnan(parts)

    def filled_with(fill: Floats | float) -> Consensus:
        filled = np.where(absent, fill, parts)
        return consensus(filled, scores, steps=steps, stated=stated, seed=seed, progress=progress)

    zero = filled_with(0.0)
    # A part that one row has would fit either rule, and is far likelier a bonus than a share of the weight.
    if not absent.any() or (~absent).sum(axis=0).min() < 2:
        return zero
    # Renormalising a weighted mean is the same as filling each gap with the row's own score.
    shared = filled_with(scores[:, None])
    # All the weight on the gaps would fit too, by explaining each score with itself.
    sound = np.quantile(~absent @ shared.estimate.formula.weights, 0.1) > 0.3
    if exact := [found for found in ((zero, shared) if sound else (zero,)) if found.doubt == "none"]:
        return max(exact, key=lambda found: (found.fit.size, is_plain(found.estimate.formula)))
    return filled_with(np.nanmean(parts, axis=0))


def _tested(estimate: Estimate, stated: Floats | None, has_formula: bool) -> StatedOutcome:
    if stated is None:
        return "none"
    if not has_formula:
        return "untestable"
    return "match" if estimate.admits(stated / stated.sum()) else "differ"


def _by_steps(league: League, fitted: Bools, checked: Audit, progress: Progress) -> Audit:
    """The paper's weights and steps. It also excludes honest rows, so only those that rounding cannot
    account for are named.
    """
    rows = np.flatnonzero(fitted)
    places = league.place_low[rows] if checked.places_follow else np.zeros(len(rows))
    keys = (
        -checked.sense * league.scores[rows],
        places if not np.isnan(places).any() else np.zeros(len(rows)),
    )
    rows = rows[np.lexsort(keys)][:: checked.sense]
    result = stepwise(league.parts[rows], league.scores[rows], progress)
    excluded_at = np.zeros(len(fitted), dtype=np.int64)
    excluded_at[rows] = result.excluded_at
    missed = fitted & (checked.reasons == Reason.GAP) & (excluded_at == 0)
    return replace(
        checked,
        formula=Formula(result.estimate.formula.coefficients, missing=checked.formula.missing),
        weight_margins=result.estimate.weight_margins(),
        round_weights=result.estimate.round_weights() if checked.doubt == "none" else None,
        reasons=np.where(missed, Reason.KEPT_BY_STEPWISE, checked.reasons).astype(np.int64),
        history=result.steps,
        excluded_at=excluded_at,
    )


def _by_order(league: League, steps: Floats, stated: Floats | None, seed: int, progress: Progress) -> Audit:
    fitted = rows_to_fit(league, "order")
    found = weights_from_order(
        league.parts[fitted], league.place_low[fitted], steps[:-1], seed=seed, progress=progress
    )
    estimate, has_formula = found.estimate, found.doubt == "none"
    judged = np.where(
        found.misplaced, Reason.MISPLACED, np.where(found.unclear, Reason.TOO_CLOSE, Reason.FITS_ORDER)
    )
    reasons = np.where(np.isnan(league.place_low), Reason.NOTHING_PUBLISHED, Reason.LACKS_PART).astype(
        np.int64
    )
    reasons[fitted] = judged if has_formula else Reason.NO_FORMULA
    rounding = np.abs(estimate.formula.coefficients) @ steps[:-1] / 2
    return Audit(
        method="order",
        doubt=found.doubt,
        formula=estimate.formula,
        weight_margins=estimate.weight_margins(),
        round_weights=estimate.round_weights() if has_formula else None,
        steps=steps,
        reasons=reasons,
        margins=rounding + 2 * estimate.score_errors(league.parts, fitted),
        smallest_edit=found.limit,
        out_of_order=np.zeros(len(reasons), dtype=bool),
        stated=_tested(estimate, stated, has_formula),
    )
