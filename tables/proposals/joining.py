"""Proposes the next join by a key."""

from itertools import combinations

from messages import msg
from tables.key_columns import Link, disagree, identifiers, links, widened
from tables.name_keys import name_key
from tables.proposals.people import one_row_each
from tables.proposals.questions import DataAnswer, DataQuestion, RowKind, adding, is_declined
from tables.replay import Replay
from tables.steps import Join, LeaveOut, RollUp, Stack, Step
from tables.table import Table

_MOST_OFFERED = 3


def next_join(done: Replay, row: RowKind) -> tuple[Step, ...] | DataQuestion:
    tables = done.stages[-1]
    grouped = [
        column
        for step in done.steps
        if isinstance(step, RollUp) and step.table is not None and step.table in tables
        for column in map(tables[step.table].find, step.keys)
    ]
    found = {}
    for pair in combinations(sorted(tables), 2):
        found[pair] = each = links(tables[pair[0]], tables[pair[1]], grouped)
        # Nothing must precede a join of one row to one, so the other pairs need not be tried.
        is_plain = (
            len(found) == 1 and each and each[0].proven and each[0].left_unique and each[0].right_unique
        )
        if is_plain and not is_declined(done, f"combine{pair[1] + 1}"):
            result = _proven_join(done, row, pair, each)
            if not isinstance(result, DataQuestion):
                return result
    proven = [
        pair
        for pair, each in found.items()
        if each and each[0].proven and not is_declined(done, f"combine{pair[1] + 1}")
    ]
    question = None
    # A list of courses has fewer keys than the students, and must be joined before their rows are rolled up.
    for pair in sorted(
        proven, key=lambda pair: (found[pair][0].left[0].values + found[pair][0].right[0].values) // 2
    ):
        result = _proven_join(done, row, pair, found[pair])
        if not isinstance(result, DataQuestion):
            return result
        question = question or result
    if question:
        return question
    pair = max(found, key=lambda pair: found[pair][0].shared if found[pair] else -1)
    return _how_to_combine(done, pair, found[pair])


def _proven_join(
    done: Replay, row: RowKind, pair: tuple[int, int], found: list[Link]
) -> tuple[Step, ...] | DataQuestion:
    left, right = (done.stages[-1][position] for position in pair)
    best = found[0]
    rivals = [link for link in found[1:] if link.proven and link.shared >= 0.8 * best.shared]
    if any(disagree(best, rival) for rival in rivals if rival.right_unique and best.right_unique):
        return _how_to_combine(done, pair, found)
    link, question = widened(best, left, right), None
    if row == "person" and len(link.left) == 1:
        for position, table, key in ((pair[1], right, link.right[0]), (pair[0], left, link.left[0])):
            result = None if _is_lookup(table, key.values) else one_row_each(done, position, key, linked=True)
            if isinstance(result, tuple):
                return result
            question = question or result
    if link.left_unique or link.right_unique:
        return (_join(done, pair, link),)
    choices: tuple[DataAnswer, ...] = ()
    if question is None:
        reduced = one_row_each(done, pair[1], link.right[0], linked=True)
        question = reduced if isinstance(reduced, DataQuestion) else None
        choices = (adding(done, "one-row", *reduced),) if isinstance(reduced, tuple) else ()
    choices = tuple(c for c in question.choices if c.id != "no") if question else choices
    text = msg(
        "“{first}” and “{second}” share “{name}”, but it repeats in both, so a join would multiply rows.",
        first=left.source,
        second=right.source,
        name=link.left[0].name,
    )
    return DataQuestion(
        f"combine{pair[1] + 1}", text, (*choices, adding(done, "leave-out", LeaveOut(pair[1])))
    )


def _is_lookup(table: Table, values: int) -> bool:
    """Whether a key with this many values names something coarser than the table's people."""
    return any(key.values > 1.5 * values for key in identifiers(table)[:1])


def _join(done: Replay, pair: tuple[int, int], link: Link) -> Join:
    if not link.right_unique:
        pair, link = (pair[1], pair[0]), link.reversed
    # A course that nobody took is no row of a table of students.
    lookup = not link.left_unique and (
        link.left[0].kind in ("words", "names") or _is_lookup(done.stages[-1][pair[0]], link.left[0].values)
    )
    names = (tuple(key.name for key in side) for side in (link.left, link.right))
    return Join(pair, next(names), next(names), "first" if lookup and len(link.left) == 1 else "all")


def _how_to_combine(done: Replay, pair: tuple[int, int], found: list[Link]) -> DataQuestion:
    left, right = (done.stages[-1][position] for position in pair)
    choices: list[DataAnswer] = []
    reasons = []
    for link in (widened(each, left, right) for each in found[: 2 * _MOST_OFFERED]):
        first, second = link.left[0], link.right[0]
        if (first.names_people or second.names_people) and _repeats_little(link):
            reasons.append(
                msg("People are not joined by “{name}”, since namesakes would be mixed up.", name=first.name)
            )
        elif (link.left_unique or link.right_unique) and len(choices) < _MOST_OFFERED:
            if first.numbers_rows or second.numbers_rows:
                name = (first if first.numbers_rows else second).name
                reasons.append(msg("“{name}” may only number the rows.", name=name))
            elif "names" in (first.kind, second.kind) and _repeats_little(link):
                text = msg("If “{name}” names people, a join by it may mix up namesakes.", name=first.name)
                reasons.append(text)
            step = _join(done, pair, link)
            label = msg(
                "{step} Rows matched: {matched:,} of {rows:,} in “{first}”, "
                "{other_matched:,} of {other_rows:,} in “{second}”.",
                step=step.sentence(done.titles),
                matched=round(link.matched[0] * len(left)),
                rows=len(left),
                first=left.source,
                other_matched=round(link.matched[1] * len(right)),
                other_rows=len(right),
                second=right.source,
            )
            choices.append(adding(done, f"join{len(choices) + 1}", step, label=label))
    if set(map(name_key, left.names)) & set(map(name_key, right.names)):
        choices.append(adding(done, "stack", Stack(pair)))
    choices += [adding(done, f"leave-out{position + 1}", LeaveOut(position)) for position in pair[::-1]]
    text = msg(
        "How do “{first}” and “{second}” belong together? {reason}",
        first=left.source,
        second=right.source,
        reason=reasons[0] if reasons else msg("No column proves which rows match."),
    )
    return DataQuestion(f"combine{pair[1] + 1}", text, tuple(choices))


def _repeats_little(link: Link) -> bool:
    """ "Course name" has a few values in very many rows, which the names of people have not."""
    return all(key.rows < 30 * key.values for key in (link.left[0], link.right[0]))
