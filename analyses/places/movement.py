"""The sentences, waterfall and tables of a unit's change of place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.movement import Movement, whole_shares
from messages import Message, Text, msg, plural
from reports.charts import Axis, Bars, Chart, Guide, Points, Series, Tone
from reports.report import Coded, Excerpt, ResultColumn, ResultTable

_CAUSES = {"own": msg("Own results"), "weights": msg("Changed weights"), "others": msg("Others’ results")}
_REST_OF_SCORE = msg("Rest of own score")
# More parts than this share one bar of the waterfall.
_MOST_BARS = 6
_PARTS_IN_WORDS = 3
_PRINTED_ROWS = 10


@dataclass(frozen=True, eq=False)
class Change:
    """A `Movement` with its names."""

    movement: Movement
    name: str
    since: str
    until: str
    parts: Sequence[Text]
    # Of points of score, such as ".1f".
    format: str = ".1f"
    # True where either place is not published, and was worked out.
    estimated: bool = False
    # What to call the parts that get no line of their own.
    remainder: Message = _REST_OF_SCORE
    # True where the earlier scores were put on the later scale, and a printed one may move otherwise.
    rescaled: bool = False

    @property
    def causes(self) -> Floats:
        return np.array([self.movement.own, self.movement.weights, self.movement.others])


def movement_sentence(change: Change) -> Message:
    movement = change.movement
    moved = movement.after - movement.before
    if not moved:
        return place_change(change.name, movement.before, movement.after, change.since, change.estimated)
    # "Mainly" is for a cause that outweighs all else that pushed the same way.
    pushes = np.maximum(change.causes * np.sign(moved), 0)
    entered = movement.newcomers + movement.leavers
    reasons = (
        _own_reasons(change),
        (msg("mainly because the weights changed"),) * 2,
        (msg("mainly because newcomers entered above it"), msg("mainly because others left the table"))
        if entered * movement.others > movement.others**2 / 2
        else (msg("mainly because others improved"), msg("mainly because others lost ground")),
    )
    reason = (
        reasons[int(pushes.argmax())][moved < 0]
        if 2 * pushes.max() > pushes.sum()
        else msg("for several reasons")
    )
    return msg(
        "{name} {moved} since {since}, {reason}.",
        name=change.name,
        moved=_moved(movement.before, movement.after, change.estimated),
        since=change.since,
        reason=reason,
    )


def _own_reasons(change: Change) -> tuple[Message, Message]:
    """For a fall and for a rise. A part is named if it outweighs all the rest that pushed the same way."""
    if change.rescaled:
        return (
            msg("mainly because its own score fell against the average"),
            msg("mainly because its own score rose against the average"),
        )
    pushes = np.maximum(change.movement.own_places * np.sign(change.movement.own), 0)
    if 2 * pushes[:-1].max(initial=0) <= pushes.sum():
        return msg("mainly because its own score fell"), msg("mainly because its own score rose")
    part = change.parts[int(pushes.argmax())]
    return (
        msg("mainly because its own score fell, above all through “{part}”", part=part),
        msg("mainly because its own score rose, above all through “{part}”", part=part),
    )


def place_change(name: str, before: int, after: int, since: str, estimated: bool = False) -> Message:
    return msg(
        "{name} {moved} since {since}.", name=name, moved=_moved(before, after, estimated), since=since
    )


def _moved(before: int, after: int, estimated: bool) -> Message:
    if before == after:
        return msg("has kept place {place}", place=after)
    if estimated and after > before:
        return msg("has fallen from about place {before} to {after}", before=before, after=after)
    if estimated:
        return msg("has risen from about place {before} to {after}", before=before, after=after)
    if after > before:
        return msg("has fallen from place {before} to {after}", before=before, after=after)
    return msg("has risen from place {before} to {after}", before=before, after=after)


def movement_details(change: Change) -> Iterator[Message]:
    lines = _lines(change)
    if parts := [line for line in lines if line.is_part and line.places][:_PARTS_IN_WORDS]:
        effects = tuple(_effect(line.label, line.places) for line in parts)
        yield msg("Within its own results: {effects}.", effects=effects)
    if effects := tuple(
        _effect(label, int(places))
        for label, places in zip(_CAUSES.values(), whole_shares(change.causes), strict=True)
        if places
    ):
        yield msg("By cause: {effects}.", effects=effects)


def _effect(label: Text, places: int) -> Message:
    if places > 0:
        return plural(
            "“{cause}” cost {count} place", "“{cause}” cost {count} places", count=places, cause=label
        )
    return plural("“{cause}” won {count} place", "“{cause}” won {count} places", count=-places, cause=label)


@dataclass(frozen=True)
class _Line:
    cause: str
    label: Text
    # Whole, and summing to those of the cause.
    places: int
    points: float = np.nan
    is_part: bool = False


def _lines(change: Change, most_parts: int | None = None) -> list[_Line]:
    movement = change.movement
    own, weights, others = whole_shares(change.causes)

    def whole(shares: Floats, total: float) -> list[int]:
        shares = shares.copy()
        shares[np.argmax(np.abs(shares))] += total - shares.sum()
        return [int(share) for share in whole_shares(shares)]

    places, points = whole(movement.own_places, own), movement.own_points
    order = np.argsort(-np.abs(movement.own_places[:-1]), kind="stable").tolist()
    named = [part for part in order if points[part]][:most_parts]
    lines = [_Line("own", change.parts[part], places[part], points[part], True) for part in named]
    if rest := int(own) - sum(line.places for line in lines):
        label = change.remainder if named else _CAUSES["own"]
        lines.append(_Line("own", label, rest, points.sum() - points[named].sum()))
    if weights:
        lines.append(_Line("weights", _CAUSES["weights"], int(weights)))
    labels = msg("Others’ scores"), msg("Newcomers"), msg("Those who left")
    stayers = movement.others - movement.newcomers - movement.leavers
    shares = whole(np.array([stayers, movement.newcomers, movement.leavers]), others)
    return lines + [
        _Line("others", label, share) for label, share in zip(labels, shares, strict=True) if share
    ]


def places_won(change: Change) -> tuple[Floats, list[tuple[Text, int]]]:
    """The waterfall's whole places, positive for a rise: of each part, and of every other cause by name."""
    lines = _lines(change)
    by_part = {line.label: -line.places for line in lines if line.is_part}
    rest = [(line.label, -line.places) for line in lines if not line.is_part]
    return np.array([by_part.get(part, 0) for part in change.parts], dtype=np.float64), rest


