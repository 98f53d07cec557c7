"""The unit in focus: its strengths and weaknesses, and where its change came from."""

from dataclasses import replace
from itertools import takewhile

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.places import TIE
from analyses.index.report import suspect_values, wording
from analyses.index.report.aim import Aim
from analyses.index.report.groups import about_group, group_label, group_of
from analyses.index.report.view import View
from analyses.index.report.wording import when, with_level
from messages import Message, msg
from reports.charts import Axis, Bars, Chart, RowLink
from reports.excerpts import extremes_first
from reports.report import Coded, Excerpt, Page, ResultColumn, ResultTable

_NAMED = 3
_SLIGHT = 0.1
_MOST_BARS = 14
_PRINTED = 12


def page(view: View) -> Page:
    question = msg("Where are we strong and weak?")
    controls = ("focus", "at", "since", "target_place")
    if view.focus is None:
        return Page(
            "profile",
            question,
            msg("Choose a participant to see its strengths and weaknesses."),
            controls=controls,
            kind="prompt",
        )
    unit, (strong, weak) = view.model.data.units[view.focus], _strong_and_weak(view)
    if strong and weak:
        sentence = msg(
            "The main strength of {unit} is {strength}, and its main weakness is {weakness}.",
            unit=unit,
            strength=strong[0],
            weakness=weak[0],
        )
    elif strong:
        sentence = msg(
            "{unit} has no clear weakness, and its main strength is {strength}.",
            unit=unit,
            strength=strong[0],
        )
    elif weak:
        sentence = msg(
            "{unit} has no clear strength, and its main weakness is {weakness}.",
            unit=unit,
            weakness=weak[0],
        )
    else:
        sentence = msg("{unit} has no clear strength or weakness.", unit=unit)
    # The sentence has named the first of each.
    details = (*suspect_values.about_focus(view), *about_group(view), *about_indicators(view, fewest=2))
    return Page("profile", question, sentence, details, ("profile",), ("profile",), controls)


def about_indicators(view: View, fewest: int = 1) -> list[Message]:
    strong, weak = _strong_and_weak(view)
    lists = (
        (strong, msg("Its strengths: {names}.", names=strong)),
        (weak, msg("Its weaknesses: {names}.", names=weak)),
    )
    return [text for names, text in lists if len(names) >= fewest]


def charts(view: View) -> tuple[Chart, ...]:
    if view.focus is None:
        return ()
    unit, rows = view.model.data.units[view.focus], largest(view.leads, _MOST_BARS)
    bars = (Bars(view.leads[rows], link=RowLink("profile", rows), label=unit, tone="focus"),)
    x = Axis(msg("Index points above or below the average unit"), format=f"+.{view.digits}f")
    caption = msg("{unit} is above the average where a bar goes right, and below it where left.", unit=unit)
    profile = Chart("profile", msg("Profile"), x, indicator_axis(view, rows), bars, caption, "profile")
    return (profile,)


