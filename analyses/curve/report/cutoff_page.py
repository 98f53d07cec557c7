"""Where should the cut-off be?"""

import math
from collections.abc import Iterator

from analyses.curve.report.columns import risk_title
from analyses.curve.report.curve_findings import percent, with_group_name
from analyses.curve.report.cutoff_counts import CutoffCounts, cutoff_counts
from analyses.curve.report.cutoff_tables import cutoff_chart, cutoff_table, risk_score_table
from analyses.curve.report.forecast_findings import expected_count_sentence, observed_count_sentence
from analyses.curve.report.questions import usual_marks
from analyses.curve.report.risk_curves import RiskCurves
from analyses.curve.report.scope import leaves_out, of_groups_shown
from analyses.curve.report.section import Section
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.view import View
from messages import Message, msg, plural
from reports.charts import Axis, Chart, Guide, Line
from reports.report import Figure, Page

_QUESTION = msg("Where should the cut-off be?")
_CONTROLS = ("cutoff", "risk", "pass_mark", "focus", "block")


def cutoff_page(summary: CurveSummary) -> Section:
    view, risks = summary.view, summary.risks
    if risks is None:
        text = msg(
            "Set the pass mark, to see how many failures each cut-off avoids and how many successes it loses."
        )
        return Section(
            Page("cutoff", _QUESTION, text, controls=("pass_mark",), actions=usual_marks(view), kind="prompt")
        )
    cell = view.focus.cell if view.focus and view.model.factors else -1
    counts = cutoff_counts(summary, risks)
    row = counts.nearest(cell, risks.cutoff) if counts else None
    at_risk = _risk_sentence(view, risks, cell)
    if view.question.risk is None:
        at_risk = msg("{sentence} This level is a starting point, not advice.", sentence=at_risk)
    cutoff, sentences = risks.cutoff, [with_group_name(view.focus, at_risk)]
    is_unasked = view.question.cutoff is None and view.question.risk is None
    charts, tables = [_risk_chart(view, risks, cell)], []
    if counts is not None:
        tables.append(cutoff_table(view, counts, row or 0))
    if counts is not None and row is not None:
        cutoff = (
            float(counts.cutoffs[row]) if counts.turned_away[row] or view.model.people is None else cutoff
        )
        charts.insert(0, cutoff_chart(view, counts, row, cutoff))
        is_partial = not view.focus and view.model.hidden_groups > 0 and leaves_out(view.model)
        sentences = [
            with_group_name(view.focus, of_groups_shown(_count_sentence(counts, row, cutoff), is_partial)),
            *_joined_sentence(view, risks.cutoff, cutoff),
            at_risk,
            *_share_sentence(view, counts, row),
        ]
    if view.score_tells_nothing and view.focus is None:
        no_use = msg(
            "No cut-off on “{input}” can be expected to help: it tells next to nothing about “{outcome}”.",
            input=view.model.input,
            outcome=view.block.name,
        )
        sentences.insert(0 if is_unasked else 1, no_use)
    tables.insert(0 if row is None else 1, risk_score_table(view, risks, counts, cutoff))
    is_counted = counts is not None and counts.is_counted and counts.turned_away[row or 0] > 0
    total = None if view.model.applied or is_counted else expected_count_sentence(view)
    sentences += [*_group_range(view, risks), _unknown_sentence(view), *observed_count_sentence(summary)]
    sentences += [total] if total else []
    page = Page(
        "cutoff",
        _QUESTION,
        sentences[0],
        tuple(sentences[1:]),
        (*(chart.id for chart in charts), "chances"),
        tuple(table.id for table in tables),
        _CONTROLS,
        ticked=not view.model.applied,
    )
    score = risks.scores[cell].score
    figures = (
        Figure("cutoff", msg("Admission cut-off"), cutoff),
        Figure(
            "score_at_risk",
            msg("Score for a risk of {risk:.0%}", risk=risks.level),
            None if math.isnan(score) else score,
            view.score_format,
        ),
    )
    return Section(page, tuple(charts), tuple(tables), figures)


def _count_sentence(counts: CutoffCounts, row: int, cutoff: float) -> Message:
    students, away = int(counts.admitted[row] + counts.turned_away[row]), int(counts.turned_away[row])
    avoided = int(counts.failures_avoided[row])
    if not away:
        return msg("A cut-off of {score} turns nobody away.", score=cutoff)
    if counts.is_counted:
        return plural(
            "A cut-off of {score} would have turned away {away:,} of {count:,} student: {avoided:,} who "
            "failed and {lost:,} who passed.",
            "A cut-off of {score} would have turned away {away:,} of {count:,} students: {avoided:,} who "
            "failed and {lost:,} who passed.",
            count=students,
            score=cutoff,
            away=away,
            avoided=avoided,
            lost=away - avoided,
        )
    return plural(
        "A cut-off of {score} would turn away {away:,} of {count:,} student: by the forecast, about "
        "{avoided:,} who would fail and {lost:,} who would pass.",
        "A cut-off of {score} would turn away {away:,} of {count:,} students: by the forecast, about "
        "{avoided:,} who would fail and {lost:,} who would pass.",
        count=students,
        score=cutoff,
        away=away,
        avoided=avoided,
        lost=away - avoided,
    )


