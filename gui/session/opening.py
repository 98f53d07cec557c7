"""Gives a tab its data: files, pasted cells, an example or a saved result. No Qt here."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from algorithms.progress import Progress
from analyses.options import MapFile, options_of
from gui.session.file_versions import version_of
from gui.session.state import OpenFile, State
from gui.session.work import presented
from messages import Language, Problem, msg
from projects.project import new_project
from sheets.source import book_source, open_source


def open_files(paths: Sequence[Path], progress: Progress, language: Language | None) -> tuple[OpenFile, ...]:
    """Their tables are yet to be read."""
    files = []
    for index, path in enumerate(paths):
        share = progress.part(index / len(paths), (index + 1) / len(paths))
        try:
            files.append(OpenFile(open_source(path, share, language), version_of(path)))
        except Problem as problem:
            if len(paths) == 1 or path.name in str(problem):
                raise
            raise Problem(problem.code, msg("{file}: {text}", file=path.name, text=problem.text)) from problem
    return tuple(files)


def check_no_result(files: Sequence[OpenFile]) -> None:
    from projects.saving import is_result_workbook

    for name in (file.source.name for file in files if is_result_workbook(file.source)):
        raise Problem("result_among_files", msg("“{name}” is a saved result. Open it alone.", name=name))


def from_paths(
    method: str, paths: Sequence[Path], progress: Progress, language: Language | None = None
) -> State:
    """Tables for this method, or one saved result for whichever method made it."""
    from projects.saving import is_result_workbook, load_result

    if borders := next((path for path in paths if path.suffix.lower() == ".geojson"), None):
        tables = [path for path in paths if path != borders]
        return _with_borders(from_paths(method, tables, progress, language) if tables else None, borders)
    files = open_files(paths, progress.part(0, 0.3), language)
    saved = files[0]
    if len(files) > 1 or not is_result_workbook(saved.source):
        check_no_result(files)
        return from_files(method, files)
    result = presented(load_result(saved.source, progress.part(0.3, 1)))
    return State(
        result.project,
        table=result.table,
        result=result,
        complete=True,
        stored=True,
        origin=saved.version,
        own_settings=True,
        own_steps=True,
    )


def _with_borders(state: State | None, path: Path) -> State:
    from analyses.maps import read_outlines

    options = options_of(state.project.question) if state else ()
    field = next((name for name, option in options if isinstance(option.kind, MapFile)), None)
    if state is None or field is None:
        text = msg(
            "“{name}” holds the borders for a map, not a table. "
            "Open it together with the tables of a composite index, or choose it on the page with the map.",
            name=path.name,
        )
        raise Problem("borders_without_table", text)
    question = replace(state.project.question, **{field: read_outlines(path)})
    return replace(state, project=replace(state.project, question=question))


def from_files(method: str, files: Sequence[OpenFile]) -> State:
    return State(replace(new_project(method), sources=tuple(file.unread for file in files)), tuple(files))


def from_example(method: str, language: Language) -> State:
    example = new_project(method).analysis.example_files(language)
    state = from_files(method, [OpenFile(book_source(*each)) for each in example.workbooks.items()])
    project = replace(state.project, settings=example.settings, question=example.question)
    return replace(state, project=project, is_example=True, own_settings=True)
