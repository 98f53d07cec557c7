"""The numbers behind each of the dean's questions."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.smoothing.chances import Chances
from algorithms.smoothing.forecast import ANY_CELL, Outlook
from algorithms.smoothing.grids import read_off
from analyses.curve.model import Block
from analyses.curve.view import Z_95, Level, View

# A difference is searched for along a whole curve, so its band must hold for all scores at once.
Z_WHOLE_CURVE = 2.5
RANGE_SHARES = (0.1, 0.9)


@dataclass(frozen=True, eq=False)
class Prospects:
    """What to expect of some students. All but `above_heap` include the heap."""

    expected: Floats
    low: Floats
    high: Floats
    chance_below: Floats
    heap_chance: Floats
    above_heap: Floats

    def take(self, rows: Ints | slice) -> "Prospects":
        return Prospects(*(values[rows] for values in vars(self).values()))


def prospects(block: Block, outlook: Outlook, mark: float, chances: Chances | None = None) -> Prospects:
    chances = chances or Chances(block.forecast, outlook)
    low, high = map(chances.quantile, RANGE_SHARES)
    return Prospects(
        block.forecast.expected(outlook), low, high, chances.below(mark), outlook.heap_chances, outlook.means
    )


def prospects_at(view: View, level: Level | None, scores: list[float]) -> Prospects:
    """In one level or, with none, among all the shown block's students who have these scores."""
    block, at = view.block, np.array(scores)
    forecast, count = block.forecast, len(block.forecast.mix)
    if level is not None or count < 2:
        return prospects(
            block, forecast.outlook(at, np.full(len(at), level.cell if level else ANY_CELL)), view.mark
        )
    cells, inputs = np.tile(np.arange(count), len(at)), np.repeat(at, count)
    weights = np.repeat(np.eye(len(at)), count, axis=1) * (
        read_off(view.grid, forecast.mix, cells, inputs) + 1e-12
    )
    weights /= weights.sum(axis=1, keepdims=True)
    each = forecast.outlook(inputs, cells)
    chances = Chances(forecast, each)
    chances.pool(weights)
    above_heap = weights * (1 - each.heap_chances + 1e-12)
    means = above_heap @ each.means / above_heap.sum(axis=1)
    return prospects(block, Outlook(means, weights @ each.spreads, chances.heap_chances), view.mark, chances)


def level_prospects(view: View) -> list[tuple[Prospects, Prospects]]:
    """For each level: along its own grid points, and at the score asked, where NaN means out of its reach."""
    found = []
    for block in view.model.blocks:
        levels = [level for level in view.levels if level.block is block]
        if not levels:
            continue
        scores = [np.append(view.grid[level.points], view.score) for level in levels]
        sizes = [len(own) for own in scores]
        cells = np.repeat([level.cell for level in levels], sizes)
        everything = prospects(block, block.forecast.outlook(np.concatenate(scores), cells), view.mark)
        for level, end, size in zip(levels, np.cumsum(sizes), sizes, strict=True):
            asked = everything.take(np.array([end - 1]))
            if not reaches(view, level):
                asked = Prospects(*np.full((len(vars(asked)), 1), np.nan))
            found.append((everything.take(slice(end - size, end - 1)), asked))
    return found


def reaches(view: View, level: Level) -> bool:
    step, scores = view.grid[1] - view.grid[0], view.grid[level.points]
    return bool(len(scores) and scores[0] - step <= view.score <= scores[-1] + step)


def expected_below(block: Block, mark: float) -> Floats:
    """For each row of the cohort, how many of its students are expected to miss the mark."""
    marks, table = block.forecast.scatter.marks, block.cohort.expected_below
    if mark > marks[-1]:
        return block.cohort.students.astype(float)
    if mark <= (block.forecast.heap.value if block.forecast.heap else marks[0]):
        return np.zeros(len(table))
    return read_off(marks, table, np.arange(len(table)), np.full(len(table), mark))


@dataclass(frozen=True, eq=False)
class Difference:
    """The first level's curve less the second's, where both are drawn."""

    scores: Floats
    values: Floats
    margins: Floats | None

    def clear_runs(self, sign: int) -> list[tuple[float, float]]:
        """The stretches of scores over which the whole band lies on this side of 0."""
        if self.margins is None:
            return []
        return [
            (float(self.scores[a]), float(self.scores[b]))
            for a, b in runs(sign * self.values > self.margins)
            if b > a
        ]


def difference(view: View, first: Level, second: Level) -> Difference:
    both = first.drawn & second.drawn
    values, one, other = (first.curve - second.curve)[both], first.block.latent, second.block.latent
    if one is None or other is None:
        return Difference(view.grid[both], values, None)
    # Across blocks the same students' results go together, so taking them as independent errs wide.
    errors = np.hypot(one.errors[first.cell], other.errors[second.cell])
    if one is other and one.pair_factors is not None:
        low, high = sorted((first.cell, second.cell))
        factors = one.pair_factors[low * (2 * len(one.errors) - low - 1) // 2 + high - low - 1]
        errors *= np.interp(view.grid, np.linspace(view.grid[0], view.grid[-1], len(factors)), factors)
    return Difference(view.grid[both], values, Z_WHOLE_CURVE * errors[both])


@dataclass(frozen=True)
class Steepness:
    """Gains in the outcome for one `score_step`, over the middle 80% of a level's scores. NaN is unknown."""

    gain: float = np.nan
    margin: float = np.nan
    # The third with the steepest rise and that with the gentlest, where they clearly differ.
    steepest: tuple[float, float, float] = (np.nan, np.nan, np.nan)
    gentlest: tuple[float, float, float] = (np.nan, np.nan, np.nan)


def steepness(view: View, level: Level) -> Steepness:
    landmarks = level.block.landmarks[level.cell]
    scores, values = view.grid[landmarks], level.curve[landmarks]
    if np.diff(landmarks).min() <= 0:
        return Steepness()
    gain = float((values[3] - values[0]) / np.ptp(scores)) * view.score_step
    if level.block.latent is None:
        return Steepness(gain)
    errors = level.block.latent.slope_errors[level.cell] * view.score_step
    gains = np.diff(values) / np.diff(scores) * view.score_step
    most, least = int(np.abs(gains).argmax()), int(np.abs(gains).argmin())
    # Three pairs of thirds could be picked, hence the wider margin.
    if most == least or not abs(gains[most] - gains[least]) > 2.35 * errors[most + least]:
        return Steepness(gain, Z_95 * errors[0])
    steepest, gentlest = ((float(scores[i]), float(scores[i + 1]), float(gains[i])) for i in (most, least))
    return Steepness(gain, Z_95 * errors[0], steepest, gentlest)


def runs(flags: Bools) -> list[tuple[int, int]]:
    """The first and last index of each unbroken run of True."""
    edges = np.flatnonzero(np.diff(np.r_[False, flags, False]))
    return list(zip(edges[::2].tolist(), (edges[1::2] - 1).tolist(), strict=True))
