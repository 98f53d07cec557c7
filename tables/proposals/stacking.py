"""Proposes which tables go one under another."""

from collections.abc import Sequence
from itertools import combinations
from typing import TypeAlias

import numpy as np

from messages import msg
from tables.key_columns import Key, keys_of, link_of
from tables.keys import differing, key_codes
from tables.name_keys import name_key
from tables.proposals.panels import period_column, periods_of, shared_units, unit_columns
from tables.proposals.people import person_key
from tables.proposals.questions import DataQuestion, RowKind, adding, declining, is_declined
from tables.proposals.recurring import recurring_share
from tables.replay import Replay
from tables.rows import unused_name
from tables.steps import Join, LeaveOut, Stack, Step
from tables.table import Column, Table
from tables.titles import made_name, period_in

# The keys of a table's headers: all of them, and those of its numbers.
_Headers: TypeAlias = tuple[set[str], set[str]]


def next_stack(done: Replay, row: RowKind) -> tuple[Step, ...] | DataQuestion | None:
    tables = done.stages[-1]
    positions = [position for position in sorted(tables) if not is_declined(done, f"combine{position + 1}")]
    earlier = {min(step.tables): step for step in done.steps if isinstance(step, Stack)}
    for first, second in combinations(positions, 2):
        if _identical(tables[first], tables[second]) and not is_declined(done, f"copy{second + 1}"):
            return _is_copy(done, first, second)
    headers = {position: _headers(tables[position]) for position in positions}
    for first in positions:
        group = [first]
        for position in (position for position in positions if position > first):
            if any(_alike(headers[member], headers[position], row) for member in group):
                group.append(position)
        if len(group) > 1 and (result := _stack(done, group, row, earlier.get(first))):
            return result
    return None


def _headers(table: Table) -> _Headers:
    amounts = {name_key(column.name) for column in table.columns if column.kind == "number"}
    return set(map(name_key, table.names)), amounts


def _alike(first: _Headers, second: _Headers, row: RowKind) -> bool:
    (left, amounts), right = first, second[0]
    if left == right:
        return True
    share = len(left & right) / max(len(left), len(right))
    return share >= 0.6 and len(amounts & right) >= max(0.5 * len(amounts), 1 + (row == "person"))


def _identical(first: Table, second: Table) -> bool:
    if len(first) != len(second) or first.names != second.names:
        return False
    pairs = list(zip(first.columns, second.columns, strict=True))
    # Numbers tell most files apart, and need no matching of keys.
    if any(a.kind == b.kind == "number" and (np.abs(a.numbers - b.numbers) > 0).any() for a, b in pairs):
        return False
    return not any(differing(a, b).any() or (a.present != b.present).any() for a, b in pairs)


def _is_copy(done: Replay, first: int, second: int) -> DataQuestion:
    text = msg(
        "“{first}” and “{second}” hold the same rows.", first=done.titles[first], second=done.titles[second]
    )
    topic = f"copy{second + 1}"
    return DataQuestion(
        topic,
        text,
        (adding(done, "leave-out", LeaveOut(second)), declining(done, topic, msg("Use both copies."))),
    )


def _stack(
    done: Replay, group: list[int], row: RowKind, earlier: Stack | None
) -> tuple[Step, ...] | DataQuestion | None:
    tables = [done.stages[-1][position] for position in group]
    if earlier:
        return (Stack(tuple(group), earlier.period, earlier.label, earlier.unit),)
    period, years = _periods(tables)
    apart = period is not None and not any(left & right for left, right in combinations(years, 2))
    if apart:
        group = [position for _, position in sorted(zip(map(max, years), group, strict=True))]
    label = None if apart else unused_name(made_name(tables[0], "File", "Файл"), tables[0].names)
    if row in ("unit_period", "institution_year") or tables[0].unit_column:
        columns = [c.name for c in unit_columns(tables[0]) if all(table.find(c.name) for table in tables)]
        unit = columns[0] if columns else None
        if (
            not apart
            and unit
            and any(shared_units(a.column(unit), b.column(unit)) > 0.1 for a, b in combinations(tables, 2))
        ):
            # The same units in the same years are other indicators, or the tables of other subjects.
            if row != "institution_year" or len({frozenset(table.names) for table in tables}) > 1:
                return None
            return (Stack(tuple(group), None, label, unit),)
        if not apart and not unit and any(_same_units(a, b) for a, b in combinations(tables, 2)):
            return None
        return (Stack(tuple(group), period, None if unit else label, unit),)
    step = Stack(tuple(group), period if apart else None, label)
    return (step,) if _are_other_people(tables) else _unless_same(done, step, apart=apart)


