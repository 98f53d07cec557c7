"""What the report is computed from: index values, places, and the units and periods asked about."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.index.tree import Tree
from algorithms.index.uncertainty import change_margin
from analyses.index.model import Model, blocks_of, chosen
from analyses.index.prepare.unit_names import name_positions, unit_positions
from analyses.index.settings import Question
from messages import Text, msg
from tables.name_keys import name_key

# Verdicts on a change, as codes.
ROSE, FELL, WITHIN_NOISE, FILLED_IN, BY_PRICES, BY_ZERO, UNMEASURED = range(7)
# A value that rests on filled cells this much says nothing about change.
MOSTLY_FILLED = 0.5
_HIGHLIGHTED_BY_DEFAULT = 3
_LARGE_SCALE = 20
_LONG_NAME, _LAST_BRACKET = 60, re.compile(r" \([^()]*\)$")


@dataclass(frozen=True, eq=False)
class View:
    """Arrays of scores hold the whole index first and then, each of its blocks."""

    model: Model
    question: Question

    @property
    def scaled(self) -> Floats:
        return self.model.scaled

    @property
    def tree(self) -> Tree:
        return self.model.formula.structure.tree

    @property
    def block_names(self) -> tuple[str, ...]:
        """Of the scores from 1 on."""
        return self.model.formula.structure.blocks

    @cached_property
    def short_names(self) -> tuple[str, ...]:
        """For sentences and axes: a long name without the remark in brackets, if that leaves it distinct."""
        names = self.model.formula.names
        short = [_LAST_BRACKET.sub("", name) if len(name) > _LONG_NAME else name for name in names]
        counts = Counter(short)
        return tuple(
            each if each and counts[each] == 1 else name for each, name in zip(short, names, strict=True)
        )

    @cached_property
    def block_labels(self) -> tuple[Text, ...]:
        return tuple(name or msg("Other indicators") for name in self.block_names)

    @cached_property
    def block_weights(self) -> Floats:
        return self.tree.totals(self.model.formula.weights)[self.tree.indicators :]

    @cached_property
    def groups(self) -> Ints:
        """Each indicator's own block, within which principal components are found."""
        return blocks_of(self.model.formula.indicators)[1]

    @cached_property
    def group_names(self) -> tuple[str, ...]:
        return blocks_of(self.model.formula.indicators)[0]

    @cached_property
    def group_labels(self) -> tuple[Text, ...]:
        unnamed = msg("Other indicators") if len(self.group_names) > 1 else msg("All indicators")
        return tuple(name or unnamed for name in self.group_names)

    @property
    def scores(self) -> Floats:
        return self.model.scores

    @cached_property
    def digits(self) -> int:
        """The decimal places of the index."""
        formula = self.model.formula
        size = formula.points if formula.scales.bounded else np.abs(np.nan_to_num(self.scores[0])).max()
        return 1 if size >= _LARGE_SCALE else 3

    @property
    def places(self) -> Floats:
        return self.model.places

    @cached_property
    def bounds(self) -> Floats:
        """Scores by best and worst place by periods by units. NaN until the resampling is done."""
        resampling = self.model.resampling
        unknown = np.repeat(np.isnan(self.scores)[:, None], 2, axis=1)
        return np.where(unknown, np.nan, resampling.place_bounds if resampling else np.nan)

    @cached_property
    def at(self) -> int:
        found = position_of(self.question.at, self.model.data.periods)
        return len(self.model.data.periods) - 1 if found is None else found

    @cached_property
    def since(self) -> int | None:
        """None where no earlier period exists."""
        found = position_of(self.question.since, self.model.data.periods)
        if found is not None and found < self.at:
            return found
        return 0 if self.at > 0 else None

    @cached_property
    def standing(self) -> Ints:
        """The units that have a place in the period shown, best first."""
        shown = self.places[0, self.at]
        return np.argsort(shown, kind="stable")[: int((~np.isnan(shown)).sum())]

    @cached_property
    def named_units(self) -> dict[str, int]:
        """The position of each unit that the question names and the index has."""
        asked = filter(None, (self.question.focus, *self.question.highlight))
        found = {name: int(unit_positions([name], self.model.data.units)[0]) for name in asked}
        return {name: unit for name, unit in found.items() if unit >= 0}

    @cached_property
    def focus(self) -> int | None:
        found = self.named_units.get(self.question.focus or "")
        return None if found is None or np.isnan(self.scores[0, self.at, found]) else found

    @property
    def focus_row(self) -> int | None:
        """Among the standings."""
        return None if self.focus is None else int(np.flatnonzero(self.standing == self.focus)[0])

    def rows_around(self, count: int) -> Ints:
        """Rows of the standings: the first ones, or those around the unit in focus."""
        start = max(0, min((self.focus_row or 0) - count // 2, len(self.standing) - count))
        return np.arange(start, min(start + count, len(self.standing)))

    @property
    def profiled(self) -> int:
        return int(self.standing[0]) if self.focus is None else self.focus

    @cached_property
    def highlighted(self) -> tuple[int, ...]:
        asked = (self.focus, *(self.named_units.get(name) for name in self.question.highlight))
        found = tuple(dict.fromkeys(unit for unit in asked if unit is not None))
        return found or tuple(self.standing[:_HIGHLIGHTED_BY_DEFAULT].tolist())

    @cached_property
    def drawn_group(self) -> int:
        found = position_of(self.question.components_of, self.group_names)
        # The block with no name cannot be asked for, so it is the default.
        return (self.group_names.index("") if "" in self.group_names else 0) if found is None else found

    @cached_property
    def filled_share(self) -> Floats:
        """Periods by units: the share of the weight that rests on filled cells."""
        return np.asarray(self.model.data.filled @ np.abs(self.model.formula.weights))

    @cached_property
    def margins(self) -> Floats:
        return change_margin(self.model.noise[0])

    @cached_property
    def in_current_prices(self) -> Bools:
        return self._named(self.question.current_prices)

    @cached_property
    def open_prices(self) -> tuple[str, ...]:
        """The growing indicators of which the user has said nothing, fastest first."""
        told = self.in_current_prices | self._named(self.question.real_growth)
        order = np.argsort(-self.model.growth, kind="stable")
        return tuple(self.model.formula.names[i] for i in order if self.model.growth[i] > 0 and not told[i])

    @cached_property
    def maybe_inflated(self) -> Bools:
        return self.in_current_prices | self._named(self.open_prices)

    @cached_property
    def doubtful_zeros(self) -> Bools:
        """Periods by units by indicators: zeros with weight that may mean "no data"."""
        asked = self._named(self.model.doubtful_zeros) & (self.model.formula.weights != 0)
        return np.asarray((self.model.data.values == 0) & asked)

    def zeros_of(self, unit: int) -> tuple[str, ...]:
        """The indicators in which the unit has a doubtful zero, in the period shown."""
        return chosen(self.model.formula.names, self.doubtful_zeros[self.at, unit])

    def by_prices(self, earlier: int | Ints, later: int | Ints) -> Floats:
        """The index points that each unit owes to growth in what may be current prices."""
        if not self.maybe_inflated.any():
            return np.zeros(self.scores[0, later].shape)
        values = self.model.data.values
        grown = (values[later] > values[earlier]) & self.maybe_inflated
        return np.asarray(
            (self.model.formula.gains(self.scaled[earlier], self.scaled[later]) * grown).sum(axis=-1)
        )

    def verdicts(self, earlier: int | Ints, later: int | Ints) -> Ints:
        """Whether each unit's change between two periods exceeds its noise; -1 where it has none."""
        change = self.scores[0, later] - self.scores[0, earlier]
        guessed = np.maximum(self.filled_share[earlier], self.filled_share[later]) >= MOSTLY_FILLED
        by_zero = (self.doubtful_zeros[earlier] != self.doubtful_zeros[later]).any(axis=-1)
        way, net_way = (
            np.sign(each) * (np.abs(each) > self.margins + 1e-9)
            for each in (change, change - self.by_prices(earlier, later))
        )
        cases = [np.isnan(change), guessed, by_zero, np.isnan(self.margins), way != net_way, way > 0, way < 0]
        return np.select(cases, [-1, FILLED_IN, BY_ZERO, UNMEASURED, BY_PRICES, ROSE, FELL], WITHIN_NOISE)

    def _named(self, names: tuple[str, ...]) -> Bools:
        keys = set(map(name_key, names))
        return np.array([bool(keys) and name_key(name) in keys for name in self.model.formula.names])

    @cached_property
    def moves(self) -> Floats | None:
        """Units by indicators: the index points gained, if the profiled unit has a place both times."""
        if self.since is None or np.isnan(self.scores[0, self.since, self.profiled]):
            return None
        return self.model.formula.gains(self.scaled[self.since], self.scaled[self.at])

    @cached_property
    def others(self) -> Bools:
        """The units other than the profiled one that have a place in both periods."""
        placed = ~np.isnan(self.scores[0, self.at] + self.scores[0, self.since or 0])
        return np.asarray(placed & (np.arange(len(placed)) != self.profiled))

    def others_mean(self, values: Floats) -> Floats:
        """Of `values` (units, indicators)."""
        return np.asarray(values[self.others].sum(axis=0) / max(int(self.others.sum()), 1))

    @cached_property
    def leads(self) -> Floats:
        """For each indicator, the index points by which the profiled unit is ahead of the average one."""
        shown = self.scaled[self.at]
        return self.model.formula.gains(shown[self.standing].mean(axis=0), shown[self.profiled])


def position_of(name: str | None, among: Sequence[str]) -> int | None:
    """Of a period, a block or an indicator. Units have more spellings: see `View.named_units`."""
    found = int(name_positions([name], among)[0]) if name else -1
    return None if found < 0 else found
