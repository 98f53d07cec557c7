"""Puts a screening report together."""

from dataclasses import replace

import numpy as np

from analyses.screen.model import Model
from analyses.screen.report.appointments import appointments_section
from analyses.screen.report.fair import compared, fair_section
from analyses.screen.report.figures import figures
from analyses.screen.report.invite import invite_section
from analyses.screen.report.list_tables import by_rule_alone, faculty_sheets
from analyses.screen.report.matters import matters_section
from analyses.screen.report.method import method_section
from analyses.screen.report.notices import limits, method, notices
from analyses.screen.report.person import person_section
from analyses.screen.report.questions import questions
from analyses.screen.report.shorter import shorter_section
from analyses.screen.report.trust import trust_section
from analyses.screen.report.view import View, view_of
from analyses.screen.settings import Question
from messages import Message, msg
from reports.report import Domain, Page, Range, Report

# A slider over more than this could not be set to the person.
_SLIDER_APPOINTMENTS = 1000


def present(model: Model, question: Question) -> Report:
    view, scorer = view_of(model, question), model.scorer
    people, by = view.people, compared(view)
    columns = [row.column for row in (*scorer.outcomes, *scorer.items)]
    curve = question.curve if question.curve and question.curve in columns else _most_influential_item(model)
    made = (
        invite_section(view),
        appointments_section(view),
        trust_section(view),
        matters_section(model),
        fair_section(view),
        shorter_section(model),
        person_section(view),
        method_section(view, curve),
    )
    sections = [section for section in made if section is not None]
    pages = tuple(_with_scope(view, section.whole_page()) for section in sections)
    invited = view.listing.invited if view.listing else by_rule_alone(people)
    return Report(
        headline=pages[0].sentence,
        findings=_findings(pages),
        figures=tuple(figures(view)),
        notices=notices(view, question, curve),
        tables=tuple(table for section in sections for table in section.tables),
        charts=tuple(chart for section in sections for chart in section.charts),
        limits=tuple(limits(model)),
        method=tuple(method(model)),
        answers=questions(model),
        subject=view.faculty,
        domains={"curve": columns, **_domains(view)},
        in_force={"fair_by": by.column} if by and isinstance(by.column, str) else {},
        pages=pages,
        handouts=() if people is None else faculty_sheets(scorer, people, invited),
    )


def _with_scope(view: View, page: Page) -> Page:
    """A document that is titled with a faculty must say which of its answers are about everyone."""
    own = ("invite", "fair", "person", *(("appointments",) if view.listing else ()))
    if view.faculty is None or page.id in own or page.kind == "prompt":
        return page
    return replace(page, sentence=msg("All groups together. {sentence}", sentence=page.sentence))


def _findings(pages: tuple[Page, ...]) -> tuple[Message, ...]:
    """The person in focus, the list's details, and then the other pages' answers."""
    found = [
        text
        for page in pages
        if page.personal and page.kind == "answer"
        for text in (page.sentence, *page.details)
    ]
    found += pages[0].details
    for page in pages[1:]:
        if page.kind != "prompt" and not page.personal:
            found += (page.sentence, *page.details) if page.id == "trust" else (page.sentence,)
    return tuple(found)


def _most_influential_item(model: Model) -> str:
    aggregation = model.scorer.cascade.aggregation
    influence = aggregation.weights * np.abs(model.evaluation.elasticities)[aggregation.groups]
    return model.scorer.items[int(np.argmax(influence.round(11)))].column


def _domains(view: View) -> dict[str, Domain]:
    domains: dict[str, Domain] = {}
    if view.candidates:
        wanted = max(_SLIDER_APPOINTMENTS, view.appointments, 2 * round(view.found(view.candidates)))
        domains["appointments"] = Range(1, min(view.candidates, wanted), view.appointments, 1)
    if view.faculties:
        domains["faculty"] = tuple(view.faculties)
    if view.totals and compared(view):
        domains["fair_by"] = tuple(counts.column for counts in view.totals.fairness)
    if (everyone := view.model.people) is not None and everyone.earlier is not None:
        domains["include_earlier" if everyone.dated else "last_file_only"] = ()
    if view.listing is not None:
        people = view.listing.people
        domains["person"] = people.labels
        if people.divisions and not view.faculty:
            domains["places"] = ("risk", "size", "equal")
        if len(np.unique(np.isnan(people.at_risk[view.listing.everyone.rows]))) > 1:
            domains["include_measured"] = ()
    return domains
