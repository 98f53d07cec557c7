"""The map: the index, a block or an indicator, or its change, by territory."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.places import competition_places
from analyses.index.model import chosen, orientation_of
from analyses.index.quoting import quoted
from analyses.index.report import wording
from analyses.index.report.groups import group_label, group_of, groups, places_within
from analyses.index.report.place_tables import unit_column
from analyses.index.report.section import Section
from analyses.index.report.view import View, position_of
from analyses.index.report.wording import amount, when
from analyses.maps import can_map, unit_map
from messages import Message, Notice, Text, msg
from reports.charts import RowLink
from reports.report import Domain, Excerpt, ResultColumn, ResultTable

_PRINTED = 12


@dataclass(frozen=True, eq=False)
class _Measure:
    label: Text
    # Periods by units: what is shown, and what it is ranked by, in which more is better.
    values: Floats
    merit: Floats
    format: str
    # Those that it is made of.
    indicators: Bools
    less_is_better: bool = False


def section(view: View) -> Section:
    question, controls = (
        msg("How does it look on a map?"),
        ("focus", "at", "map_shows", "map_of", "since", "map"),
    )
    data, asked = view.model.data, view.question
    domains: dict[str, Domain] = {"map": data.units}
    if not can_map(data.units, asked.map):
        if asked.map is None:
            text = msg(
                "Unless these are countries or Russian regions, a map needs a GeoJSON file of their borders."
            )
            return Section("map", question, (text,), ("map",), domains=domains)
        text = msg("No outline in {file} is named like a row of the table.", file=asked.map.file_name)
        return Section(
            "map",
            question,
            (text,),
            ("map",),
            domains=domains,
            notices=(Notice("unmatched_outlines", text, "warning"),),
        )
    domains["map_of"] = tuple(dict.fromkeys((*filter(None, view.block_names), *view.model.formula.names)))
    if len(data.periods) > 1:
        domains["map_shows"] = ("value", "change")
    measure, notices = _measure(view)
    changes = asked.map_shows == "change" and view.since is not None
    label = wording.at_period(
        view,
        msg("{measure} {when}", measure=measure.label, when=when(view, view.at)),
        msg("{name}", name=measure.label),
    )
    if changes and view.since is not None:
        measure = _change(measure, view.since)
        label = msg("{measure}: change {since}", measure=measure.label, since=wording.since(view, view.since))
    places = competition_places(measure.merit[view.at])
    table = _table(view, measure, places, label, changes=changes)
    drawn = unit_map(
        data.units,
        measure.values[view.at],
        asked.map,
        label=label,
        focus=view.focus,
        link=RowLink("map", np.argsort(np.argsort(places, kind="stable"))),
        spec=measure.format,
        diverging=changes,
        less_is_better=measure.less_is_better,
        scaled_to=measure.values[(view.since or 0) + 1 if changes else 0 :].ravel(),
    )
    assert drawn.chart is not None
    sentences = list(_sentences(view, measure, places, label, changes=changes))
    if drawn.missing:
        sentences.insert(1, msg("Not on the map: {names}.", names=quoted(drawn.missing)))
    left = view.model.unranked
    rows = zip(left.units, left.periods, strict=True) if left else ()
    if aside := tuple(unit for unit, period in rows if period == data.periods[view.at]):
        sentences.append(msg("Set aside, and so not coloured: {names}.", names=quoted(aside)))
    shown = tuple(name for name in controls if changes or name != "since")
    return Section(
        "map", question, tuple(sentences), shown, (drawn.chart,), (table,), domains, notices=notices
    )


def _measure(view: View) -> tuple[_Measure, tuple[Notice, ...]]:
    formula, name, spec = view.model.formula, view.question.map_of, f".{view.digits}f"
    if (found := position_of(name, formula.names)) is not None:
        row, values = formula.indicators[found], view.model.data.values[..., found]
        oriented = orientation_of((row,)).oriented(values[..., None])[..., 0]
        merit = {"higher": values, "lower": -values, "optimum": oriented}[row.direction]
        # Places tie within a fixed tolerance, whatever the indicator's unit.
        merit = merit / (np.nanmax(np.abs(merit)) or 1.0)
        # Small values may lose digits, so that one near 0 does not lengthen the rest.
        sizes = np.abs(values)
        spec = wording.value_format(sizes[sizes >= np.nanmedian(sizes)], mixed=False)
        return _Measure(
            wording.indicator_labels(view, short=True)[found],
            values,
            merit,
            spec,
            np.arange(len(formula.names)) == found,
            row.direction == "lower",
        ), ()
    found = position_of(name, view.block_names)
    if found is not None and view.block_weights[found]:
        return _Measure(
            view.block_labels[found],
            view.scores[found + 1],
            view.scores[found + 1],
            spec,
            view.tree.under[found + 1],
        ), ()
    text = msg("“{name}” is not in this index.", name=name or "")
    notices = (Notice("not_in_index", text, "warning"),) if name else ()
    return _Measure(msg("Index"), view.scores[0], view.scores[0], spec, view.tree.under[0]), notices


def _change(measure: _Measure, since: int) -> _Measure:
    values, merit = measure.values - measure.values[since], measure.merit - measure.merit[since]
    return replace(measure, values=values, merit=merit, format=f"+{measure.format}")


def _sentences(
    view: View, measure: _Measure, places: Floats, label: Message, *, changes: bool
) -> Iterator[Message]:
    units, values = view.model.data.units, measure.values[view.at]
    if np.isnan(places).all():
        yield msg("{measure}: there are no values.", measure=label)
        return

    def shown(value: float) -> Message:
        if measure.format.lstrip("+") == f".{view.digits}f":
            return (wording.signed_points if changes else wording.points)(view, float(value))
        return amount(value, signed=changes)

    best, worst, unit = int(np.nanargmin(places)), int(np.nanargmax(places)), view.focus
    ends = msg(
        "Best: {best} ({high}). Worst: {worst} ({low}).",
        best=units[best],
        high=shown(values[best]),
        worst=units[worst],
        low=shown(values[worst]),
    )
    if unit is None or np.isnan(places[unit]):
        yield msg("{measure}. {ends}", measure=label, ends=ends)
    else:
        yield msg(
            "{measure}: {unit} has {value}, which is {standing}.",
            measure=label,
            unit=units[unit],
            value=shown(values[unit]),
            standing=_standing(view, unit, measure.merit[view.at], places),
        )
        yield ends
    if changes and (names := chosen(view.model.formula.names, view.maybe_inflated & measure.indicators)):
        yield msg("Growth may be inflation in: {names}.", names=quoted(names))


def _standing(view: View, unit: int, merit: Floats, places: Floats) -> Message:
    placed, members = ~np.isnan(places), group_of(view, unit)
    overall = msg("place {place:,} of {count:,}", place=int(places[unit]), count=int(placed.sum()))
    if len(members) < 2:
        return overall
    place, count = int(places_within(view, merit)[unit]), int(placed[members].sum())
    if view.model.unit_groups:
        return msg(
            "{overall}, and {place:,} of {count:,} in its group", overall=overall, place=place, count=count
        )
    return msg(
        "{overall}, and {place:,} of {count:,} in its federal district",
        overall=overall,
        place=place,
        count=count,
    )


def _table(view: View, measure: _Measure, places: Floats, label: Message, *, changes: bool) -> ResultTable:
    order = np.argsort(places, kind="stable")
    columns = [
        unit_column(view, order),
        ResultColumn(
            "value",
            msg("Change") if changes else msg("Value"),
            measure.values[view.at, order],
            measure.format,
        ),
        ResultColumn("place", msg("Place"), places[order], ".0f"),
    ]
    if len(groups(view).labels) > 1:
        within = places_within(view, measure.merit[view.at])
        columns.append(ResultColumn("group_place", group_label(view), within[order], ".0f"))
    row = None if view.focus is None else int(np.flatnonzero(order == view.focus)[0])
    printed = None
    if view.focus is not None and len(members := group_of(view, view.focus)) > 1:
        rows = np.flatnonzero(np.isin(order, members))
        start = max(0, min(int(np.flatnonzero(rows == row)[0]) - _PRINTED // 2, len(rows) - _PRINTED))
        printed = rows[start : start + _PRINTED]
    return ResultTable(
        "map",
        msg("On the map"),
        tuple(columns),
        focus=("focus", "unit"),
        note=msg("{measure}.", measure=label),
        focus_row=row,
        excerpt=Excerpt(rows=printed),
    )