def tables(view: View, aim: Aim | None) -> tuple[ResultTable, ...]:
    if view.focus is None:
        return ()
    data, formula, unit = view.model.data, view.model.formula, view.focus
    shown, values, digits = view.scaled[view.at], data.values[view.at, unit], f".{view.digits + 1}f"
    shares = formula.points * view.tree.slopes(shown[unit], shown[unit], formula.weights) * shown[unit]
    average = data.values[view.at, view.standing].mean(axis=0)
    earlier = data.values[view.since or 0, unit]
    spec = wording.value_format(np.array([values, earlier]))
    columns = [
        wording.indicator_column(view),
        ResultColumn("value", msg("Value"), values, spec),
        ResultColumn(
            "average",
            msg("Average"),
            average,
            wording.value_format(average),
            help=msg("The plain mean of all that have a place."),
        ),
        ResultColumn("place", msg("Place"), _places_of(unit, shown), ".0f"),
        ResultColumn("lead", msg("Against the average"), view.leads, f"+{digits}"),
        ResultColumn(
            "contribution", msg("Index points"), shares, digits, help=msg("These add up to the unit’s index.")
        ),
    ]
    note = msg("{unit} {when}.", unit=data.units[unit], when=when(view, view.at))
    if aim is not None and aim.target < aim.place:
        label = msg("Needed for place {target}", target=aim.target)
        about = msg(
            "The change in this indicator alone that would do. Empty where even the best value would not."
        )
        signed = f"+{wording.value_format(aim.alone)}"
        columns.insert(4, ResultColumn("gain_needed", label, aim.alone, signed, help=about))
    if len(group := group_of(view, unit)):
        columns.insert(
            4, ResultColumn("group_place", group_label(view), _places_of(unit, shown, group), ".0f")
        )
    if view.moves is not None and view.since is not None:
        own, others_fell = view.moves[unit], -view.others_mean(view.moves)
        columns[1] = replace(columns[1], label=data.periods[view.at])
        columns.insert(4, ResultColumn("earlier_value", data.periods[view.since], earlier, spec))
        about_own = msg("These add up to the change in the unit’s index.")
        about_others = msg("Negative where the others rose on average, and positive where they fell.")
        columns += [
            ResultColumn("own_change", msg("Own change"), own, f"+{digits}", help=about_own),
            ResultColumn(
                "others_fell",
                msg("Effect of the others"),
                others_fell,
                f"+{digits}",
                help=about_others,
            ),
            ResultColumn(
                "lead_change",
                msg("Change against the average"),
                own + others_fell,
                f"+{digits}",
            ),
        ]
    printed = tuple(column.id for column in takewhile(lambda column: column.id != "lead", columns))
    filled, zeros = data.filled[view.at, unit], view.doubtful_zeros[view.at, unit]
    if filled.any():
        marks = Coded(filled.astype(np.int64) - 1, (msg("Filled in"),), (True,))
        columns.append(ResultColumn("filled", msg("Remark"), marks))
    if zeros.any():
        marks = Coded(zeros.astype(np.int64) - 1, (msg("May mean “no data”"),), (True,))
        columns.append(ResultColumn("doubtful_zero", msg("Doubtful zeros"), marks))
    excerpt = Excerpt(printed, largest(view.leads, _PRINTED), extremes_first(view.leads))
    return (
        ResultTable(
            "profile",
            msg("Profile"),
            tuple(columns),
            marked=filled | zeros,
            note=note,
            excerpt=excerpt,
        ),
    )


def _strong_and_weak(view: View) -> tuple[tuple[Message, ...], tuple[Message, ...]]:
    leads = np.where(view.doubtful_zeros[view.at, view.profiled], 0.0, view.leads)
    # A few extreme units can drag the average beyond nearly all the others.
    shown = view.scaled[view.at] * np.sign(view.model.formula.weights)
    above_most = np.sign(shown[view.profiled] - shown[view.standing]).sum(axis=0)
    leads[leads * above_most < 0] = 0
    order = np.argsort(-leads, kind="stable").tolist()
    # A slight lead is not worth naming beside a large one. The largest of each sign is always named.
    least, worst = max(1e-9, _SLIGHT * leads.max()), min(-1e-9, _SLIGHT * leads.min())
    return (
        tuple(with_level(view, each, good=True) for each in order[:_NAMED] if leads[each] > least),
        tuple(with_level(view, each, good=False) for each in order[::-1][:_NAMED] if leads[each] < worst),
    )


def largest(values: Floats, most: int) -> Ints:
    """The positions of the values furthest from 0, from the highest down."""
    rows = extremes_first(values)[:most]
    return rows[np.argsort(-values[rows], kind="stable")]


def _places_of(unit: int, scaled: Floats, among: Ints | slice = slice(None)) -> Floats:
    return np.asarray(1.0 + (scaled[among] > scaled[unit] + TIE).sum(axis=0))


def indicator_axis(view: View, rows: Ints) -> Axis:
    return Axis(msg("Indicator"), tuple(view.short_names[row] for row in rows))
