"""Who overtook a unit between two editions, and on which part."""

from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.movement import Edition, points_by_part, rows_of
from analyses.places.movement import Change
from messages import Message, msg, plural
from reports.report import Coded, Excerpt, ResultColumn, ResultTable

_PRINTED_ROWS = 3


def overtaking_table(
    change: Change, before: Edition, after: Edition, unit: int, names: Sequence[str]
) -> ResultTable | None:
    """Those who were behind or absent and are now ahead, and the converse. `names` are those of `after`."""
    earlier, row = rows_of(after.units, before.units), int(np.argmax(after.units == unit))
    was = np.where(earlier >= 0, before.places[earlier], np.nan)
    ahead = (after.places < after.places[row]) & ~(was < was[row])
    behind = (after.places > after.places[row]) & (was < was[row])
    rows = np.flatnonzero(ahead | behind)
    if not len(rows):
        return None
    rows = rows[np.lexsort((after.places[rows], np.isnan(was[rows]), behind[rows]))]
    changes = np.where(np.isnan(was)[:, None], np.nan, after.parts - before.parts[earlier])
    # Near the unit's own values the formula is close to linear, so one rate a part serves for all.
    nudges = 0.01 * np.nan_to_num(np.fmax.reduce(after.parts) - np.fmin.reduce(after.parts))
    rates = points_by_part(after.scorer, after.parts[row] - nudges, after.parts[row]) / np.where(
        nudges, nudges, 1
    )
    leads = np.nan_to_num((changes[rows] - changes[row]) * rates) * np.where(ahead[rows], 1, -1)[:, None]
    kinds = Coded(
        np.where(behind[rows], 2, np.isnan(was[rows])).astype(np.int64),
        (msg("Overtook us"), msg("Entered above us"), msg("Fell behind us")),
        ("overtook", "entered", "fell_behind"),
    )
    title = msg("Whom we overtook") if behind[rows].all() else msg("Who overtook us")
    columns = (
        ResultColumn("name", title, [names[each] for each in rows.tolist()]),
        ResultColumn("place_before", change.since, was[rows], ".0f"),
        ResultColumn("place", change.until, after.places[rows], ".0f"),
        ResultColumn(
            "part",
            msg("Mostly on"),
            Coded(np.where(leads.max(axis=1) > 0, leads.argmax(axis=1), -1), change.parts),
        ),
        ResultColumn("kind", msg("What happened"), kinds),
    )
    printed = np.flatnonzero(kinds.codes == kinds.codes.min())[:_PRINTED_ROWS]
    wanted = ("name", "kind", "place") if kinds.codes.min() else ("name", "place_before", "place", "part")
    return ResultTable("overtaking", title, columns, excerpt=Excerpt(wanted, printed))


def overtaking_details(table: ResultTable) -> Iterator[Message]:
    kinds, parts = table.column("kind").values, table.column("part").values
    assert isinstance(kinds, Coded) and isinstance(parts, Coded)
    overtook, entered, passed = np.bincount(kinds.codes, minlength=3).tolist()
    counted = (
        (overtook, plural("{count:,} overtook it", "{count:,} overtook it", count=overtook)),
        (entered, plural("{count:,} entered above it", "{count:,} entered above it", count=entered)),
        (passed, plural("{count:,} fell behind it", "{count:,} fell behind it", count=passed)),
    )
    yield msg("Of the others, {counts}.", counts=tuple(text for count, text in counted if count))
    counts = np.bincount(parts.codes[(kinds.codes == 0) & (parts.codes >= 0)], minlength=1)
    if overtook > 2 and counts.max() > 1 and np.count_nonzero(counts == counts.max()) == 1:
        yield msg(
            "Of the {overtook:,} that overtook it, {most:,} gained on it most in “{part}”.",
            overtook=overtook,
            most=int(counts.max()),
            part=parts.labels[int(counts.argmax())],
        )
