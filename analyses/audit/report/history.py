"""What a model's tables show together. It is worked out once for a model, whatever the question."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from weakref import WeakKeyDictionary

import numpy as np

from algorithms.arrays import Floats
from algorithms.audit.result import deviating
from algorithms.movement import Edition
from algorithms.place_forecast import (
    FEWEST_MOVES,
    RECENT_YEARS,
    Moves,
    moves_between,
    next_places,
    reshuffled,
)
from analyses.audit.model import AuditedTable, Model
from analyses.audit.report.names import Institutions, find, institutions
from tables.name_keys import name_words

# Smaller changes of weight are not worth a sentence.
NOTABLE_DRIFT = 0.005


class History:
    def __init__(self, model: Model) -> None:
        self.tables = model.tables
        years = [int((table.group or "")[:4]) for table in model.tables] if model.over_time else []
        # Empty unless the tables are of two or more different years.
        self.years = years if 1 < len(set(years)) == len(years) else []
        self.parts = list(dict.fromkeys(part for table in model.tables for part in table.part_columns))
        self._spellings: dict[str, str | None] = {}

    @cached_property
    def institutions(self) -> Institutions:
        return institutions(self.tables, over_time=bool(self.years))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Of every table, the latest year's first."""
        tables = self.tables[::-1] if self.years else self.tables
        return tuple(dict.fromkeys(name for table in tables for name in table.labels))

    @cached_property
    def word_counts(self) -> Counter[str]:
        return Counter(word for name in self.names for word in set(name_words(name)))

    def spelling(self, wanted: str) -> str | None:
        """The name that `wanted` stands for. A piece that several years' names have goes by the latest."""
        if wanted not in self._spellings:
            lists = (self.names, self.tables[-1].labels) if self.years else (self.names,)
            found = (names[at] for names in lists if (at := find(wanted, names)) is not None)
            self._spellings[wanted] = next(found, None)
        return self._spellings[wanted]

    def columns(self, table: AuditedTable) -> list[int]:
        return [self.parts.index(part) for part in table.part_columns]

    @cached_property
    def editions(self) -> tuple[Edition, ...]:
        return tuple(map(self._edition, range(len(self.tables))))

    def _edition(self, index: int) -> Edition:
        table = self.tables[index]
        audit, league, standing, columns = table.audit, table.league, table.standings, self.columns(table)
        parts = np.full((len(table.names), len(self.parts)), np.nan)
        parts[:, columns] = table.usable_parts

        def scorer(values: Floats) -> Floats:
            if not table.explains_scores:
                return np.zeros(len(values))
            return audit.sense * audit.formula.scores(values[:, columns])

        # The publisher ranked by its own score, so that counts wherever the formula misses it.
        scores = audit.sense * standing.oriented_scores
        printed = np.clip(scores, league.score_low, league.score_high)
        missed = deviating(audit.reasons) | np.isnan(standing.fair_scores) | (audit.doubt != "none")
        scores = np.where(missed & ~np.isnan(printed) & (audit.method != "order"), printed, scores)
        scores = np.where(standing.ranked, audit.sense * scores, np.nan)
        return Edition(
            self.institutions.units[index], parts, scorer, scores, table.places, standing.curve is not None
        )

    @cached_property
    def _moves(self) -> Moves:
        return moves_between(self.editions)

    @cached_property
    def changed(self) -> list[int]:
        """The tables whose method differs from that of the one before: in its weights, or by its effect."""
        steps = [
            step for step in range(1, len(self.years)) if weights_differ(*self.tables[step - 1 : step + 1])
        ]
        return sorted(
            {*steps, *reshuffled(self._moves, [step for step in self._yearly if step not in steps])}
        )

    @property
    def _yearly(self) -> list[int]:
        return [step for step in range(1, len(self.years)) if self.years[step] - self.years[step - 1] == 1]

    def steady(self, until: int) -> list[int]:
        """The latest tables up to `until` that came a year after the one before, by the same method."""
        return [step for step in self._yearly if step <= until and step not in self.changed][-RECENT_YEARS:]

    def moves(self, until: int) -> Moves | None:
        """Those of the steady years, if they are enough to learn from."""
        if not (steps := self.steady(until)):
            return None
        moves = self._moves.only(np.isin(self._moves.editions, steps))
        return moves if len(moves) >= FEWEST_MOVES else None

    @cached_property
    def next_places(self) -> tuple[Floats, Floats] | None:
        """For the rows of the latest table."""
        moves = self.moves(len(self.tables) - 1)
        return None if moves is None else next_places(moves, self.tables[-1].places)

    def prepare(self) -> None:
        """Does now what the first choice of an institution would otherwise wait for."""
        import_module("scipy.special")
        if len(self.tables) > 1:
            _ = self.editions, self.word_counts, self.years and self.next_places

    def groups(self, tables: Sequence[int]) -> tuple[str, ...]:
        return tuple(self.tables[index].group or "" for index in tables)


_KNOWN: WeakKeyDictionary[Model, History] = WeakKeyDictionary()


def history_of(model: Model) -> History:
    if model not in _KNOWN:
        _KNOWN[model] = History(model)
    return _KNOWN[model]


def weights_differ(before: AuditedTable, after: AuditedTable) -> bool:
    """Approximate weights wander from year to year, and prove no change."""
    if before.audit.doubt != "none" or after.audit.doubt != "none":
        return before.part_columns != after.part_columns
    change = dict.fromkeys((*before.part_columns, *after.part_columns), np.zeros(2))
    for sign, table in ((-1, before), (1, after)):
        weights = zip(
            table.part_columns, table.audit.formula.weights, table.audit.weight_margins, strict=True
        )
        change |= {
            part: change[part] + np.array([sign * weight, margin**2]) for part, weight, margin in weights
        }
    return any(abs(moved) > max(2 * variance**0.5, NOTABLE_DRIFT) for moved, variance in change.values())
