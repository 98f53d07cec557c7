"""The form of a result that may be handed on."""

from dataclasses import replace
from typing import Any, Literal, TypeAlias

from analyses.options import Pick, Sliders, Words, options_of
from analyses.project import Project, Result
from reports.report import Range

Form: TypeAlias = Literal["project", "shared", "named_list"]


def shared_result(result: Result) -> Result:
    """With no people in it. A result about institutions or regions loses only the path of its source."""
    project, remove_people = result.project, result.project.analysis.without_people
    if remove_people is None:
        return replace(result, project=replace(project, source_path=None))
    settings, model = remove_people(project.settings, result.model)
    nameless = replace(project.question, **_name_defaults(project.question))
    # A new project, since reading choices and edits also tell of the source's cells.
    shared = Result(Project(project.method, settings, nameless), None, model, result.applied)
    return shared.asked(replace(nameless, **_names_on_offer(project.question, shared)))


def _name_defaults(question: Any) -> dict[str, Any]:
    blank = type(question)()
    naming = (
        name for name, declared in options_of(question) if isinstance(declared.kind, Pick | Sliders | Words)
    )
    return {name: getattr(blank, name) for name in naming}


def _names_on_offer(question: Any, shared: Result) -> dict[str, Any]:
    """The question's choices, such as a faculty, that the shared result itself still offers."""
    kept: dict[str, Any] = {}
    for field in _name_defaults(question):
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
