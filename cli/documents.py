"""`--brief` and the flags that go with it: a result as a PDF, a Word report or slides."""

import argparse
import gc
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from algorithms.progress import Progress
from cli.flags import choice
from cli.parser import Parser, wrong_call
from messages import Language, msg
from projects.project import Result
from reports.document import PAPER_SUFFIXES, SUFFIXES, PageChoice
from reports.file_names import unit_paths
from reports.files import write_bytes

if TYPE_CHECKING:
    from projects.documents import Documents
    from reports.outline import Outline


@dataclass(frozen=True)
class Planned:
    path: Path
    documents: "Documents"
    unit: str | None

    @property
    def form(self) -> str:
        return "named_list" if self.documents.named else "document"


def add_document_flags(parser: Parser) -> None:
    parser.begin(msg("Documents"))
    add = parser.add_argument
    text = msg("Write a report (.pdf or .docx) or slides (.pptx), with no people in them. May be repeated.")
    add("--brief", metavar="FILE", action="append", help=text)
    text = msg("Write a document for each institution, faculty or region, with its name in the file’s name.")
    add("--each", action="store_true", help=text)
    add("--title", metavar="TEXT", help=msg("The documents’ title."))
    add("--organisation", metavar="TEXT", help=msg("The organisation that issues them."))
    add("--logo", metavar="PICTURE", help=msg("Its logo, as PNG or JPEG."))
    add("--template", metavar="FILE.pptx", help=msg("A presentation whose design the slides take."))
    add("--pages", metavar="ID,ID", help=msg("The pages to print, in this order."))


def asked_documents(arguments: argparse.Namespace) -> list[tuple[str, bool]]:
    """Each file that the call names, and whether it is a named list."""
    given = vars(arguments)
    listed = given.get("named_list") or ""
    named = [(listed, True)] if Path(listed).suffix.lower() in PAPER_SUFFIXES else []
    return [*((path, False) for path in given.get("brief") or ()), *named]


def check_document_flags(arguments: argparse.Namespace) -> None:
    """Refuses before the work what would be refused after it."""
    given, asked = vars(arguments), asked_documents(arguments)
    for path, _ in asked:
        if Path(path).suffix.lower() not in SUFFIXES:
            raise wrong_call(msg("“{name}” must end in .pdf, .docx or .pptx.", name=path))
    if given.get("each") and not given.get("brief"):
        raise wrong_call(msg("--each needs a document to write. Add --brief FILE."))
    if given.get("logo"):
        from reports.logo import read_logo

        read_logo(arguments.logo)
    if given.get("template"):
        from reports.slides.template import opened_template

        opened_template(arguments.template)


def with_document_flags(result: Result, arguments: argparse.Namespace) -> Result:
    """They become part of the project, so that a workbook saved by the same call keeps them."""
    given, document = vars(arguments), result.project.document
    own = ("title", "organisation", "logo", "template")
    changes = {name: given[name] for name in own if given[name] is not None}
    for name in ("logo", "template"):
        if changes.get(name):
            changes[name] = str(Path(changes[name]).absolute())
    document = replace(document, **changes)
    if arguments.pages is not None:
        document = replace(document, pages=_page_choices(result, arguments))
    return result.with_remarks_of(replace(result.project, document=document))


def _page_choices(result: Result, arguments: argparse.Namespace) -> tuple[PageChoice, ...]:
    from projects.documents import Documents

    whole = Documents(result, result.project.document, (), named=False)
    report = whole.report(whole.units[0] if arguments.each else None)
    printable = {page.id: page.id for page in report.pages if page.kind != "prompt"}
    ticked = [choice("--pages", typed.strip(), printable) for typed in arguments.pages.split(",")]
    comments = {each.page: each.comment for each in result.project.document.pages}
    names = dict.fromkeys([*ticked, *(page.id for page in report.pages), *comments])
    return tuple(PageChoice(name, name in ticked, comments.get(name, "")) for name in names)


def planned_documents(result: Result, arguments: argparse.Namespace) -> list[Planned]:
    if not (asked := asked_documents(arguments)):
        return []
    from projects.documents import documents_of

    forms = {named: documents_of(result, named=named) for named in {named for _, named in asked}}
    plan = []
    for path, named in asked:
        documents = forms[named]
        # A named list stays one file: nothing ensures that a unit's own would name only its people.
        if arguments.each and not named:
            pairs = zip(unit_paths(Path(path), documents.units), documents.units, strict=True)
            plan += [Planned(each, documents, unit) for each, unit in pairs]
        else:
            plan.append(Planned(Path(path), documents, None))
    return plan


def write_documents(plan: Sequence[Planned], language: Language, progress: Progress) -> None:
    for position, each in enumerate(plan):
        progress(position / len(plan))
        write_bytes(each.path, _content(each.documents.outline(language, each.unit), each.path.suffix))
        # A document's pictures are large, but too few objects to set the collector off.
        gc.collect(0)


def _content(outline: "Outline", suffix: str) -> bytes:
    if suffix.lower() not in PAPER_SUFFIXES:
        # Slides need no Qt, whose system libraries a server may lack.
        from reports.slides.deck import deck

        return deck(outline)
    from render.headless import drawn_document

    return drawn_document(outline, suffix)
