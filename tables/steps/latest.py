"""Keeps the latest of repeated submissions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.progress import Progress
from messages import Message, Notice, msg, plural
from tables.keys import differing, key_codes, row_of_each
from tables.rows import take
from tables.steps.base import Listing, Outcome, TableStep
from tables.table import Table


@dataclass(frozen=True)
class Latest(TableStep):
    """Of rows with one time, the lowest in the file is the latest. Rows with no key all stay."""

    keys: tuple[str, ...]
    time: str | None = None

    def columns(self) -> tuple[str, ...]:
        return (*self.keys, self.time) if self.time else self.keys

    def sentence(self, titles: Sequence[str]) -> Message:
        if self.time:
            return msg(
                "Of rows with the same {keys}, keep the latest by “{time}”.", keys=self.keys, time=self.time
            )
        return msg("Of rows with the same {keys}, keep the last.", keys=self.keys)

    def apply(self, table: Table, progress: Progress) -> Outcome:
        (codes,), count = key_codes([table.column(name) for name in self.keys])
        order = None
        if self.time:
            order = np.argsort(np.nan_to_num(table.numeric(self.time).numbers, nan=-np.inf), kind="stable")
        latest, kept = row_of_each(codes, count, order), codes < 0
        kept[latest[:-1]] = True
        text = plural(
            "{count:,} earlier row is left out.",
            "{count:,} earlier rows are left out.",
            count=int((~kept).sum()),
        )
        notices = [Notice("earlier_rows_left_out", text)]
        if kept.all():
            return Outcome(table, tuple(notices))
        earlier, later = take(table, np.flatnonzero(~kept)), take(table, latest[codes[~kept]])
        if lost := tuple(
            old.name
            for old, new in zip(earlier.columns, later.columns, strict=True)
            if old.name != self.time and (differing(old, new) | (old.present & ~new.present)).any()
        ):
            text_lost = msg("The earlier rows had other values of {names}.", names=lost)
            notices.append(Notice("earlier_values_left_out", text_lost))
        listings = (Listing(text, earlier, self.keys),)
        return Outcome(take(table, np.flatnonzero(kept)), tuple(notices), listings)
