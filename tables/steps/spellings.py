"""Gives each region or institution one spelling in several tables."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.progress import Progress
from messages import Notice, plural, shortened
from tables.names import match_lists
from tables.rows import relabelled, replaced
from tables.same_codes import coded_pairs
from tables.same_values import proved_pairs
from tables.steps.base import NamePair
from tables.table import Table


class ProvedPair(NamePair):
    """A pair that is taken as one for its code or its values. It is shown, and never stored."""


def one_spelling(
    tables: Sequence[Table],
    units: Sequence[str],
    progress: Progress,
    accepted: Sequence[NamePair] = (),
    different: Sequence[NamePair] = (),
    *,
    by_values: bool = True,
) -> tuple[list[Table], list[Notice], tuple[NamePair, ...]]:
    """Each name as the first table that has it spells it, and the likely pairs, some as `ProvedPair`.

    A pair is one unit if the user has `accepted` it, or if its code or values prove it and the user has not
    called it `different`.
    """
    columns = [table.column(unit) for table, unit in zip(tables, units, strict=True)]
    lists = [column.text.names if column.text else () for column in columns]
    same = [(pair.name, pair.same_as) for pair in accepted]
    first = matched = match_lists(lists, same)
    progress(0.4)
    apart = {frozenset((pair.name, pair.same_as)) for pair in different}
    agreeing = coded_pairs(tables, columns, first) if by_values else []
    if coded := [pair for pair in agreeing if frozenset(pair) not in apart]:
        same += coded
        first = matched = match_lists(lists, same)
    progress(0.6)
    agreeing = proved_pairs(tables, columns, first) if by_values else []
    if proved := [pair for pair in agreeing if frozenset(pair) not in apart]:
        matched = match_lists(lists, [*same, *proved], suggest=False)
    progress(0.9)
    result: list[Table] = []
    changes: dict[str, str] = {}
    for table, column, names, codes in zip(tables, columns, lists, matched.codes, strict=True):
        new = [matched.units[codes[name]] if name in codes else name for name in names]
        changed = {old: name for old, name in zip(names, new, strict=True) if old != name}
        changes |= changed
        respelt = replace(column, text=relabelled(column.labels, new)) if changed else column
        result.append(replaced(table, column.name, respelt))
    notices = []
    if changes:
        text = plural(
            "{count:,} spelling was matched to another: {pairs}.",
            "{count:,} spellings were matched to others: {pairs}.",
            count=len(changes),
            pairs=shortened((f"{old} → {new}" for old, new in changes.items()), len(changes)),
        )
        notices.append(Notice("names_matched", text))
    if coded:
        text = plural(
            "{count:,} pair of names is taken as one, since both have the same code: {pairs}.",
            "{count:,} pairs of names are taken as one, since both have the same code: {pairs}.",
            count=len(coded),
            pairs=shortened((f"{name} = {same_as}" for same_as, name in coded), len(coded)),
        )
        notices.append(Notice("names_coded", text))
    if proved:
        text = plural(
            "{count:,} pair of similar names is taken as one, since its values agree too: {pairs}.",
            "{count:,} pairs of similar names are taken as one, since their values agree too: {pairs}.",
            count=len(proved),
            pairs=shortened((f"{name} = {same_as}" for same_as, name in proved), len(proved)),
        )
        notices.append(Notice("names_proved", text))
    likely = ((changes.get(name, name), changes.get(same_as, same_as)) for same_as, name, _ in first.likely)
    offered = (NamePair(name, same_as) for name, same_as in likely if name != same_as)
    return result, notices, (*offered, *(ProvedPair(name, same_as) for same_as, name in (*coded, *proved)))