def waterfall(change: Change) -> Chart:
    movement, lines = change.movement, _lines(change, _MOST_BARS)
    moves = np.array([np.nan, *(line.places for line in lines), np.nan])
    starts = movement.before + np.cumsum(np.nan_to_num(moves)) - np.nan_to_num(moves)
    texts = [msg("{places:+.0f}", places=int(places)) for places in -np.nan_to_num(moves)]
    kinds: tuple[tuple[Floats, Message, Tone], ...] = (
        (np.where(moves <= 0, moves, np.nan), msg("Places won"), 0),
        (np.where(moves > 0, moves, np.nan), msg("Places lost"), "alert"),
    )
    series: list[Series] = [Guide(x=float(movement.before), tone="muted")]
    series += [
        Bars(values, starts=starts, texts=texts, label=label, tone=tone)
        for values, label, tone in kinds
        if not np.isnan(values).all()
    ]
    ends = (change.since, movement.before), (change.until, movement.after)
    first, last = (msg("{group}: place {place}", group=group, place=place) for group, place in ends)
    places = np.array([movement.before, movement.after], dtype=np.float64)
    series.append(Points(places, np.array([0.0, len(moves) - 1]), label=change.name, tone="focus"))
    return Chart(
        "movement",
        msg("Change of place"),
        Axis(msg("Place"), reversed=True, format=".0f"),
        Axis("", (first, *(line.label for line in lines), last)),
        tuple(series),
        caption=msg("Each bar starts where the one above it ends. Better places are to the right."),
    )


def movement_tables(change: Change) -> tuple[ResultTable, ResultTable]:
    """`movement_detail`, in whole places for people, and `movement`, with the three exact causes."""
    lines = _lines(change)
    labels, ids = tuple(_CAUSES.values()), tuple(_CAUSES)
    codes = np.array([ids.index(line.cause) for line in lines], dtype=np.int64)
    won = np.array([-line.places for line in lines], dtype=np.float64)
    points = np.array([line.points for line in lines], dtype=np.float64)
    columns = (
        ResultColumn("item", msg("What changed"), [line.label for line in lines]),
        ResultColumn("places_won", msg("Places won or lost"), won, "+.0f"),
        ResultColumn("points", msg("Change in score"), points, f"+{change.format}"),
        ResultColumn("cause", msg("Cause"), Coded(codes, labels, ids)),
    )
    printed = np.sort(np.argsort(-np.abs(won), kind="stable")[:_PRINTED_ROWS])
    excerpt = Excerpt(("item", "places_won", "points"), printed)
    note = msg(
        "A plus is a fall. Each cause is averaged over every order in which the three could have come."
    )
    totals = (
        ResultColumn("cause", msg("Cause"), Coded(np.arange(3), labels, ids)),
        ResultColumn("places", msg("Added to the place number"), change.causes, "+.1f"),
    )
    return (
        ResultTable("movement_detail", msg("What moved us"), columns, excerpt=excerpt),
        ResultTable("movement", msg("Causes"), totals, note=note),
    )
