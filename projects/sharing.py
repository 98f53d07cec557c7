"""The form of a result that may be handed on."""

from dataclasses import replace
from typing import Any, Literal, TypeAlias

from algorithms.arrays import Ints
from analyses.analysis import NeedsAnswer
from analyses.options import name_defaults
from analyses.people.identity import Identity, identity_of
from analyses.people.privacy import Headcount, Masks, Rare, Training
from messages import msg
from projects.dataset import with_used_headers
from projects.project import Project, Result
from projects.shared_steps import masked, masks_of, quoted_columns, shared_sources, shared_steps
from reports.document import Document
from reports.report import Answer, Range

Form: TypeAlias = Literal["project", "shared", "named_list"]

_MOST_OFFERED = 4
_ONE_ROW_EACH = Answer(msg("Each row is a different person"), {"one_row_each": True})


def shared_result(result: Result) -> Result:
    """With no people in it. A result about institutions or regions loses only the paths of its files.

    Raises `NeedsAnswer` where nothing shows whether the rows are different people.
    """
    project, remove_people = result.project, result.project.analysis.without_people
    document = replace(project.document, logo="", template="")
    if remove_people is None:
        sources = tuple(replace(source, path=None) for source in project.sources)
        return replace(result, project=replace(project, sources=sources, document=document))
    headcount = _headcount(result)
    settings, model = remove_people(project.settings, result.model, headcount, project.question)
    masks = _masks(result, headcount.persons)
    nameless = replace(project.question, one_row_each=False, **name_defaults(project.question))
    sources = shared_sources(with_used_headers(project).sources)
    steps = shared_steps(project, result.table, headcount.persons, masks)
    # A new project, since reading choices and edits also tell of the source's cells.
    stripped = Project(project.method, masked(settings, masks), nameless, sources, steps)
    shared = Result(stripped, None, masked(model, masks), result.applied)
    shared = shared.asked(replace(nameless, **_names_on_offer(masked(project.question, masks), shared)))
    return shared.with_remarks_of(
        replace(shared.project, document=_on_shared_pages(document, result, shared))
    )


def _on_shared_pages(document: Document, result: Result, shared: Result) -> Document:
    """A comment on a page about people may name one, so it stays behind with them."""
    personal = {page.id for page in result.report.pages if page.personal}
    kept = {page.id for page in shared.report.pages if page.kind != "prompt"} - personal
    pages = (each if each.page in kept else replace(each, comment="") for each in document.pages)
    return replace(document, pages=tuple(pages))


def training_of(result: Result) -> Training | None:
    """To be kept when the result's model goes on to score another table."""
    identity = None if result.applied else _identity(result)
    if identity is None:
        return result.training
    return Training(_rare(result, identity), identity.known, _masks(result, identity.persons))


def _masks(result: Result, persons: Ints | None) -> Masks:
    if result.table is None:
        return ()
    own = masks_of(result.project, result.table, None if result.applied else persons)
    return (*own, *(result.training.masks if result.training else ()))


def evidence_columns(result: Result) -> tuple[str, ...]:
    """Columns outside the settings that a saved project needs, for sharing and for its lists."""
    identity, project, table = _identity(result), result.project, result.table
    if identity is None or table is None or project.analysis.person_settings is None:
        return ()
    stacked = len(table.sheets.names) > 1 and project.analysis.person_settings(project.settings).lists_latest
    files = filter(None, (table.period_column, table.sheet_column) if stacked else ())
    return (*identity.evidence, *quoted_columns(project), *files)


def _identity(result: Result) -> Identity | None:
    project, person_settings = result.project, result.project.analysis.person_settings
    if result.table is None or person_settings is None:
        return None
    chosen = person_settings(project.settings)
    return identity_of(result.table, chosen, one_row_each=project.question.one_row_each)


def _rare(result: Result, identity: Identity) -> Rare:
    rare_values = result.project.analysis.rare_values
    assert rare_values is not None and result.table is not None
    return rare_values(result.project.settings, result.model, result.table, identity.persons)


def _headcount(result: Result) -> Headcount:
    identity = _identity(result)
    if identity is None:
        return Headcount()
    if not identity.known:
        raise _who_is_who(result, identity)
    training = result.training or Training(() if result.applied else _rare(result, identity), True)
    if not (training.people_known or result.project.question.one_row_each):
        text = msg(
            "A shared result must describe at least five people at a time, and Merilo cannot tell whether "
            "the table that this model learnt from had one row for each person. Did it?"
        )
        raise NeedsAnswer("people_unknown", text, (_ONE_ROW_EACH,))
    return Headcount(identity.persons, training.rare)


def _who_is_who(result: Result, identity: Identity) -> NeedsAnswer:
    table, person_settings = result.table, result.project.analysis.person_settings
    assert table is not None and person_settings is not None
    text = msg(
        "A shared result must describe at least five people at a time, and Merilo cannot tell whether these "
        "{rows:,} rows are different people: a column that only numbers the rows does not show it. If one "
        "person can have several rows, choose or add a column that says who is who.",
        rows=len(table),
    )
    # Rows that a saved model scored cannot be fitted again with another column.
    setting = next(iter(person_settings(result.project.settings).keys))
    answers = [
        Answer(
            msg(
                "“{name}” says who is who ({values:,} different values, such as “{example}”)",
                name=one.name,
                values=one.values,
                example=table.column(one.name).labels.names[0],
            ),
            {setting: one.name},
        )
        for one in (() if result.applied else identity.doubtful[:_MOST_OFFERED])
    ]
    return NeedsAnswer("people_unknown", text, (*answers, _ONE_ROW_EACH))


def _names_on_offer(question: Any, shared: Result) -> dict[str, Any]:
    """The question's choices, such as a faculty, that the shared result itself still offers."""
    kept: dict[str, Any] = {}
    for field in name_defaults(question):
        value, domain = getattr(question, field), shared.report.domains.get(field)
        if domain is None or isinstance(domain, Range):
            continue
        if isinstance(value, tuple):
            kept[field] = tuple(
                item for item in value if (item[0] if isinstance(item, tuple) else item) in domain
            )
        elif value in domain:
            kept[field] = value
    return kept
