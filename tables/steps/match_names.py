"""The user's decisions on names that may be one region or institution."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from algorithms.progress import Progress
from messages import Message, msg, plural
from tables.steps.base import CombiningStep, NamePair, Outcome, Tables
from tables.steps.spellings import ProvedPair, one_spelling


@dataclass(frozen=True)
class MatchNames(CombiningStep):
    """Stands before the step that combines these tables, and leaves them apart."""

    # The column of names in each of `tables`.
    units: tuple[str, ...]
    accepted: tuple[NamePair, ...] = ()
    # Kept so that they are not offered again, nor matched for their values.
    rejected: tuple[NamePair, ...] = ()

    def columns(self) -> tuple[tuple[int, str], ...]:
        return tuple(zip(self.tables, self.units, strict=True))

    def sentence(self, titles: Sequence[str]) -> Message:
        if not self.accepted:
            return msg(
                "Keep these similar names apart: {pairs}.",
                pairs=tuple(f"{pair.name} ≠ {pair.same_as}" for pair in self.rejected),
            )
        return plural(
            "Treat {count:,} pair of names as one: {pairs}.",
            "Treat {count:,} pairs of names as one: {pairs}.",
            count=len(self.accepted),
            pairs=tuple(f"{pair.name} = {pair.same_as}" for pair in self.accepted),
        )

    def apply(self, tables: Tables, progress: Progress) -> Outcome:
        units = dict(self.columns())
        parts, notices, likely = one_spelling(
            list(tables.values()), [units[p] for p in tables], progress, self.accepted, self.rejected
        )
        apart = dict(zip(tables, parts, strict=True))
        shown = replace(apart[min(apart)], unit_column=units[min(apart)])
        proved = tuple(pair for pair in likely if isinstance(pair, ProvedPair))
        return Outcome(shown, tuple(notices), likely=proved, apart=apart)
