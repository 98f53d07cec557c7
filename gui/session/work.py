"""The work that leads from a tab's files to its answer. No Qt here: each function runs in the worker."""

import time
from dataclasses import replace

from algorithms.progress import Progress
from gui.session.set_up_changes import with_new_columns
from gui.session.state import OpenFile, State
from gui.session.usual_unit import with_unit
from messages import Problem, msg
from projects.applying import scored
from projects.dataset import (
    ReadSource,
    ReadSources,
    assembled,
    read_source,
    with_added,
    with_open_questions,
    with_questions_as_warnings,
)
from projects.project import ProjectSource, Result, fitted, guessed, refined
from projects.renaming import with_renamed_columns
from tables.table import Table

_DRAWING_SECONDS = 0.06


def prepared(state: State, progress: Progress) -> State:
    """Read the files, carry out the steps, and choose the table's columns or score its rows."""
    try:
        if state.table is None:
            state = _with_files_read(state, progress.part(0, 0.8, msg("Reading the table")))
            if state.problem is not None:
                return state
            state = _with_steps_done(state, progress.part(0.8, 1, msg("Putting the table together")))
            assert state.proposal is not None
            state = _with_table(state, with_open_questions(state.proposal.table, state.proposal))
        assert state.table is not None
        return state if state.scorer else replace(state, project=guessed(state.project, state.table))
    except Problem as problem:
        return replace(state, problem=problem)


def _with_files_read(state: State, progress: Progress) -> State:
    """A file that cannot be read stays, so that the user can correct its reading or remove it."""
    project, problem = state.project, None
    known = {(each.source, each.reading): each for each in state.read if each}
    slots: list[tuple[OpenFile | None, ProjectSource, ReadSource | None]] = []
    for index, (file, saved) in enumerate(zip(state.files, project.sources, strict=True)):
        share = progress.part(index / len(state.files), (index + 1) / len(state.files))
        parts: ReadSources = (None,)
        try:
            if file is not None and (file.source, saved.reading) in known:
                parts = (known[file.source, saved.reading],)
            elif file is not None and saved.headers:
                parts = (read_source(project, file.source, saved.reading, share),)
            elif file is not None:
                parts = with_added(project, (), [file.source], share, saved.reading)[1]
        except Problem as error:
            named = Problem(error.code, msg("{file}: {text}", file=saved.name, text=error.text))
            problem = problem or (named if len(state.files) > 1 else error)
        slots += ((file, part.saved if part else saved, part) for part in parts)
    files, sources, read = zip(*slots, strict=True)
    return replace(state, project=replace(project, sources=sources), files=files, read=read, problem=problem)


def _with_steps_done(state: State, progress: Progress) -> State:
    if state.scorer is None:
        project, proposal = assembled(
            state.project, state.read, progress, needs=state.needs, earlier=state.earlier
        )
        return replace(state, project=project, proposal=proposal)
    project, proposal, result = scored(state.scorer, state.project, state.read, progress)
    state = replace(state, project=project, proposal=proposal)
    if result and result.table is not None:
        result = replace(result, table=with_open_questions(result.table, proposal))
    return replace(state, result=_with_report(result), complete=True, stored=True) if result else state


def _with_table(state: State, table: Table) -> State:
    if state.result is not None:
        return replace(state, table=state.result.table)
    project, analysis = state.project, state.project.analysis
    if state.named_by is not None:
        project = with_renamed_columns(project, state.named_by, table)
    if state.guess_afresh and not all(map(table.find, analysis.columns_used(project.settings))):
        project = replace(project, settings=analysis.settings(), question=analysis.question())
        state = replace(state, own_settings=False)
    elif state.smaller is not None and state.own_settings and state.scorer is None:
        project = replace(project, settings=with_new_columns(project, state.smaller, table))
    return replace(
        state,
        project=project,
        table=table,
        needs=(),
        earlier=None,
        smaller=None,
        named_by=None,
        guess_afresh=False,
    )


def answered(state: State, usual_unit: str | None, progress: Progress) -> State:
    """With no `usual_unit`, not even the chosen one is looked for under another spelling."""
    assert state.table is not None
    try:
        if state.result is not None:
            # The first answer is being drawn, and would take twice as long beside a busy worker.
            time.sleep(_DRAWING_SECONDS)
            progress(0)
            return replace(state, result=_with_report(refined(state.result, progress)), complete=True)
        result = fitted(state.project, state.table, progress)
        result = _with_report(result if usual_unit is None else with_unit(result, usual_unit))
    except Problem as problem:
        return replace(state.unanswered(), problem=problem)
    return replace(state, result=result, complete=state.project.analysis.refine is None)


def asked(result: Result, question: object) -> Result:
    return _with_report(result.asked(question))


def presented(result: Result) -> Result:
    """A result that stands without its files, as in a workbook."""
    if result.table is not None:
        result = replace(result, table=with_questions_as_warnings(result.table))
    return _with_report(result)


def _with_report(result: Result) -> Result:
    """Builds the report here, off the window's thread."""
    _ = result.report
    return result
