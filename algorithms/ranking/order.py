"""Weights from places alone, by a robust likelihood on pairs of neighbouring rows."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.progress import SILENT, Progress
from algorithms.ranking.formula import Formula
from algorithms.ranking.ordering import disorder, rows_out_of_order
from algorithms.ranking.separation import Doubt
from algorithms.ranking.weights import Estimate

_SAMPLE = 2000
# The odds that a pair holds a misplaced row, so that its order says nothing.
_STRAY_ODDS = 0.08
# A row is named when it is this many standard deviations of all the disorder out of place.
_CLEAR = 7.0


@dataclass(frozen=True, eq=False)
class OrderFit:
    estimate: Estimate
    doubt: Doubt
    misplaced: Bools
    # Rows out of order by more than rounding, but not clearly enough to be named.
    unclear: Bools
    # The distance in points at which a row is named.
    limit: float


def weights_from_order(
    parts: Floats, places: Floats, steps: Floats, *, seed: int = 0, progress: Progress = SILENT
) -> OrderFit:
    """`parts` is complete, and `steps` holds their rounding steps. Tied and banded rows share a place."""
    rng = np.random.default_rng(seed)
    sample = np.sort(rng.choice(len(places), min(len(places), _SAMPLE), replace=False))
    estimate = _estimate(parts[sample], places[sample], steps, progress.part(0.0, 0.7))
    coefficients = estimate.formula.coefficients
    scores = parts @ coefficients
    found = disorder(places, scores)
    progress(0.9)

    rounding = float(np.abs(coefficients) @ steps)
    explained = rounding + 4 * estimate.score_errors(parts, np.ones(len(parts), dtype=bool))
    scatter = _scatter(places[sample], scores[sample], parts.shape[1], rng)
    limit = max(_CLEAR * scatter, 2 * rounding)
    misplaced = found.to_blame & (found.distances > np.maximum(limit, 1.5 * explained))
    unclear = ~misplaced & (found.distances > explained)
    kept = ~misplaced
    # The fit has had its chance to put these rows in order, so the doubt in the weights does not excuse them.
    astray = kept & found.to_blame & (found.distances > 1.5 * rounding + 0.2 * scatter)
    doubt = _doubt(places[kept], parts.shape[1], int(misplaced.sum()), int(astray.sum()))
    if doubt == "none" and scatter > 0.25 * scores.std():
        doubt = "scatter" if found.distances.any() else "chance"
    return OrderFit(estimate, doubt, misplaced & (doubt == "none"), unclear, limit)


def _doubt(places: Floats, parts: int, named: int, astray: int) -> Doubt:
    sizes = np.unique(places, return_counts=True)[1]
    log_orders = math.lgamma(len(places) + 1) - sum(math.lgamma(size + 1) for size in sizes[sizes > 1])
    # Weights can bring about some rows ** (2 · parts) orders, and each named row is one more freedom.
    if log_orders < (2 * (parts - 1) + 2 * named) * math.log(len(places)) + 5:
        return "chance"
    return "none" if astray <= max(1 + len(places) // 50, min(2 * named, len(places) // 10)) else "scatter"


def _estimate(parts: Floats, places: Floats, steps: Floats, progress: Progress) -> Estimate:
    # Rounding blurs every comparison, so no coefficient can be sharper than this prior lets it be.
    prior = np.maximum(steps, parts.std(axis=0) / (2 * len(places))) ** 2 / 20
    centred = parts - parts.mean(axis=0)
    ranks = np.searchsorted(np.sort(places), places) / len(places)
    beta = np.linalg.lstsq(centred, ranks.mean() - ranks)[0] * 10
    stride = max(len(places) // 100, 1)
    for lags in (np.array([3, 5, 8, 13, 21, 34]) * stride, np.array([1, 2, 3, 5, 8, 13]) * stride):
        beta, _ = _maximised(_pairs(parts, places, beta, lags), beta, prior)
    kept = np.ones(len(places), dtype=bool)
    for turn in range(3):
        progress(turn / 3)
        found = disorder(places, parts @ beta)
        kept = ~(found.to_blame & (found.distances > 4))
        lags = np.unique(np.array([1, 2, 3, stride, 2 * stride]))
        beta, _ = _maximised(_pairs(parts[kept], places[kept], beta, lags), beta, prior)
    _, information = _maximised(_pairs(parts[kept], places[kept], beta, np.array([1])), beta, prior, 0)
    size = abs(Formula(beta).scale)
    covariance = np.pad(np.linalg.inv(information), (0, 1)) / size**2
    return Estimate(Formula(beta / size), covariance, max(int(kept.sum()) - len(beta), 1))


def _pairs(parts: Floats, places: Floats, beta: Floats, lags: Floats) -> Floats:
    """Each row minus the rows `lags` places below it. Rows that share a place are never compared."""
    order = np.lexsort((-(parts @ beta), places))
    parts, places = parts[order], places[order]
    usable = np.unique(np.minimum(lags, len(places) // 2 or 1)).astype(int)
    return np.vstack([(parts[:-lag] - parts[lag:])[places[:-lag] < places[lag:]] for lag in usable])


def _maximised(pairs: Floats, beta: Floats, prior: Floats, iterations: int = 25) -> tuple[Floats, Floats]:
    """Damped Newton steps on Σ log(odds + logistic(pair · beta)). Returns beta and its information."""

    def chances(beta: Floats) -> tuple[Floats, float]:
        chance = 0.5 + 0.5 * np.tanh(pairs @ beta / 2)
        return chance, float(np.log(chance + _STRAY_ODDS).sum() - prior @ beta**2 / 2)

    chance, likelihood = chances(beta)
    for iteration in range(iterations + 1):
        pull = chance / (chance + _STRAY_ODDS) * (1 - chance)
        information = (pairs * (pull * chance)[:, None]).T @ pairs + np.diag(prior)
        step = np.linalg.lstsq(information, pull @ pairs - prior * beta)[0]
        if iteration == iterations or step @ information @ step < 1e-3:
            break
        for _ in range(10):
            chance, reached = chances(beta + step)
            if reached >= likelihood:
                break
            step /= 2
        beta, likelihood = beta + step, reached
    return beta, information


def _scatter(places: Floats, scores: Floats, parts: int, rng: np.random.Generator) -> float:
    """An upper estimate of the noise that would put as many rows out of order as there are.

    It counts rows and ignores distances, so a row far out of place adds no more than any other.
    """
    chosen = rng.choice(len(places), min(len(places), 400), replace=False)
    places, scores = places[chosen], scores[chosen]
    seen = rows_out_of_order(places, scores)
    allowed = seen + math.sqrt(seen) + parts / 2
    slots, descending = np.sort(places), np.sort(scores)[::-1]
    noises = rng.normal(size=(4, len(places)))
    low, high = 1e-4 * scores.std(), float(scores.std())
    for _ in range(8):
        middle = math.sqrt(low * high)
        shuffled = (descending[np.argsort(-descending - middle * noise)] for noise in noises)
        if np.mean([rows_out_of_order(slots, values) for values in shuffled]) < allowed:
            low = middle
        else:
            high = middle
    return high
