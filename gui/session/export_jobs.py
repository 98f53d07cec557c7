"""The parts of saving and exporting that run in the worker. No Qt here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from algorithms.progress import Progress
from analyses.catalog import Method
from gui.session.file_versions import FileVersion, version_of
from gui.session.state import State
from messages import Language, Message, Problem, msg
from reports.document import Document
from reports.files import write_bytes

if TYPE_CHECKING:
    from projects.documents import Documents
    from projects.project import Result
    from projects.sharing import Form
    from projects.source_copy.copying import SourceCopy
    from reports.outline import Outline
    from sheets.source import Source

T = TypeVar("T")


def save_workbook(
    state: State, path: Path, language: Language, form: Form, progress: Progress
) -> FileVersion:
    from projects.saving import save_result

    save_result(_finished(state, progress.part(0, 0.1)), path, language, form, progress.part(0.1, 1))
    return version_of(path)


def unless_changed(path: Path, job: Callable[[Progress], T], progress: Progress) -> T:
    """Stops the job if another program writes the file before the job has replaced it."""
    before = _last_change(path)

    def check(share: float, _: object) -> None:
        progress(share)
        if _last_change(path) != before:
            text = msg(
                "Another program changed “{name}” during the save, so it was not replaced. Save again.",
                name=path.name,
            )
            raise Problem("changed_meanwhile", text)

    return job(Progress(check))


def _last_change(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def save_template(method: Method, path: Path, language: Language, _: Progress) -> None:
    from projects.examples import save_example

    save_example(method.load().example(language), path)


def save_example_files(method: Method, folder: Path, language: Language, _: Progress) -> None:
    from projects import examples

    examples.save_example_files(method.load().example_files(language), folder)


def save_grid_rows(rows: tuple[Any, ...], path: Path, language: Language, _: Progress) -> None:
    from projects.grid_files import save_grid

    save_grid(path, rows, language)


def save_bytes(content: bytes, path: Path, _: Progress) -> None:
    write_bytes(path, content)


def reason_to_ask(path: Path, known: FileVersion | None, _: Progress) -> Message | None:
    """None if the file is gone, or is an unedited project in the very version that was opened or saved."""
    from projects.replacing import replacement_warning

    if (warning := replacement_warning(path, "project")) is not None or not path.exists():
        return warning
    if known is None or not known.is_at(path):
        return msg("“{name}” is no longer the version that you opened or saved here.", name=path.name)
    return None


def documents(state: State, document: Document, named: bool, progress: Progress) -> Documents:
    from projects.documents import documents_of

    result = _finished(state, progress)
    return documents_of(result.with_remarks_of(replace(result.project, document=document)), named=named)


def outline(documents: Documents, language: Language, unit: str | None, _: Progress) -> Outline:
    return documents.outline(language, unit)


def save_faculty_lists(state: State, path: Path, language: Language, progress: Progress) -> None:
    from projects.handouts import save_handouts

    save_handouts(_finished(state, progress.part(0, 0.5)), path, language, progress.part(0.5, 1))


def copyable_sources(
    state: State, language: Language, progress: Progress
) -> tuple[Result, tuple[Source, ...]]:
    from projects.source_copy.copying import copyable

    result = _finished(state, progress)
    return result, copyable(result, state.read, language)


def copy_of(
    result: Result, state: State, source: Source, language: Language, progress: Progress
) -> SourceCopy:
    from projects.source_copy.copying import source_copy

    return source_copy(result, state.read, source, language, progress)


def save_source_copy(made: SourceCopy, result: Result, path: Path, _: Progress) -> None:
    from projects.source_copy.copying import save_copy

    save_copy(made, result, path)


def existing_files(paths: Sequence[Path], _: Progress) -> tuple[str, ...]:
    """The names of those that are not documents just as Merilo wrote them."""
    from projects.replacing import replacement_warning

    return tuple(path.name for path in paths if replacement_warning(path, "document"))


def refitted(state: State, progress: Progress) -> State:
    from gui.session.work import presented
    from projects.project import run

    assert state.table is not None
    result = presented(run(state.project, state.table, progress))
    return replace(state, project=result.project, result=result, complete=True)


def _finished(state: State, progress: Progress) -> Result:
    """The result with its slow additions and the latest question, even if the window has yet to show them."""
    from projects.project import refined

    assert state.result is not None
    result = state.result if state.complete else refined(state.result, progress)
    return (
        result if result.project.question == state.project.question else result.asked(state.project.question)
    )