def _joined_sentence(view: View, asked: float, shown: float) -> Iterator[Message]:
    if view.model.people is None and shown != asked:
        yield msg(
            "So that no count is about fewer than five people, the counts are for {shown}, not {asked}.",
            shown=shown,
            asked=asked,
        )


def _share_sentence(view: View, counts: CutoffCounts, row: int) -> Iterator[Message]:
    if counts.turned_away[row]:
        failures, admitted = counts.failures_left[row], counts.admitted[row]
        yield msg(
            "{meaning} The share of failures would go from {before:.1%} to {after:.1%}.",
            before=float((failures + counts.failures_avoided[row]) / (admitted + counts.turned_away[row])),
            after=float(failures / admitted),
            meaning=_failure_meaning(view),
        )


def _failure_meaning(view: View) -> Message:
    name, lower = view.block.grades_name or view.block.name, view.block.lower_is_better
    if view.yes_no or view.mark is None:
        return msg("A failure is a {value} in “{outcome}”.", value=int(lower), outcome=name)
    if not view.block.fails_on_any:
        if lower:
            return msg("A student fails if “{outcome}” is above {mark}.", mark=view.mark, outcome=name)
        return msg("A student fails if “{outcome}” is below {mark}.", mark=view.mark, outcome=name)
    if lower:
        return msg("A failure is any result above {mark} in “{outcome}”.", mark=view.mark, outcome=name)
    return msg("A failure is any result below {mark} in “{outcome}”.", mark=view.mark, outcome=name)


def _risk_sentence(view: View, risks: RiskCurves, cell: int) -> Message:
    found, risk = risks.scores[cell], percent(risks.level)
    if found.everywhere:
        return msg("The risk of failure is under {risk} at every score that was admitted.", risk=risk)
    if found.rises_again:
        return msg(
            "The risk of failure does not fall steadily as scores rise, so no score keeps it under {risk}.",
            risk=risk,
        )
    if math.isnan(found.score):
        return msg("The risk of failure does not fall to {risk} at any score that was admitted.", risk=risk)
    score = view.rounded_score(found.score)
    if math.isnan(found.low + found.high):
        return msg(
            "The risk of failure falls to {risk} at a score of about {score}, but this is unsure: its 95% "
            "interval runs beyond the data.",
            risk=risk,
            score=score,
        )
    return msg(
        "The risk of failure falls to {risk} at a score of {score} (95% interval {low} to {high}).",
        risk=risk,
        score=score,
        low=view.rounded_score(found.low),
        high=view.rounded_score(found.high),
    )


def _group_range(view: View, risks: RiskCurves) -> Iterator[Message]:
    """The extremes of many groups differ by chance, so their intervals must not even touch."""
    found = [(risks.scores[level.cell], level) for level in view.shown]
    found = [(own, level) for own, level in found if not math.isnan(own.score)]
    if view.focus is not None or len(found) < 2:
        return
    (least, easiest), *_, (most, hardest) = sorted(found, key=lambda pair: pair[0].score)
    if most.low > least.high:
        yield msg(
            "Groups differ: the risk falls to {risk} at a score of {low} in “{easiest}”, but only at {high} "
            "in “{hardest}”.",
            risk=percent(risks.level),
            low=view.rounded_score(least.score),
            easiest=easiest.group,
            high=view.rounded_score(most.score),
            hardest=hardest.group,
        )


def _unknown_sentence(view: View) -> Message:
    points = view.focus.points if view.focus and len(view.focus.points) else [0]
    return msg(
        "Nothing is known below {score}, since hardly anyone was admitted there: these data cannot tell "
        "what a lower cut-off would do.",
        score=float(view.grid[points[0]]),
    )


def _risk_chart(view: View, risks: RiskCurves, cell: int) -> Chart:
    label = msg("Acceptable risk {risk:.0%}", risk=risks.level)
    return Chart(
        "risk",
        msg("Risk by score"),
        Axis(view.model.input),
        Axis(risk_title(view), format=".0%"),
        (
            Line(view.grid, risks.risks[cell], label=view.focus.label if view.focus else msg("All students")),
            Guide(y=risks.level, label=label, tone="muted"),
            Guide(
                x=risks.cutoff, sets="cutoff", label=msg("Cut-off {score}", score=risks.cutoff), tone="focus"
            ),
        ),
        msg("The chance of failure for a student with exactly this entrance score."),
        "risk_scores",
    )