def _are_other_people(tables: Sequence[Table]) -> bool:
    """Whether all have an identifier, and no value of it stands in two of them."""
    keys = [key for table in tables if (key := person_key(table)) and _identifies(key)]
    if len(keys) < len(tables):
        return False
    codes, count = key_codes(*([key.column] for key in keys))
    return sum(len(np.unique(own[own >= 0])) for own in codes) == count


def _identifies(key: Key) -> bool:
    """A few codes in very many rows, such as "GT3" and "LE3", are categories and identify nobody."""
    return key.named or key.rows < 30 * key.values


def _unless_same(done: Replay, step: Stack, *, apart: bool) -> tuple[Step, ...] | DataQuestion | None:
    for (first, left), (second, right) in combinations(((p, done.stages[-1][p]) for p in step.tables), 2):
        key, other = person_key(left), person_key(right)
        link = link_of((key,), (other,)) if key and other else None
        same_columns = set(map(name_key, left.names)) == set(map(name_key, right.names))
        identified = key and other and _identifies(key)
        if not identified and not apart and (question := _ask_if_same(done, first, second, step)):
            return question
        if link is None or link.share < 0.2:
            continue
        if not same_columns:
            return None
        if link.left_unique and link.right_unique and not apart:
            text = msg(
                "“{first}” and “{second}” have the same columns. Values of “{name}” in both: {count:,}.",
                first=left.source,
                second=right.source,
                count=link.shared,
                name=link.left[0].name,
            )
            join = Join((first, second), (link.left[0].name,), (link.right[0].name,))
            return DataQuestion(
                f"combine{second + 1}", text, (adding(done, "stack", step), adding(done, "join", join))
            )
    return (step,)


def _same_units(left: Table, right: Table) -> tuple[Column, Column, float] | None:
    """The columns that name each table's rows, if many names stand in both, and their share."""
    for first in unit_columns(left)[:1]:
        for second in unit_columns(right)[:3]:
            if (share := shared_units(first, second)) >= 0.2:
                return first, second, share
    return None


def _ask_if_same(done: Replay, first: int, second: int, stack: Stack) -> DataQuestion | None:
    """For like tables with no identifier, and no period to tell their rows apart."""
    left, right = done.stages[-1][first], done.stages[-1][second]
    choices = []
    if units := _same_units(left, right):
        text = msg(
            "“{first}” and “{second}” have like columns, but {share:.0%} of the names in “{name}” stand in "
            "both, and no period tells their rows apart. One under another, these would appear twice.",
            first=left.source,
            second=right.source,
            share=units[2],
            name=units[0].name,
        )
        if not any(key.kind == "names" and key.column is units[0] for key in keys_of(left)):
            keys: list[tuple[str, ...]] = [(units[0].name,), (units[1].name,)]
            if (period := period_column(left)) and (other := period_column(right)):
                keys = [(*keys[0], period.name), (*keys[1], other.name)]
            choices.append(adding(done, "join", Join((first, second), keys[0], keys[1])))
    elif share := recurring_share(left, right):
        text = msg(
            "“{first}” and “{second}” may describe the same people: about {share:.0%} of the shorter file’s "
            "rows agree with a row of the other far more than chance allows. One under another, these "
            "people would be counted twice.",
            first=left.source,
            second=right.source,
            share=share,
        )
    else:
        return None
    choices.append(adding(done, "stack", stack))
    choices += [adding(done, f"leave-out{at + 1}", LeaveOut(at)) for at in (second, first)]
    return DataQuestion(f"combine{second + 1}", text, tuple(choices))


def _periods(tables: Sequence[Table]) -> tuple[str | None, list[set[float]]]:
    """The name of the column of periods, present or to be made, and each table's periods."""
    name = next((column.name for table in tables if (column := period_column(table))), None)
    titles = [period_in(table.source) for table in tables]
    years = [
        periods_of(table.find(name) if name else None, title)
        for table, title in zip(tables, titles, strict=True)
    ]
    distinct_titles = None not in titles and len(set(titles)) == len(titles)
    overlap = any(left & right for left, right in combinations(years, 2))
    # A year of birth is a period too, but not the file's.
    if distinct_titles and (name is None or (overlap and not tables[0].period_column and len(years[0]) > 1)):
        return unused_name(made_name(tables[0], "Year", "Год"), tables[0].names), [
            {title[0]} for title in titles if title
        ]
    return (name, years) if all(years) else (None, [])
