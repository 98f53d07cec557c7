"""The result of an audit, as it is saved."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.audit.formula import Formula
from algorithms.audit.league import League
from algorithms.audit.result import Audit
from algorithms.audit.standings import Standings, estimated_places, standings
from algorithms.audit.typos import Typos, likeliest_typos, mistyped_cells
from algorithms.audit.weight_basis import influence
from algorithms.places import competition_places
from messages import Notice

# A weaker rank correlation with the place does not tell which way a part counts.
CLEAR_LEANING = 0.3


@dataclass(frozen=True, eq=False)
class Level:
    """A part, or a component of one, that is itself an exact formula of other columns."""

    part: str
    components: tuple[str, ...]
    formula: Formula
    round_weights: Floats | None
    # The number of rows that fit, and the rows that clearly do not.
    consistent: int
    deviating_rows: Ints

    @property
    def weights(self) -> Floats:
        return self.formula.weights if self.round_weights is None else self.round_weights


@dataclass(frozen=True, eq=False)
class Grouping:
    """A column that sorts the rows into peer groups, such as the country."""

    column: str
    labels: tuple[str, ...]
    # Each row's position among the labels, or -1.
    codes: Ints
    countries: bool = False


@dataclass(frozen=True, eq=False)
class AuditedTable:
    # The year or sheet, where the file holds several tables.
    group: str | None
    names: tuple[str, ...]
    # Each row's position in the source table.
    rows: Ints
    score_column: str
    part_columns: tuple[str, ...]
    league: League
    audit: Audit
    stated_weights: Floats | None = None
    notices: tuple[Notice, ...] = ()
    # From the top down.
    levels: tuple[Level, ...] = ()
    groupings: tuple[Grouping, ...] = ()

    @cached_property
    def usable_parts(self) -> Floats:
        """The parts, with NaN in a cell that is shown to be mistyped."""
        mistyped = mistyped_cells(self.league, self.audit.formula, self.audit.reasons)
        return np.where(mistyped, np.nan, self.league.parts)

    @property
    def weight_interval(self) -> tuple[Floats, Floats]:
        """The 95% interval of each weight. The weight of a standardised part is never negative."""
        formula, margins = self.audit.formula, self.audit.weight_margins
        floor = -np.inf if formula.basis == "parts" else 0.0
        return np.maximum(formula.weights - margins, floor), formula.weights + margins

    @cached_property
    def influence(self) -> Floats:
        return influence(self.audit.formula, self.usable_parts)

    @cached_property
    def directions(self) -> Ints:
        """1 where a higher value is better, -1 where a lower one is, 0 where the weight may be none."""
        formula = self.audit.formula
        if formula.basis == "parts":
            return np.ones(len(self.part_columns), dtype=np.int64)
        clear = formula.weights > self.audit.weight_margins
        return np.where(clear, self.audit.sense * np.sign(formula.coefficients), 0).astype(np.int64)

    @cached_property
    def standings(self) -> Standings:
        return standings(self.league, self.audit)

    @cached_property
    def places(self) -> Floats:
        """As published, and estimated within a band."""
        return estimated_places(self.league, self.standings)

    @cached_property
    def leanings(self) -> Floats:
        """Each part's rank correlation with a good place, whatever the formula. 0 where it is unknown."""
        found = np.zeros(len(self.part_columns))
        for at, part in enumerate(self.usable_parts.T):
            known = ~np.isnan(part + self.places)
            ranks = competition_places(part[known]), competition_places(-self.places[known])
            if known.any() and all(map(np.ptp, ranks)):
                found[at] = np.corrcoef(*ranks)[0, 1]
        return found

    @cached_property
    def explains_scores(self) -> bool:
        """Whether the formula is exact, or near enough to say what a change in a part would bring."""
        audit, standing = self.audit, self.standings
        if audit.doubt == "none":
            return True
        published = -standing.places if audit.method == "order" else standing.oriented_scores
        both = ~np.isnan(standing.fair_scores + published)
        scores = standing.fair_scores[both]
        if audit.doubt == "chance" or not np.ptp(scores):
            return False
        # Such as students per teacher. Otherwise a negative weight is a sign of a poor fit.
        lower_is_better = (self.directions < 0) & (self.leanings < -CLEAR_LEANING)
        if ((audit.formula.coefficients < 0) & ~lower_is_better).any():
            return False
        return bool(abs(np.corrcoef(scores, published[both])[0, 1]) > 0.95)

    @cached_property
    def typos(self) -> Typos:
        return likeliest_typos(self.league, self.audit)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The names, with a number on each repeat so that every row can be picked."""
        if len(set(self.names)) == len(self.names):
            return self.names
        seen: dict[str, int] = {}
        labels = []
        for name in self.names:
            seen[name] = seen.get(name, 0) + 1
            labels.append(name if seen[name] == 1 else f"{name} [{seen[name]}]")
        return tuple(labels)


@dataclass(frozen=True, eq=False)
class Model:
    tables: tuple[AuditedTable, ...]
    # Whether the tables are successive years rather than, say, subjects.
    over_time: bool = False
    notices: tuple[Notice, ...] = ()

    @property
    def not_audited(self) -> int:
        return sum(notice.code == "table_not_audited" for notice in self.notices)
