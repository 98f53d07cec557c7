"""The page "Is it fair?": who is found and who is missed, by sex, faculty or any column."""

from collections.abc import Iterator

import numpy as np

from algorithms.screen.proportions import wilson_interval
from analyses.screen.report.counts import focused_bars
from analyses.screen.report.notices import about_copies
from analyses.screen.report.view import Section, View
from analyses.screen.totals import Fairness
from messages import Message, msg
from reports.charts import Axis, Chart, Guide, RowLink
from reports.report import Page, ResultColumn, ResultTable

_MOST_BARS = 20


def compared(view: View) -> Fairness | None:
    """The column asked for, else the chosen faculty's, else the first with a gap, else the first."""
    columns = view.totals.fairness if view.totals else ()
    wanted = (view.question.fair_by, view.chosen[0].column if view.chosen else None)
    named = [one for name in wanted for one in columns if one.column == name]
    return next(iter((*named, *(one for one in columns if one.lowest >= 0), *columns)), None)


def fair_section(view: View) -> Section | None:
    question, counts = msg("Is it fair?"), compared(view)
    if counts is None:
        if view.listing is None:
            return None
        text = msg("Choose columns such as sex or faculty under “Check fairness by” in Set-up.")
        if view.model.applied and view.model.recheck is None:
            text = msg("Fairness can be checked once the new table has measurements.")
        return Section(Page("fair", question, text, controls=("fair_by",), kind="prompt"))
    own = (
        view.chosen[0].names[view.chosen[1]]
        if view.chosen and view.chosen[0].column == counts.column
        else None
    )
    focus = counts.names.index(own) if own in counts.names else None
    page = Page(
        "fair", question, _sentence(counts), tuple(_details(view, counts, focus)), controls=("fair_by",)
    )
    if len(counts.names) < 2 or np.isnan(counts.at_risk).all():
        return Section(page)
    charts = () if np.isnan(counts.found).all() else (_chart(view, counts, focus),)
    return Section(page, charts, (_table(view, counts, focus),))


def _sentence(counts: Fairness) -> Message:
    name, line = counts.column, counts.lowest
    if len(counts.names) < 2:
        return msg("Too few people are at risk to compare the groups of “{name}”.", name=name)
    if line < 0 and not np.isnan(counts.found).any():
        shares = counts.found / counts.at_risk
        return msg(
            "Across the groups of “{name}”, the list finds from {least:.0%} to {most:.0%} of those at risk: "
            "a gap that chance can explain.",
            name=name,
            least=float(shares.min()),
            most=float(shares.max()),
        )
    if line < 0:
        return msg(
            "The test shows no group of “{name}” whose people at risk are missed more often than "
            "chance explains.",
            name=name,
        )
    if np.isnan(counts.found).any():
        return msg(
            "The list misses people at risk more often where “{name}” is “{group}”.",
            name=name,
            group=counts.names[line],
        )
    found, at_risk = counts.found[line], counts.at_risk[line]
    return msg(
        "The list finds {share:.0%} of the people at risk where “{name}” is “{group}”, against "
        "{others:.0%} of "
        "the rest.",
        name=name,
        group=counts.names[line],
        share=float(found / at_risk),
        others=float((counts.found.sum() - found) / (counts.at_risk.sum() - at_risk)),
    )


def _details(view: View, counts: Fairness, focus: int | None) -> Iterator[Message]:
    assert view.totals is not None
    if focus is not None and not np.isnan(counts.found[focus]):
        yield msg(
            "{faculty}: the test list found {found:,.0f} of its {at_risk:,.0f} people at risk.",
            faculty=counts.names[focus],
            found=float(counts.found[focus]),
            at_risk=float(counts.at_risk[focus]),
        )
    if counts.lowest >= 0:
        yield msg("That gap is larger than chance explains, so this group needs another way to be reached.")
    if 0 < np.isnan(counts.found).sum() < len(counts.names):
        yield msg("Some groups are left off the chart, since their numbers could reveal under five people.")
    if counts.lowest < 0 and len(counts.names) > 1:
        yield msg("With few people at risk in a group, a real gap may not show.")
    if len(counts.names) > 1 and np.isnan(counts.found).all():
        yield msg("The numbers found and missed are left out, since they could reveal under five people.")
    if others := tuple(one.column for one in view.totals.fairness if one is not counts and one.lowest >= 0):
        yield msg("There is a gap beyond chance by: {names}.", names=others)
    yield msg(
        "The test list is as long as the number at risk: {at_risk:,} of the {persons:,} people tested.",
        at_risk=view.model.latest.at_risk,
        persons=view.model.latest.persons,
    )
    yield from about_copies(view.model)


def _table(view: View, counts: Fairness, focus: int | None) -> ResultTable:
    found, well = counts.found.round(), counts.tested - counts.at_risk
    in_vain = (counts.invited - counts.found) / np.where(well > 0, well, np.nan)
    cases = msg("Cases") if view.model.scorer.yes_or_no else msg("At risk")
    meaning = msg("The share of the people who are not at risk, but are on the list.")
    columns = (
        ResultColumn("level", counts.column, counts.names),
        ResultColumn("people", msg("Tested"), counts.tested, ",.0f"),
        ResultColumn("at_risk", cases, counts.at_risk, ",.0f"),
        ResultColumn("found", msg("Found"), found, ",.0f"),
        ResultColumn("missed", msg("Missed"), counts.at_risk - found, ",.0f"),
        ResultColumn("share_found", msg("Share found"), counts.found / counts.at_risk, ".0%"),
        ResultColumn("in_vain", msg("Invited in vain"), in_vain, ".0%", help=meaning),
    )
    filled = [
        one for one in columns if not (isinstance(one.values, np.ndarray) and np.isnan(one.values).all())
    ]
    note = msg("Groups with under five people at risk are joined.")
    if np.isnan(found).any():
        note = msg("Groups of under five people are joined, and counts that could reveal so few are blank.")
    return ResultTable("fairness", msg("Found and missed"), tuple(filled), note=note, focus_row=focus)


def _chart(view: View, counts: Fairness, focus: int | None) -> Chart:
    shares, latest = counts.found / counts.at_risk, view.model.latest
    lines = np.argsort(shares.round(11), kind="stable")[: np.count_nonzero(~np.isnan(shares))]
    lines = lines[(np.arange(len(lines)) < _MOST_BARS) | (lines == focus)]
    low, high = wilson_interval(shares[lines], counts.at_risk[lines])
    own, link = np.array(lines == focus), RowLink("fairness", lines)
    return Chart(
        "fairness",
        msg("Found and missed"),
        Axis(msg("Share found"), format=".0%", limits=(0.0, 1.0)),
        Axis(counts.column, tuple(counts.names[line] for line in lines)),
        (
            *focused_bars(shares[lines], own, link, low, high),
            Guide(x=latest.found / latest.at_risk, label=msg("Everyone"), tone="muted"),
        ),
        msg("Of each group’s people at risk, the share that the list finds. Whiskers are 90% intervals."),
        table="fairness",
    )
