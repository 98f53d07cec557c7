"""Puts a file that was added later under its like before the other steps, so that they cover its rows too."""

from collections.abc import Sequence
from dataclasses import replace

from tables.key_columns import link_of
from tables.proposals.people import person_key
from tables.proposals.questions import RowKind
from tables.proposals.stacking import next_stack
from tables.replay import replay
from tables.steps import Compute, Declined, Filter, Join, Latest, LeaveOut, Rename, RollUp, Stack, Step
from tables.steps.base import CombiningStep, TableStep
from tables.table import Table


def with_added_stacked(
    tables: Sequence[Table | None], row: RowKind, steps: Sequence[Step]
) -> tuple[Step, ...]:
    """A file that this does not suit is left to the usual proposals, which come after the steps."""
    steps = tuple(steps)
    used = {0, *(at for step in steps for at in _positions(step))}
    left_out = {step.table for step in steps if isinstance(step, LeaveOut)}
    if not any(isinstance(step, Compute | Filter | RollUp) for step in steps) or not all(
        isinstance(step, Join | Stack) for step in steps if isinstance(step, CombiningStep)
    ):
        return steps
    declined = tuple(step for step in steps if isinstance(step, Declined))
    for added in range(max(used) + 1, len(tables)):
        for own in sorted(used - left_out):
            old, new = tables[own], tables[added]
            if old is None or new is None or not _suits(steps, old, new):
                continue
            pair = [table if at in (own, added) else None for at, table in enumerate(tables)]
            found = next_stack(replay(pair, declined), row)
            if isinstance(found, tuple):
                steps = _joined_stack(steps, own, added) or (*found, *steps)
                break
    return steps


def _positions(step: Step) -> tuple[int, ...]:
    if isinstance(step, CombiningStep):
        return step.tables
    return (step.table or 0,) if isinstance(step, TableStep | LeaveOut) else ()


def _suits(steps: Sequence[Step], old: Table, new: Table) -> bool:
    """The new file has the columns that the user's steps read, and none of its people would be merged."""
    read = [name for step in steps if isinstance(step, Compute | Filter) for name in step.columns()]
    read += (name.old for step in steps if isinstance(step, Rename) for name in step.names)
    if any(old.find(name) and not new.find(name) for name in read):
        return False
    if not any(isinstance(step, Join | Latest | RollUp) for step in steps):
        return True
    key, other = person_key(old), person_key(new)
    link = link_of((key,), (other,)) if key and other else None
    return bool(key and other) and (link is None or not link.shared)


def _joined_stack(steps: tuple[Step, ...], own: int, added: int) -> tuple[Step, ...] | None:
    """The steps with one more table in the stack that takes `own` as it was read."""
    for index, step in enumerate(steps):
        if isinstance(step, Stack) and own in step.tables:
            return (*steps[:index], replace(step, tables=(*step.tables, added)), *steps[index + 1 :])
        if own in _positions(step):
            break
    return None
