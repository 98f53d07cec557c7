"""The page "How many appointments?": what each further ten add."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from analyses.screen.estimate.invitations import further_step
from analyses.screen.report import counts
from analyses.screen.report.view import Section, View
from messages import Message, msg
from reports.charts import Axis, Bars, Chart, Guide, Line, Points, RowLink
from reports.report import Answer, Excerpt, Page, ResultColumn, ResultTable

_MOST_POINTS = 400
_FEWEST_STEPS, _PRINTED = 12, 12


def appointments_section(view: View) -> Section | None:
    if view.totals is None or (view.listing is None and not view.candidates):
        return None
    charts = [counts.faculties_chart(view, view.totals)] if view.totals.breakdowns else []
    tables = list(counts.count_tables(view, view.totals)) if view.listing else []
    question, step = msg("How many appointments?"), further_step(view.appointments)
    if not view.candidates:
        text = msg("Tick “Include people already measured” to rank this faculty’s people.")
        page = Page(
            "appointments", question, text, controls=("faculty", "include_measured", "places"), kind="prompt"
        )
        return Section(page, tuple(charts), tuple(tables))
    more = min(step, view.candidates - view.appointments)
    label = msg("Add {count:,} to the appointments", count=more)
    page = Page(
        "appointments",
        question,
        _sentence(view, more),
        tuple(_details(view)),
        controls=("appointments", "faculty", "places"),
        actions=(Answer(label, {"appointments": view.appointments + more}),) if more else (),
    )
    steps = max(_FEWEST_STEPS, view.appointments // step + 4)
    ends = np.unique(np.minimum(step * np.arange(steps + 1.0), view.candidates))
    found = np.interp(ends, view.totals.invited, view.totals.found)
    reach = [reach_chart(view)] if view.listing else []
    return Section(
        page, (_gains_chart(view, ends, found), *reach, *charts), (_table(view, ends, found), *tables)
    )


def _sentence(view: View, more: int) -> Message:
    if not more:
        return msg("Everyone who could be invited is already on the list.")
    gain = round(view.found(view.appointments + more)) - round(view.found(view.appointments))
    values = {"now": view.appointments, "then": view.appointments + more, "gain": gain}
    if view.model.scorer.yes_or_no:
        text = msg(
            "Going from {now:,} to {then:,} appointments should add about {gain:,} to the cases found.",
            **values,
        )
    else:
        text = msg(
            "Going from {now:,} to {then:,} appointments should add about {gain:,} to the people "
            "at risk reached.",
            **values,
        )
    return (
        msg("{faculty}. {answer}", faculty=view.faculty, answer=text)
        if view.faculty and view.listing
        else text
    )


def _details(view: View) -> Iterator[Message]:
    assert view.totals is not None
    at_risk = view.found(view.candidates)
    if round(at_risk) == 0:
        return
    invited, overall = view.found(view.appointments) / view.appointments, at_risk / view.pool
    if view.known:
        yield msg(
            "About {invited:.0%} of the appointments should find someone not yet known to be at risk, "
            "against {overall:.0%} at random.",
            invited=invited,
            overall=overall,
        )
    elif view.model.scorer.yes_or_no:
        yield msg(
            "About {invited:.0%} of those invited should be cases, against {overall:.0%} of all "
            "who could be.",
            invited=invited,
            overall=overall,
        )
    else:
        yield msg(
            "About {invited:.0%} of those invited should be at risk, against {overall:.0%} of "
            "all who could be.",
            invited=invited,
            overall=overall,
        )
    half, most = view.totals.invited[
        np.searchsorted(view.totals.found, np.array([0.5, 0.8]) * at_risk - 1e-9)
    ]
    yield msg(
        "Appointments needed to reach half of them: about {half:,.0f}; four in five: about {most:,.0f}.",
        half=float(half),
        most=float(most),
    )


def _found_label(view: View) -> Message:
    if view.known:
        return msg("New cases found") if view.model.scorer.yes_or_no else msg("Newly found at risk")
    return msg("Cases found") if view.model.scorer.yes_or_no else msg("At risk reached")


def _table(view: View, ends: Floats, found: Floats) -> ResultTable:
    at_risk = max(view.found(view.candidates), 1e-9)
    share = msg("Of all cases") if view.model.scorer.yes_or_no else msg("Of all at risk")
    columns = (
        ResultColumn("appointments", msg("Appointments"), ends[1:], ",.0f"),
        ResultColumn("found", _found_label(view), found[1:].round(), ",.0f"),
        ResultColumn("added", msg("Added"), np.diff(found.round()), "+,.0f"),
        ResultColumn("share_found", share, found[1:] / at_risk, ".0%"),
        ResultColumn("share_of_invited", msg("Of those invited"), found[1:] / ends[1:], ".0%"),
    )
    here = int(np.searchsorted(ends[1:], view.appointments))
    first = max(0, min(here - _PRINTED // 2, len(ends) - 1 - _PRINTED))
    return ResultTable(
        "further",
        msg("Further appointments"),
        columns,
        focus_row=here,
        excerpt=Excerpt(rows=np.arange(first, min(first + _PRINTED, len(ends) - 1))),
    )


def _gains_chart(view: View, ends: Floats, found: Floats) -> Chart:
    chance = view.found_at_random(ends[1])
    gains = np.diff(found.round())
    series = (
        Bars(gains, link=RowLink("further", np.arange(len(gains))), centres=ends[:-1] + ends[1] / 2),
        Guide(y=float(chance), label=msg("At random"), tone="muted"),
        Guide(x=float(view.appointments), label=msg("Your appointments"), tone="focus", sets="appointments"),
    )
    return Chart(
        "further",
        msg("Further appointments"),
        Axis(msg("People invited"), format=",.0f"),
        Axis(_found_label(view), format=",.0f"),
        series,
        msg("Each bar is what that stretch of the list adds. At the line, it is no better than chance."),
        table="further",
    )


def reach_chart(view: View) -> Chart:
    assert view.totals is not None
    steps, found = view.totals.invited, view.totals.found
    shown = np.unique(np.linspace(0, len(steps) - 1, _MOST_POINTS).astype(np.int64))
    here, ends = np.array([float(view.appointments)]), np.array([0.0, view.pool])
    series = (
        # A step of one person tells whether that person was at risk.
        Line(steps[shown], found[shown], label=msg("By the list"), personal=view.listing is not None),
        Line(ends, found[[0, -1]], dashed=True, label=msg("At random"), tone=1),
        Points(here, np.interp(here, steps, found), names=(msg("Your appointments"),), tone="focus"),
    )
    return Chart(
        "reach",
        msg("People reached"),
        Axis(msg("People invited"), format=",.0f"),
        Axis(_found_label(view), format=",.0f"),
        series,
        msg("The higher the curve stands above the dashed line, the more the questionnaire helps."),
        table="further" if view.listing else "faculties",
    )
