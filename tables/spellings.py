"""Gives each region or institution one spelling in several tables."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.progress import Progress
from messages import Notice, plural, shortened
from tables.names import match_lists
from tables.rows import relabelled, replaced
from tables.same_values import proved_pairs
from tables.table import Table


def one_spelling(
    tables: Sequence[Table],
    units: Sequence[str],
    progress: Progress,
    accepted: Sequence[tuple[str, str]] = (),
) -> tuple[list[Table], list[Notice], list[tuple[str, str]]]:
    """Each name as the first table that has it spells it, and the likely pairs that were kept apart.

    A likely pair is one unit if the user has `accepted` it, or if its values prove it.
    """
    columns = [table.column(unit) for table, unit in zip(tables, units, strict=True)]
    lists = [column.text.names if column.text else () for column in columns]
    first = matched = match_lists(lists, accepted)
    progress(0.6)
    if proved := proved_pairs(tables, columns, first):
        matched = match_lists(lists, [*accepted, *proved], suggest=False)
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
    if proved:
        text = plural(
            "{count:,} pair of similar names is taken as one, since its values agree too: {pairs}.",
            "{count:,} pairs of similar names are taken as one, since their values agree too: {pairs}.",
            count=len(proved),
            pairs=shortened((f"{name} = {same_as}" for same_as, name in proved), len(proved)),
        )
        notices.append(Notice("names_proved", text))
    likely = ((changes.get(name, name), changes.get(same_as, same_as)) for same_as, name, _ in first.likely)
    return result, notices, [(name, same_as) for name, same_as in likely if name != same_as]
