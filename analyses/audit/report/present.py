"""Puts an audit's pages together as reports."""

from dataclasses import replace

import numpy as np

from algorithms.audit.result import deviating
from algorithms.audit.what_if import WhatIf
from analyses.audit.model import Model
from analyses.audit.report.content import QUESTIONS, Content, prompt
from analyses.audit.report.findings import figures, findings, headline
from analyses.audit.report.history import history_of
from analyses.audit.report.movement import movement_page
from analyses.audit.report.names import find, unknown_name
from analyses.audit.report.next_year import next_year_page
from analyses.audit.report.notices import limits, method, notices, page_limits, page_methods
from analyses.audit.report.overview import overview_findings, overview_headline
from analyses.audit.report.peers import peers_of
from analyses.audit.report.plan import plan_for, plan_page, position_of
from analyses.audit.report.rivals import rivals_of, rivals_page
from analyses.audit.report.row_findings import about_row
from analyses.audit.report.soundness import audit_pages, own_result
from analyses.audit.report.standing import standing_page
from analyses.audit.report.subjects import subjects_page
from analyses.audit.report.target import target_of
from analyses.audit.report.view import View, view_of
from analyses.audit.report.what_if import sliders_of, what_if_page, what_if_values
from analyses.audit.settings import Question
from messages import Notice, msg
from reports.report import Report

_IN_EVERY_REPORT = ("rivals", "gains", "movement")


def present(model: Model, question: Question) -> Report:
    """One table's report, with an overview of them all where there are several."""
    # The window builds a model's first report in the background, and later ones while the user waits.
    history_of(model).prepare()
    return _report(view_of(model, question), with_overview=len(model.tables) > 1, in_full=True)


def present_each(model: Model, question: Question) -> tuple[Report, ...]:
    """The report that `present` shows has all the institution's tables. The others have only a few."""
    view = view_of(model, question)
    chosen = (
        question.group and find(question.group, [table.group or "" for table in model.tables]) is not None
    )
    return tuple(
        _report(
            replace(view, index=index, unmatched=list(view.unmatched)),
            with_overview=False,
            in_full=index == view.index,
        )
        for index in ([view.index] if chosen else range(len(model.tables)))
    )


def _report(view: View, *, with_overview: bool, in_full: bool) -> Report:
    model, table, row = view.model, view.table, view.row
    verdict = headline(table, model.not_audited)
    if with_overview:
        verdict = overview_headline(model, table, verdict)
    sound, formula = audit_pages(view, verdict, with_overview=with_overview)
    own = _prompts(view) if row is None else _own_pages(view, row)
    if in_full and len(model.tables) > 1 and not view.history.years:
        listed = any(each is not None for each in view.rows)
        own["subjects"] = (
            subjects_page(view)
            if listed
            else prompt(msg("Choose your institution to see all its subjects in one table."))
        )
        own.pop("movement")
    if not in_full:
        # A plan and a simulator for each past year or subject would bury a workbook's answer in sheets.
        for content in own.values():
            content.tables = [each for each in content.tables if each.id in _IN_EVERY_REPORT]
            content.charts = [each for each in content.charts if each.id in _IN_EVERY_REPORT]
    own = {each: own[each] for each in QUESTIONS if each in own}
    pages = {"sound": sound, **own} if row is None else {**own, "sound": sound}
    pages["method"] = formula

    contents = (sound, formula, *own.values())
    answered = [content for content in own.values() if content.kind == "answer"]
    said = [content.details[0] for content in answered if content.ticked or content is not own.get("what_if")]
    audited, summary = tuple(findings(table)), tuple(overview_findings(model)) if with_overview else ()
    if row is None:
        said = [verdict, *audited[:1], *summary, *audited[1:], *said]
    else:
        said[1:1] = own_result(table, row)
        said += [
            verdict,
            *(text for content in answered if content.ticked for text in content.details),
            *summary,
            *audited,
        ]
    tables = {each.id: each for content in contents for each in content.tables}
    charts = {chart.id: chart for content in contents for chart in content.charts}
    domains = {"group": view.history.groups(range(len(model.tables)))} if with_overview else {}
    return Report(
        headline=said[0],
        findings=tuple(dict.fromkeys(said))[1:],
        figures=(*figures(table), *(figure for content in contents for figure in content.figures)),
        notices=(
            *dict.fromkeys(view.unmatched),
            *(notice for content in contents for notice in content.notices),
            *notices(table),
            *model.notices,
        ),
        tables=(tables.pop("rows"), *tables.values()),
        charts=tuple(charts.values()),
        limits=(*limits(table), *page_limits(charts)),
        method=(*method(table), *page_methods(charts)),
        group=table.group,
        subject=None if row is None else table.labels[row],
        domains={
            **domains,
            "focus": view.history.names if with_overview else table.labels,
            **{name: domain for content in contents for name, domain in content.domains.items()},
        },
        in_force={"group": table.group or "", **own.get("movement", sound).in_force},
        answers={code: answers for content in contents for code, answers in content.answers.items()},
        pages=tuple(content.page(page_id) for page_id, content in pages.items()),
    )


def _prompts(view: View) -> dict[str, Content]:
    text = msg("Choose your institution.")
    if view.question.focus and any(row is not None for row in view.rows):
        text = msg("“{name}” is not in this table. Choose another table.", name=view.question.focus)
        view.unmatched.append(
            replace(
                unknown_name(view.question.focus),
                text=msg("“{name}” is not in this table.", name=view.question.focus),
            )
        )
    pages = (
        "standing",
        "rivals",
        "movement",
        "plan",
        "what_if",
        *(["next_year"] if view.history.years else []),
    )
    return {page: prompt(text) for page in pages}


def _own_pages(view: View, row: int) -> dict[str, Content]:
    table = view.table
    peers, target = peers_of(view, row), None
    rivals = rivals_of(view, row, peers)
    pages = {
        "standing": standing_page(view, row, peers),
        "rivals": rivals_page(view, row, rivals, chosen_peers=peers.chosen),
        "movement": movement_page(view, row, rivals),
    }
    if np.isnan(table.standings.fair_scores[row]):
        pages["plan"] = prompt(next(own_result(table, row)))
    elif not table.explains_scores:
        text = msg("These columns say too little about the score to advise on moving up.")
        hint = msg(
            "No weighted sum of them comes near the published scores. If the publisher gives more partial "
            "scores, add them. “Where do we stand?” still shows where you trail your peers."
        )
        pages["plan"] = Content([text, hint], "prompt", notices=[Notice("no_advice", text, "warning")])
    else:
        scenario = WhatIf(table.league, table.audit, table.standings, row)
        position, target = position_of(table, scenario), target_of(view, row, scenario.cutoffs)
        if table.group is not None and not view.model.over_time:
            # A slide with a plan must say which subject it is for.
            position = replace(position, name=f"{position.name} ({table.group})")
        sliders, plan = sliders_of(table, scenario, position), plan_for(view, position, target, peers)
        values = what_if_values(view, position, sliders)
        pages["plan"] = plan_page(view, scenario, target, plan, values)
        pages["what_if"] = what_if_page(view, scenario, position, target, plan, values)
        pages["what_if"].domains["what_if"] = sliders
    if view.history.years:
        pages["next_year"] = next_year_page(view, row, rivals, target)
    if deviating(table.audit.reasons)[row]:
        # These pages would otherwise seem to be about two different places.
        for page in ("plan", "what_if", "next_year"):
            if page in pages and pages[page].kind == "answer":
                pages[page].details.insert(1, about_row(table, row))
    return pages
