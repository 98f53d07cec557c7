"""Is the table sound? The audit itself, and the page of its formula."""

from collections.abc import Iterator

import numpy as np

from algorithms.audit.result import Reason, consistent, deviating
from algorithms.audit.standings import reversed_pairs
from analyses.audit.model import AuditedTable
from analyses.audit.report import overview, weight_findings
from analyses.audit.report.charts import charts, gaps_of
from analyses.audit.report.content import Content
from analyses.audit.report.findings import findings, headline
from analyses.audit.report.formats import REASONS, is_banded, names_of, published_place, shown
from analyses.audit.report.formula_tables import formula_table, levels_table, steps_table, weights_table
from analyses.audit.report.row_findings import about_row
from analyses.audit.report.row_tables import deviations_table, excluded_table, passes_table, rows_table
from analyses.audit.report.view import View
from messages import Message, msg


def audit_pages(view: View, verdict: Message, *, with_overview: bool) -> tuple[Content, Content]:
    """The page of the verdict, and that of the method."""
    model, table, row = view.model, view.table, view.row
    latest = view.history.years and view.index == len(model.tables) - 1
    rows = rows_table(table, row, view.history.next_places if latest else None)
    drawn = {chart.id: chart for chart in charts(table, row)}
    # A row that is named for its place alone has no gap to draw.
    by_place = (
        np.isnan(gaps_of(table)[deviating(table.audit.reasons)]).any() and table.audit.method != "order"
    )
    order = ("places", "residuals") if by_place else ("residuals", "places")
    sound = Content(charts=[drawn.pop(each) for each in order if each in drawn])
    tables = deviations_table(table, rows), rows, excluded_table(table, rows), passes_table(table)
    sound.tables = [each for each in tables if each is not None]
    method = Content(kind="method", charts=list(drawn.values()))
    formulas = weights_table(table), levels_table(table), steps_table(table), formula_table(table)
    method.tables = [each for each in formulas if each is not None]
    method.details = list(_formula(table))
    sound.details = [verdict] if row is None else [_own_verdict(view, row), *own_result(table, row)]
    sound.details += (finding for finding in findings(table) if finding not in method.details)
    if with_overview:
        sound.details += overview.overview_findings(model)
        sound.tables += overview.overview_tables(model)
        method.charts.append(overview.overview_chart(model, table))
    return sound, method


def _formula(table: AuditedTable) -> Iterator[Message]:
    if table.audit.second_formula is not None:
        yield from weight_findings.two_groups(table, table.audit.second_formula)
    elif table.audit.doubt != "none":
        yield next(weight_findings.approximation(table))
    else:
        yield weight_findings.weights(table)
        yield from weight_findings.form(table)


def _own_verdict(view: View, row: int) -> Message:
    table = view.table
    verdict = headline(table, view.model.not_audited)
    if table.group is not None:
        verdict = msg("{group}: {headline}", group=table.group, headline=verdict)
    if consistent(table.audit.reasons)[row] and table.audit.out_of_order[row]:
        return msg(
            "{verdict} The place of {name} does not follow from its score.",
            verdict=verdict,
            name=table.labels[row],
        )
    if consistent(table.audit.reasons)[row]:
        return msg(
            "{verdict} The result of {name} agrees with the formula.", verdict=verdict, name=table.labels[row]
        )
    if deviating(table.audit.reasons)[row]:
        return msg("{verdict} The result of {name} is in question.", verdict=verdict, name=table.labels[row])
    return verdict


def own_result(table: AuditedTable, row: int) -> Iterator[Message]:
    """What the formula says of one row."""
    standing, name, reason = table.standings, table.labels[row], table.audit.reasons[row]
    if deviating(table.audit.reasons)[row]:
        yield about_row(table, row)
    elif reason == Reason.ZERO_PART:
        yield msg(
            "{name} has a part shown as 0 that may be missing, so the formula gives no score for it.",
            name=name,
        )
    elif np.isnan(standing.fair_scores[row]):
        yield msg("{name} lacks a partial score, so the formula gives no score for it.", name=name)
    elif table.audit.doubt == "none":
        score = shown(table, standing.fair_scores[row])
        if not standing.ranked[row]:
            yield msg(
                "{name} is not ranked by the publisher. Its score by the formula is {score}.",
                name=name,
                score=score,
            )
        elif is_banded(table, row):
            yield msg(
                "{name} is published at {band}; the formula gives {score} and about place {place}. {reason}.",
                name=name,
                band=published_place(table, row),
                score=score,
                place=int(standing.fair_places[row]),
                reason=REASONS[reason],
            )
        else:
            yield msg(
                "{name}: the formula gives {score} and place {place}. {reason}.",
                name=name,
                score=score,
                place=int(standing.fair_places[row]),
                reason=REASONS[reason],
            )
    overtakers = reversed_pairs(standing, row)[1]
    overtakers = overtakers[deviating(table.audit.reasons)[overtakers]]
    if len(overtakers) and not np.isnan(standing.fair_scores[row]):
        yield msg(
            "Published above {name}, though the formula puts them below it: {names}.",
            name=name,
            names=names_of(table, overtakers),
        )
