"""League tables with known weights and known adjustments."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.places import competition_places


@dataclass(frozen=True, eq=False)
class Simulated:
    """The rows stand in published order."""

    parts: Floats
    scores: Floats
    places: Floats
    weights: Floats
    # Points added to each row's score.
    edits: Floats

    @property
    def edited(self) -> Bools:
        return np.asarray(self.edits != 0)


def simulate_league(
    rows: int = 100,
    parts: int = 6,
    *,
    seed: int = 0,
    edited_share: float = 0.1,
    edit_steps: tuple[float, float] = (3, 30),
    both_ways: bool = False,
    step: float = 0.1,
    weights: Floats | None = None,
    scale: float = 1.0,
    intercept: float = 0.0,
    geometric: bool = False,
    noise: float | Floats = 0.0,
) -> Simulated:
    """Scores come from unrounded parts on a 0–100 scale; then all is rounded to `step`.

    `noise` is a standard deviation in points, or the points to add to each row.
    """
    rng = np.random.default_rng(seed)
    if weights is None:
        drawn = rng.uniform(1, 5, parts)
        weights = drawn / drawn.sum()
    strength = 0.75 * rng.normal(size=(rows, 1)) + 0.65 * rng.normal(size=(rows, len(weights)))
    exact = 100 / (1 + np.exp(-strength - rng.uniform(-0.3, 0.7, len(weights))))
    mean = np.exp(np.log(exact) @ weights) if geometric else exact @ weights
    edits = np.zeros(rows)
    chosen = rng.choice(rows, round(edited_share * rows), replace=False)
    edits[chosen] = step * rng.uniform(*edit_steps, len(chosen))
    if both_ways:
        edits *= rng.choice([-1, 1], rows)
    scatter = noise if isinstance(noise, np.ndarray) else noise * rng.normal(size=rows)
    totals = scale * mean + intercept + scatter + edits
    order = np.argsort(-totals)

    def published(values: Floats) -> Floats:
        return np.round(np.round(values[order] / step) * step, 10)

    return Simulated(
        published(exact), published(totals), competition_places(totals[order]), weights, edits[order]
    )
