"""From a result to the outlines of its documents: one in all, or one for each faculty or region."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from analyses.catalog import METHODS
from analyses.options import options_of
from messages import Language, Notice, Problem, msg
from projects.project import Result
from projects.reader_warnings import for_readers
from projects.sharing import shared_result
from reports.document import Document, page_choices
from reports.outline import Outline, outline
from reports.report import Page, Report


@dataclass(frozen=True, eq=False)
class Documents:
    # Without people, unless `named`.
    result: Result
    document: Document
    # About the data, which a result without people no longer has.
    warnings: tuple[Notice, ...]
    named: bool

    @property
    def units(self) -> tuple[str, ...]:
        names = self.result.report.domains.get(self._field)
        if not isinstance(names, Sequence) or not names:
            text = msg(
                "This result has no institutions, faculties or regions to write separate documents for."
            )
            raise Problem("no_units", text)
        return tuple(names)

    def report(self, unit: str | None = None) -> Report:
        if unit is None or unit == self._unit:
            return self.result.report
        return self.result.asked(replace(self._about_any_unit, **{self._field: unit})).report

    def outline(self, language: Language, unit: str | None = None) -> Outline:
        report, document = self.report(unit), self.document
        if unit is not None and self._unit not in (None, unit):
            # They were written about another unit.
            document = replace(document, pages=tuple(replace(each, comment="") for each in document.pages))
        pages = tuple(replace(page, ticked=page.ticked or _is_list(page, report)) for page in report.pages)
        report = replace(
            report,
            notices=for_readers((*report.notices, *self.warnings)),
            pages=pages if self.named else report.pages,
            subject=report.subject or unit,
        )
        ticked = (page for page, choice in page_choices(report, document) if choice.ticked)
        if self.named and not any(page.personal or _is_list(page, report) for page in ticked):
            text = msg("No ticked page lists people. Tick one that does, or save the list as a workbook.")
            raise Problem("no_named_list", text)
        return outline(report, document, METHODS[self.result.project.method].title, language)

    @property
    def _field(self) -> str:
        return self.result.project.analysis.unit_field

    @property
    def _unit(self) -> str | None:
        unit: str | None = getattr(self.result.project.question, self._field)
        return unit

    @cached_property
    def _about_any_unit(self) -> Any:
        """The question without what was asked for the unit in focus, such as its rivals and its plan."""
        question = self.result.project.question
        if self._unit is None:
            return question
        general = self.result.asked(replace(question, **{self._field: None})).report.domains
        units = set(self.units)

        def is_own(name: str) -> bool:
            domain = self.result.report.domains.get(name)
            of_units = isinstance(domain, Sequence) and bool(domain) and units.issuperset(domain)
            return of_units or (domain is not None and name not in general)

        return replace(
            question, **{name: each.default for name, each in options_of(question) if is_own(name)}
        )


def documents_of(result: Result, *, named: bool = False) -> Documents:
    """Raises `NeedsAnswer` where people must be left out and nothing shows who is who."""
    about_people = result.project.analysis.without_people is not None
    if named and not (about_people and result.table is not None):
        raise Problem("no_named_list", msg("This result has no list of people to save."))
    if named or not about_people:
        return Documents(result, result.project.document, (), named)
    return _without_people(result, shared_result(result))


def summary_outline(result: Result, saved: Result, language: Language) -> Outline:
    """For the workbook that holds `saved`, which is `result` or its shared form."""
    whole = Documents(saved, result.project.document, (), named=False)
    documents = whole if saved.table is not None else _without_people(result, saved)
    try:
        return documents.outline(language)
    except Problem:
        # A lost logo must not keep the user's work from being saved.
        return replace(documents, document=replace(documents.document, logo="")).outline(language)


def _without_people(result: Result, shared: Result) -> Documents:
    own = result.project.document
    document = replace(shared.project.document, logo=own.logo, template=own.template)
    return Documents(shared, document, _without_quotations(_data_notices(result)), named=False)


def _data_notices(result: Result) -> list[Notice]:
    if result.table is None:
        return []
    return [*(each for each in result.report.notices if each.code == "edited_cells"), *result.table.notices]


def _without_quotations(notices: Sequence[Notice]) -> tuple[Notice, ...]:
    """A warning that quotes anything but numbers may quote a person."""
    general = msg("Some of the data could be read or combined only in part.")
    texts = (each.for_readers or general for each in for_readers(notices, quoting=False))
    return tuple(
        Notice(
            "data", text if all(isinstance(v, int | float) for _, v in text.values) else general, "warning"
        )
        for text in texts
    )


def _is_list(page: Page, report: Report) -> bool:
    return page.kind == "answer" and any(report.table(name).personal for name in page.tables[:1])
