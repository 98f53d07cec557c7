"""Where one row would stand with other partial scores, while the other rows stay as they are."""

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.ranking.formula import League, part_ceilings, part_floors
from algorithms.ranking.standings import Standings
from algorithms.ranking.verdict import Audit

_TIE = 1e-9


class Prospect:
    """The row must have a fair score. `values` are its partial scores, real or imagined."""

    def __init__(self, league: League, audit: Audit, standing: Standings, row: int) -> None:
        self.row = row
        self.ceilings = part_ceilings(league.parts)
        self.floors = part_floors(league.parts)
        self._audit = audit
        others = np.delete(standing.merits, row)
        self._others = np.sort(others[~np.isnan(others)])[::-1]
        # With approximate weights the row starts from its published score, and only changes are modelled.
        self._offset = audit.sense * standing.merits[row] - standing.fair_scores[row]

    def score(self, values: Floats) -> float:
        return float(self._audit.formula.scores(values[None])[0] + self._offset)

    def place(self, values: Floats) -> int:
        return 1 + int(np.count_nonzero(self._others > self._audit.sense * self.score(values) + _TIE))

    def needed(self, values: Floats, target: int) -> Floats:
        """The nearest publishable value of each part that alone brings the target, which is still ahead."""
        gain = self._audit.sense * self._others[target - 1] - self.score(values)
        changes = self._audit.formula.needed_parts(values[None], np.array([gain]))[0] - values
        steps = self._audit.steps[:-1]
        return np.asarray(values + np.sign(changes) * np.ceil(np.abs(changes) / steps - _TIE) * steps)

    def reachable(self, needed: Floats) -> Bools:
        slack = self._audit.steps[:-1] / 2
        return np.asarray((needed <= self.ceilings + slack) & (needed >= self.floors - slack))
