"""The result of an audit, as it is saved."""

from dataclasses import dataclass
from functools import cached_property

from algorithms.arrays import Floats, Ints
from algorithms.ranking.formula import League
from algorithms.ranking.slips import Slips, likeliest_slips
from algorithms.ranking.standings import Standings, standings
from algorithms.ranking.verdict import Audit
from messages import Notice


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

    @cached_property
    def standings(self) -> Standings:
        return standings(self.league, self.audit)

    @cached_property
    def slips(self) -> Slips:
        return likeliest_slips(self.league, self.audit)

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
class AuditModel:
    tables: tuple[AuditedTable, ...]
    # Whether the tables are successive years rather than, say, subjects.
    over_time: bool = False
    notices: tuple[Notice, ...] = ()
