"""Why did we move? The change of place, split by indicator."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.index.place_causes import split_by_indicator
from algorithms.movement import Edition, split_movement
from analyses.index.report import suspect_values, wording
from analyses.index.report.changes import about_change, about_fall
from analyses.index.report.profile import indicator_axis, largest
from analyses.index.report.section import Section
from analyses.index.report.view import BY_ZERO, FILLED_IN, View
from analyses.index.report.wording import amount, when
from analyses.places import movement as shared
from analyses.places.overtaking import overtaking_details, overtaking_table
from messages import Message, Text, msg
from messages.message import Value
from reports.charts import Axis, Bars, Chart, RowLink
from reports.excerpts import extremes_first
from reports.report import Excerpt, ResultColumn, ResultTable

_MOST_ROWS = 10
# A second indicator is named if it did at least this share of what the first did.
_NOTABLE = 0.4


def section(view: View) -> Section:
    question = msg("Why did we move?")
    controls = ("focus", "at", "since", "current_prices", "real_growth")
    data, unit, since, moves = view.model.data, view.focus, view.since, view.moves
    if unit is None:
        return Section(
            "movement", question, (msg("Choose a participant to see why its place changed."),), controls
        )
    if since is None or moves is None:
        text = msg("Choose two periods in which {name} has a place.", name=data.units[unit])
        return Section("movement", question, (text,), controls)
    if view.verdicts(since, view.at)[unit] in (FILLED_IN, BY_ZERO):
        return Section("movement", question, tuple(about_change(view)[:1]), controls)
    movement, rivals = split_by_indicator(view.scores[0, [since, view.at]], moves, unit)
    before, after = _editions(view, since, moves)
    names = data.units[unit], data.periods[since], data.periods[view.at], view.short_names
    change = shared.Change(movement, *names, f".{view.digits + 1}f", remainder=msg("Other indicators"))
    in_full = replace(change, movement=split_movement(before, after, unit))
    by_indicator, rest = shared.places_won(change)
    # The last holds all other causes.
    won = np.append(by_indicator, sum(places for _, places in rest))
    details = suspect_values.about_focus(view, since_too=True)
    details += [*about_fall(view), *_about_indicators(view, since, won, rivals), *about_change(view)]
    tables = [_table(view, since, won, rest, rivals)]
    if (overtaking := overtaking_table(change, before, after, unit, data.units)) is not None:
        tables.append(replace(overtaking, focus=("focus", "name")))
        details += overtaking_details(overtaking)
    tables.append(shared.movement_tables(in_full)[1])
    sentence = _sentence(view, since, won, change)
    charts = shared.waterfall(change), _gains_chart(view, moves, rivals)
    return Section("movement", question, (sentence, *details), controls, charts, tuple(tables))


def _editions(view: View, since: int, gains: Floats) -> tuple[Edition, Edition]:
    """The parts are the index points gained in each indicator, which add up under any kind of mean."""
    units, gains, (first, last) = (
        np.arange(len(gains)),
        np.nan_to_num(gains),
        view.scores[0, [since, view.at]],
    )
    return (
        Edition(units, 0 * gains, _total, first, view.places[0, since]),
        Edition(units, gains, _total, last, view.places[0, view.at]),
    )


def _total(parts: Floats) -> Floats:
    return np.asarray(parts.sum(axis=-1))


def _mean_among(rivals: Bools, values: Floats) -> Floats:
    return np.asarray(values[rivals].mean(axis=0) if rivals.any() else np.full(values.shape[1], np.nan))


def _sentence(view: View, since: int, won: Floats, change: shared.Change) -> Message:
    before, after = (int(place) for place in view.places[0, [since, view.at], view.profiled])
    facts: dict[str, Value] = {
        "unit": view.model.data.units[view.profiled],
        "since": wording.since(view, since),
        "after": after,
    }
    if before == after:
        return msg(
            "{unit} is in place {after:,}, as it was {then}.",
            unit=facts["unit"],
            after=after,
            then=when(view, since),
        )
    pushes = np.maximum(won * np.sign(before - after), 0)
    main = [
        part
        for part in np.argsort(-pushes[:-1], kind="stable")[:2].tolist()
        if pushes[part] >= _NOTABLE * pushes[:-1].max() > 0
    ]
    facts["before"] = before
    entered = (change.movement.newcomers + change.movement.leavers) * np.sign(after - before)
    if 2 * entered > abs(after - before) and entered > pushes[:-1].max():
        return msg(
            "{unit} went from place {before:,} to {after:,} {since}, mainly because the list of "
            "participants changed.",
            **facts,
        )
    if not main:
        return shared.place_change(change.name, before, after, change.since)
    names = [view.short_names[part] for part in main]
    facts["names"] = (
        msg("“{name}”", name=names[0])
        if len(names) == 1
        else msg("“{first}” and “{second}”", first=names[0], second=names[1])
    )
    if after > before:
        return msg(
            "{unit} fell from place {before:,} to {after:,} {since}, losing most ground in {names}.", **facts
        )
    return msg(
        "{unit} rose from place {before:,} to {after:,} {since}, gaining most ground in {names}.", **facts
    )


def _about_indicators(view: View, since: int, won: Floats, rivals: Bools) -> Iterator[Message]:
    """The indicator that did most in the direction of the move, and the one that did most against it."""
    values, unit, labels = view.model.data.values, view.profiled, wording.indicator_labels(view, short=True)
    way = 1 if won.sum() > 0 else -1
    for sign in (way, -way):
        part = int((sign * won[:-1]).argmax())
        if sign * won[part] > 0:
            yield msg(
                "“{name}” went from {before} to {after}, and among its near rivals from {first} to {last} "
                "on average. Effect on the place: {places:+.0f}.",
                name=labels[part],
                before=amount(values[since, unit, part]),
                after=amount(values[view.at, unit, part]),
                first=amount(_mean_among(rivals, values[since])[part]),
                last=amount(_mean_among(rivals, values[view.at])[part]),
                places=float(won[part]),
            )


def _table(view: View, since: int, won: Floats, rest: list[tuple[Text, int]], rivals: Bools) -> ResultTable:
    data, unit = view.model.data, view.profiled
    first, last = data.values[since], data.values[view.at]
    order = np.argsort(won[:-1] * (-1 if won.sum() > 0 else 1), kind="stable")
    labels = wording.indicator_labels(view)

    def column(column_id: str, label: Text, values: Floats, sign: str = "") -> ResultColumn:
        spec = sign + wording.value_format(values)
        return ResultColumn(column_id, label, np.append(values[order], [np.nan] * len(rest)), spec)

    columns = (
        ResultColumn(
            "item", msg("Indicator"), [*(labels[part] for part in order), *(label for label, _ in rest)]
        ),
        ResultColumn(
            "places_won",
            msg("Places won or lost"),
            np.append(won[order], [places for _, places in rest]),
            "+.0f",
        ),
        column("before", data.periods[since], first[unit]),
        column("after", data.periods[view.at], last[unit]),
        column("change", msg("Own change"), last[unit] - first[unit], "+"),
        column("others_change", msg("Near rivals, on average"), _mean_among(rivals, last - first), "+"),
    )
    needed = extremes_first(np.asarray(columns[1].values))
    excerpt = Excerpt(rows=np.sort(needed[:_MOST_ROWS]), priority=needed)
    note = msg(
        "An indicator wins places where it added more to the index than it did for near rivals: those whom "
        "these changes could have put on either side of us."
    )
    return ResultTable("movement_detail", msg("What moved us"), columns, note=note, excerpt=excerpt)


def _gains_chart(view: View, moves: Floats, rivals: Bools) -> Chart:
    own, others, unit = moves[view.profiled], _mean_among(rivals, moves), view.model.data.units[view.profiled]
    rows = largest(own - np.nan_to_num(others), _MOST_ROWS)
    link = RowLink("profile", rows)
    sources = (
        Bars(own[rows], link=link, label=unit, tone="focus"),
        Bars(others[rows], link=link, label=msg("Near rivals, on average"), tone="muted"),
    )
    caption = msg(
        "{unit} gains ground where its bar reaches further to the right than that of its rivals.", unit=unit
    )
    x = Axis(msg("Change in index points"), format=f"+.{view.digits}f")
    return Chart("change", msg("Sources of change"), x, indicator_axis(view, rows), sources, caption)
