"""The state that follows a change of a tab's files, their reading or the steps. No Qt here."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from algorithms.progress import Progress
from analyses.options import name_defaults
from gui.session.opening import open_files
from gui.session.state import OpenFile, State
from gui.session.work import prepared
from messages import Language
from projects.dataset import carried, for_new_sources, with_read
from projects.project import Project
from projects.renaming import only_names_differ
from sheets.reading import ReadingChoices
from tables.source_removal import after_sources, without_source
from tables.steps import Step


def with_other_steps(state: State, steps: Sequence[Step]) -> State:
    before = state.project
    project = replace(before, steps=tuple(steps))
    project = project if only_names_differ(before.steps, steps) else _for_other_rows(project)
    # A set-up that gave no answer, and that the user has not touched, is guessed again.
    kept = state.own_settings or state.result or state.named_by is not None
    project = project if kept else _not_set_up(project)
    named_by = before.steps if state.named_by is None else state.named_by
    return replace(state.without_table(project), own_steps=True, named_by=named_by)


def with_reading(state: State, reading: ReadingChoices, position: int) -> State:
    sources = list(state.project.sources)
    # Chosen sheets may become sources of their own, unless that would move those that the steps refer to.
    may_split = state.files.count(state.files[position]) == 1 and (
        position == len(sources) - 1 or not state.own_steps
    )
    headers = () if may_split else sources[position].headers
    sources[position] = replace(sources[position], reading=reading, headers=headers)
    project = replace(_for_other_rows(state.project), sources=tuple(sources))
    return state.without_table(project if state.own_steps else replace(project, steps=()))


def with_more_files(state: State, files: Sequence[OpenFile]) -> State:
    project = replace(state.project, sources=(*state.project.sources, *(file.unread for file in files)))
    smaller = state.smaller if state.table is None else state.table
    return replace(_with_other_files(state, project, (*state.files, *files)), smaller=smaller)


def without_file(state: State, position: int) -> State:
    sources = state.project.sources
    project = replace(
        state.project,
        sources=(*sources[:position], *sources[position + 1 :]),
        steps=without_source(state.project.steps, position, len(sources)),
    )
    state = replace(state, read=(*state.read[:position], *state.read[position + 1 :]))
    return _with_other_files(state, project, (*state.files[:position], *state.files[position + 1 :]))


def set_up_again(state: State) -> State:
    return replace(
        state.without_table(_not_set_up(state.project)), own_settings=False, needs=(), earlier=None
    )


def with_replaced_file(state: State, position: int, file: OpenFile) -> State:
    """The file's other sheets that are sources are replaced as well, if the new file has them."""
    files, sources = list(state.files) or [None], list(state.project.sources)
    old = files[position]
    for at, source in enumerate(sources):
        if at == position or (old and files[at] is old and source.reading.sheet in file.source.sheet_names):
            files[at] = file
            sources[at] = replace(
                file.unread, reading=carried(source.reading, file.source), headers=source.headers
            )
    return _same_set_up(state, replace(_for_other_rows(state.project), sources=tuple(sources)), files)


def reloaded(state: State, progress: Progress, language: Language | None) -> State:
    """The same set-up over its files as they now stand. Pasted cells stay."""
    paths = state.project.paths
    opened = dict(zip(paths, open_files([Path(path) for path in paths], progress, language), strict=True))
    before = state.files or (None,) * len(state.project.sources)
    files = [
        opened.get(each.path or "", old) for each, old in zip(state.project.sources, before, strict=True)
    ]
    return _same_set_up(state, _for_other_rows(without_row_choices(state.project)), files)


def repeated(state: State, paths: Sequence[Path], progress: Progress, language: Language | None) -> State:
    """The same set-up and steps over other files, given in any order."""
    files = open_files(paths, progress.part(0, 0.2), language)
    if len(files) == len(state.project.sources) == 1:
        return with_replaced_file(state, 0, files[0])
    by_source = {file.source: file for file in files}
    project, read = for_new_sources(state.project, list(by_source), progress.part(0.2, 1))
    return replace(
        _same_set_up(state, project, [by_source[each.source] if each else None for each in read]), read=read
    )


def applied(state: State, paths: Sequence[Path], progress: Progress, language: Language | None) -> State:
    """Other files, scored by the state's model. What cannot be settled by a question is raised."""
    new = repeated(state, paths, progress.part(0, 0.4), language)
    new = prepared(new.scored_by(state.result), progress.part(0.4, 1))
    if new.problem is not None and not (new.proposal and new.proposal.required):
        raise new.problem
    return new


def with_scorers_files(state: State, progress: Progress, language: Language | None) -> State:
    """The scoring model's set-up over its own files and the scored ones, to be fitted on them all."""
    assert state.scorer is not None
    earlier = reloaded(State(state.scorer.project, own_settings=True), progress, language)
    for absent in reversed([at for at, file in enumerate(state.files) if file is None]):
        state = without_file(replace(state, own_settings=True, own_steps=True), absent)
    question = earlier.project.question
    if hasattr(question, "last_file_only"):
        # The scored files are the newer, whether or not dates show it.
        question = replace(question, last_file_only=True)
    # Each year keeps its own steps, so that no answers are joined to another year's measurements.
    project = replace(
        earlier.project,
        question=question,
        sources=(*earlier.project.sources, *state.project.sources),
        steps=(*earlier.project.steps, *after_sources(state.project.steps, len(earlier.files))),
    )
    return replace(earlier, project=project, files=(*earlier.files, *state.files))


def without_row_choices(project: Project, positions: Sequence[int] | None = None) -> Project:
    """Row numbers belong to one version of a file: with a row added, they would pick the wrong ones."""
    sources = (
        replace(each, reading=replace(each.reading, last_row=None, kept_rows=(), dropped_rows=()))
        if positions is None or position in positions
        else each
        for position, each in enumerate(project.sources)
    )
    return replace(project, sources=tuple(sources), edits=())


def _for_other_rows(project: Project) -> Project:
    return replace(with_read(project, ()), sources=project.sources)


def _not_set_up(project: Project) -> Project:
    return replace(project, settings=project.analysis.settings(), question=project.analysis.question())


def _with_other_files(state: State, project: Project, files: tuple[OpenFile | None, ...]) -> State:
    """What Merilo guessed from the earlier files, it guesses again. What the user chose stays."""
    # A pass mark is set for the columns on show, and so accepts them.
    asked = replace(project.question, **name_defaults(project.question)) != project.analysis.question()
    own = state.own_settings or (state.result is not None and asked)
    project = _for_other_rows(project if own else _not_set_up(project))
    project = project if state.own_steps else replace(project, steps=())
    return replace(state.without_table(project), files=files, is_example=False, own_settings=own)


def _same_set_up(state: State, project: Project, files: Sequence[OpenFile | None]) -> State:
    if not (state.own_settings or state.result):
        project = _not_set_up(project)
        return State(
            project if state.own_steps else replace(project, steps=()),
            tuple(files),
            own_steps=state.own_steps,
        )
    return State(
        project,
        tuple(files),
        read=state.read,
        own_settings=True,
        own_steps=True,
        needs=project.analysis.columns_used(project.settings),
        earlier=state.earlier if state.table is None else state.table,
    )
