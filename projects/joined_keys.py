"""Carries what a join has shown, that two headers name one key, over to the files of another year."""

from collections.abc import Sequence

from tables.name_keys import name_key
from tables.steps import Declined, Join, LeaveOut, MatchNames, NewName, Rename, Step
from tables.steps.base import CombiningStep
from tables.table import Table


def with_keys_renamed(tables: Sequence[Table | None], steps: Sequence[Step]) -> tuple[Step, ...]:
    """A join keeps its first table's header for the key. A later file like its second table takes it too."""
    joins = [step for step in steps if isinstance(step, Join)]
    combining = [s for s in steps if isinstance(s, CombiningStep) and not isinstance(s, MatchNames)]
    settled = {at for step in combining for at in step.tables if at != min(step.tables)}
    settled |= {step.table for step in steps if isinstance(step, LeaveOut)}
    declined = {step.topic for step in steps if isinstance(step, Declined)}
    renames = []
    for join in (join for join in joins if min(join.tables) == 0):
        for at, table in enumerate(tables):
            if at == 0 or table is None or at in settled or f"combine{at + 1}" in declined:
                continue
            if own := next((other for other in joins if min(other.tables) == at), None):
                headers = own.keys
            else:
                headers = table.names if _is_like(table, tables[join.tables[1]]) else ()
            held = set(map(name_key, headers))
            names = tuple(
                NewName(old, new)
                for old, new in zip(join.other_keys, join.keys, strict=True)
                if name_key(old) in held and name_key(new) not in held
            )
            if names and (rename := Rename(names, table=at)) not in steps:
                renames.append(rename)
    return (*steps, *dict.fromkeys(renames))


def _is_like(table: Table, other: Table | None) -> bool:
    return other is not None and 2 * sum(other.find(name) is not None for name in table.names) > len(
        table.names
    )
