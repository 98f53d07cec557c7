"""A fitted index, as it is saved."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Literal

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.index.components import Components
from algorithms.index.growth import common_growth
from algorithms.index.robustness import AlternativeWeights
from algorithms.index.scaling import Orientation, Scales
from algorithms.index.scores import POINTS, Overlap, places
from algorithms.index.sensitivity import Sensitivity
from analyses.index.grid_rows import Block, Indicator, Mean
from analyses.index.settings import IndexMethod
from analyses.index.structure import Structure, structure_of
from messages import Message, Notice
from tables.period_axis import spacing


@dataclass(frozen=True, eq=False)
class Observations:
    """Units stand in order of name, so that the order of the rows can change no result."""

    units: tuple[str, ...]
    periods: tuple[str, ...]
    # NaN where periods are only words.
    times: Floats
    # Periods by units by indicators, after any division. NaN is missing.
    values: Floats
    filled: Bools
    # Periods by units: the row of the table, or -1.
    rows: Ints

    def part(self, periods: Bools, units: Bools, indicators: Bools) -> "Observations":
        cells = (
            ... if periods.all() and units.all() and indicators.all() else np.ix_(periods, units, indicators)
        )
        return Observations(
            chosen(self.units, units),
            chosen(self.periods, periods),
            self.times[periods],
            self.values[cells],
            self.filled[cells],
            self.rows[np.ix_(periods, units)],
        )


@dataclass(frozen=True, eq=False)
class Unranked:
    """What is known of units in the periods in which gaps cost them their place. A row is one of each."""

    units: tuple[str, ...]
    periods: tuple[str, ...]
    # Rows by indicators, with nothing filled in.
    values: Floats


@dataclass(frozen=True)
class SetAside:
    kind: Literal["unit", "period", "indicator"]
    name: str
    reason: Message


@dataclass(frozen=True, eq=False)
class Evidence:
    """Why each indicator has its weight. Under three periods, the first three are NaN."""

    persistence: Floats
    agreement: Floats
    reliability: Floats
    effective_weights: Floats
    fit_with_others: Floats
    opposed: Bools
    # One for each of `blocks_of`, or none under three periods.
    components: tuple[Components, ...]
    # The weights that the data alone give: all 0 where there is no signal, and None under three periods.
    signal_weights: Floats | None = None
    overlap: Overlap | None = None
    # Beside `components`: periods by the components that are kept by indicators.
    period_loadings: tuple[Floats, ...] = ()


@dataclass(frozen=True, eq=False)
class IndexFormula:
    """Everything that stays frozen when new periods are scored."""

    method: IndexMethod
    threshold: float
    indicators: tuple[Indicator, ...]
    scales: Scales
    # Shares of the whole index. All 0 where they were to come from a panel that has no signal.
    weights: Floats
    evidence: Evidence
    # The periods that it was fitted on.
    periods: tuple[str, ...]
    blocks: tuple[Block, ...] = ()
    mean: Mean = "arithmetic"
    # What a scaled value of 1 is worth in the index.
    points: float = POINTS
    compress_tails: bool = False

    @cached_property
    def structure(self) -> Structure:
        return structure_of(self.indicators, self.blocks, self.mean, learned=self.method != "fixed")

    @cached_property
    def orientation(self) -> Orientation:
        return orientation_of(self.indicators)

    @property
    def has_signal(self) -> bool:
        return bool(self.weights.any())

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(indicator.column for indicator in self.indicators)

    def scaled(self, values: Floats) -> Floats:
        return self.scales.scaled(self.orientation.oriented(values))

    def scores(self, values: Floats) -> Floats:
        """The index and then each block's, (scores, ...), of any `values` (..., indicators).

        The values are in the indicators' own units, after any division, as `Observations` holds them.
        """
        return self.points * self.structure.tree.scores(self.scaled(values), self.weights)

    def gains(self, start: Floats, end: Floats) -> Floats:
        """The change in the index between two scaled values (..., indicators), split exactly by indicator."""
        return self.points * self.structure.tree.slopes(start, end, self.weights) * (end - start)


@dataclass(frozen=True, eq=False)
class Resampling:
    count: int
    # The low and high ends of each weight's interval.
    weight_bounds: Floats
    # Some of the resampled weights, from which new periods get their intervals.
    draws: Floats
    # Scores (the index, then any blocks) by best and worst by periods by units.
    place_bounds: Floats


@dataclass(frozen=True)
class PlaceholderRules:
    """What the user has said of zeros and codes, by column. It holds for new periods too."""

    zero_is_missing: tuple[str, ...] = ()
    zero_is_real: tuple[str, ...] = ()
    codes_are_real: tuple[str, ...] = ()


@dataclass(frozen=True)
class OfferedAnswer:
    """An answer to the notice with this code. It sets fields of the settings, and so needs a new fit."""

    code: str
    label: Message
    changes: tuple[tuple[str, str | tuple[str, ...]], ...]


@dataclass(frozen=True, eq=False)
class Model:
    unit_column: str
    # Empty where the table is of one period.
    period_column: str
    longest_gap: int
    seed: int
    formula: IndexFormula
    data: Observations
    # Scores (the index, then any blocks) by units: the standard deviation of transitory noise.
    # NaN where fewer than three periods were fitted.
    noise: Floats
    set_aside: tuple[SetAside, ...]
    notices: tuple[Notice, ...]
    resampling: Resampling | None = None
    variants: tuple[AlternativeWeights, ...] = ()
    rules: PlaceholderRules = PlaceholderRules()
    # Indicators whose zeros lie far from their other values, and of which the user has said nothing.
    doubtful_zeros: tuple[str, ...] = ()
    answers: tuple[OfferedAnswer, ...] = ()
    # Each divisor's median, which tells whether it or the indicator has changed its unit in a new table.
    divisor_sizes: tuple[tuple[str, float], ...] = ()
    unranked: Unranked | None = None
    sensitivity: Sensitivity | None = None
    # Each unit's name with its group, where the user chose a column of groups.
    unit_groups: tuple[tuple[str, str], ...] = ()
    # Values that may be typos, as rows of period, unit and indicator. The most urgent is first.
    suspect_cells: Ints | None = None

    @cached_property
    def scaled(self) -> Floats:
        return self.formula.scaled(self.data.values)

    @cached_property
    def scores(self) -> Floats:
        """Scores by periods by units. A score with no weights is NaN."""
        return self.formula.points * self.formula.structure.tree.scores(self.scaled, self.formula.weights)

    @cached_property
    def places(self) -> Floats:
        return places(self.scores)

    @cached_property
    def growth(self) -> Floats:
        """Each indicator's growth a period, if it has weight and grows as current prices would make it."""
        # A percentage is no sum of money.
        possible = (self.formula.weights != 0) & [
            "%" not in row.column and not row.deflator for row in self.formula.indicators
        ]
        return np.where(possible, common_growth(self.data.values, spacing(self.data.times)), np.nan)


def chosen(names: tuple[str, ...], kept: Bools) -> tuple[str, ...]:
    return tuple(compress(names, kept.tolist()))


def orientation_of(indicators: tuple[Indicator, ...]) -> Orientation:
    return Orientation(
        np.array([row.direction == "lower" for row in indicators]),
        np.array([row.optimum if row.direction == "optimum" else None for row in indicators], dtype=float),
        np.array([row.logarithm for row in indicators]),
    )


def blocks_of(indicators: tuple[Indicator, ...]) -> tuple[tuple[str, ...], Ints]:
    """The names of the blocks that directly hold indicators, in order of appearance, and each one's block."""
    names = tuple(dict.fromkeys(row.block for row in indicators))
    return names, np.array([names.index(row.block) for row in indicators])
