"""From a model and a question to the report."""

from dataclasses import replace

from analyses.curve.model import Model
from analyses.curve.report.blocks_page import blocks_page
from analyses.curve.report.charts import charts
from analyses.curve.report.check_page import check_page
from analyses.curve.report.curves_page import curves_page
from analyses.curve.report.cutoff_page import cutoff_page
from analyses.curve.report.exam_page import exam_page
from analyses.curve.report.faculties_page import faculties_page
from analyses.curve.report.findings import figures, findings, headline
from analyses.curve.report.group_tables import tables
from analyses.curve.report.help_page import help_page
from analyses.curve.report.method_page import limits, method, method_page
from analyses.curve.report.notices import notices
from analyses.curve.report.questions import answers, questions
from analyses.curve.report.student_tables import faculty_lists
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.trend_page import trend_page
from analyses.curve.report.view import View
from analyses.curve.settings import Question
from reports.report import Report

_FITTED = (
    curves_page,
    faculties_page,
    blocks_page,
    trend_page,
    cutoff_page,
    help_page,
    exam_page,
    method_page,
)
_APPLIED = (
    help_page,
    check_page,
    cutoff_page,
    curves_page,
    faculties_page,
    blocks_page,
    exam_page,
    method_page,
)


def present(model: Model, question: Question) -> Report:
    view = View(model, question)
    summary = CurveSummary.of(view)
    sections = [made for page in (_APPLIED if model.applied else _FITTED) if (made := page(summary))]
    all_charts = (*charts(summary), *(chart for one in sections for chart in one.charts))
    all_tables = (*tables(summary), *(table for one in sections for table in one.tables))
    chart_ids, table_ids = {chart.id for chart in all_charts}, {table.id for table in all_tables}
    pages = tuple(
        replace(
            one.page,
            charts=tuple(name for name in one.page.charts if name in chart_ids),
            tables=tuple(name for name in one.page.tables if name in table_ids),
        )
        for one in sections
    )
    asked, first = questions(view), headline(view, pages)
    # The window and the documents open on the page that the headline comes from.
    opening = sorted(pages, key=lambda page: page.sentence != first)
    return Report(
        first,
        findings(view, pages, first),
        (*figures(summary), *(figure for one in sections for figure in one.figures)),
        (*notices(summary), *(notice for notice, _ in asked)),
        all_tables,
        all_charts,
        limits(model),
        method(model),
        subject=view.focus.name if view.focus else None,
        domains=view.domains() | summary.domains(),
        answers=answers(view) | {notice.code: offered for notice, offered in asked if offered},
        pages=tuple(opening),
        handouts=faculty_lists(summary),
    )
