"""Assembles the report of a composite index."""

from dataclasses import replace

from analyses.index.model import Model
from analyses.index.report import (
    choices,
    leaders,
    map_page,
    method_page,
    missing,
    movement,
    place_tables,
    plan,
    profile,
    weight_tables,
    weights_page,
    what_if,
)
from analyses.index.report.aim import Aim, aim_of
from analyses.index.report.charts import place_charts
from analyses.index.report.findings import figures, headline, without_signal
from analyses.index.report.notices import notices
from analyses.index.report.questions import questions
from analyses.index.report.section import Section
from analyses.index.report.view import View
from analyses.index.settings import Question
from messages import msg
from reports.charts import Chart
from reports.report import Domain, Page, Report, ResultTable


def present(model: Model, question: Question) -> Report:
    view = View(model, question)
    tables = [weight_tables.weights_table(view), place_tables.rows_table(view)]
    charts: list[Chart] = []
    sections: list[Section] = []
    if model.formula.has_signal:
        single = choices.Alternatives(view) if model.variants else None
        about_choices = choices.sentences(view, single) if single else []
        aim = aim_of(view)
        mapped, *own = sections = [map_page.section(view), *_about_unit(view, aim)]
        said = (each.page.sentence for each in own if each.page.kind == "answer" and each.page.ticked)
        findings = (*leaders.findings(view), *said, *weights_page.sentences(view), *about_choices)
        pages = [
            leaders.page(view),
            mapped.page,
            profile.page(view),
            *(each.page for each in own),
            weights_page.page(view),
            choices.page(view, about_choices),
        ]
        tables = [place_tables.standings_table(view), *profile.tables(view, aim), *tables]
        tables += choices.tables(view, single) if single else ()
        charts += [
            *place_charts(view),
            *profile.charts(view),
            *weights_page.charts(view),
            *choices.charts(view),
        ]
    else:
        findings = without_signal(view)
        pages = [
            Page(
                "leaders",
                msg("Who leads?"),
                headline(view),
                findings,
                tables=("weights", "rows", "blocks"),
                actions=leaders.ways_on(),
            )
        ]
    about_data = missing.tables(view)
    tables += [
        *about_data,
        *([weight_tables.blocks_table(view)] if view.block_names else ()),
        *method_page.tables(view),
    ]
    tables += (table for each in sections for table in each.tables)
    charts += (chart for each in sections for chart in each.charts)
    charts += [*missing.charts(view), *method_page.charts(view)]
    # Complete data need a sentence, and not a page.
    gaps, last = missing.page(view), method_page.page(view)
    pages += [gaps, last] if about_data else [replace(last, details=(*last.details, gaps.sentence))]
    return Report(
        headline(view),
        findings,
        (*figures(view), *(figure for each in sections for figure in each.figures)),
        (*(notice for each in sections for notice in each.notices), *notices(view)),
        tuple(tables),
        tuple(charts),
        method_page.limits(view),
        method_page.method(view),
        subject=None if view.focus is None else model.data.units[view.focus],
        domains=_domains(view) | {name: domain for each in sections for name, domain in each.domains.items()},
        in_force={
            "at": model.data.periods[view.at],
            **({} if view.since is None else {"since": model.data.periods[view.since]}),
            "map_of": msg("Index"),
        },
        answers=questions(view),
        pages=tuple(_with_what_exists(page, charts, tables) for page in pages),
    )


def _about_unit(view: View, aim: Aim | None) -> list[Section]:
    moved = [movement.section(view)] if len(view.model.data.periods) > 1 else []
    return [*moved, plan.section(view, aim), what_if.section(view, aim)]


def _with_what_exists(page: Page, charts: list[Chart], tables: list[ResultTable]) -> Page:
    """A page lists all that it can show, and a given model may lack some of it."""
    drawn, listed = {chart.id for chart in charts}, {table.id for table in tables}
    return replace(
        page,
        charts=tuple(name for name in page.charts if name in drawn),
        tables=tuple(name for name in page.tables if name in listed),
    )


def _domains(view: View) -> dict[str, Domain]:
    data = view.model.data
    domains: dict[str, Domain] = {}
    if view.model.formula.has_signal:
        domains |= {"focus": data.units, "highlight": data.units}
        if len(data.periods) > 1:
            domains["at"] = data.periods
        if view.at > 0:
            domains["since"] = data.periods[: view.at]
            domains["current_prices"] = view.model.formula.names
        if view.question.real_growth:
            domains["real_growth"] = view.model.formula.names
    if len(view.group_names) > 1 and view.model.formula.evidence.components:
        domains["components_of"] = tuple(name for name in view.group_names if name)
    return domains
