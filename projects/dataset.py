"""From a project's files to the table that its method analyses. The window and the command line share this.

The usual order is `with_added` (or `for_new_sources`), then `assembled`, and then `projects.project.run` on
`proposal.table`. To answer one of `proposal.questions`, or to add or remove a step, call `with_steps` with
`choice.steps`, `proposal.adding(step)` or `proposal.without(index)`, and then `assembled` again.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import partial
from typing import TypeAlias

from algorithms.progress import SILENT, Progress
from messages import Notice, Problem, msg
from projects.joined_keys import with_keys_renamed
from projects.project import Project, ProjectSource
from projects.sheet_parts import read_parts
from sheets.reading import ReadingChoices
from sheets.source import Source
from tables.column_matches import arrange
from tables.name_keys import name_key
from tables.proposals.added_files import with_added_stacked
from tables.proposals.failures import keeping_failures, without_lowest_offer
from tables.proposals.unmeasured import with_unmeasured_as_notes
from tables.propose import DataQuestion, Proposal, RowKind, propose
from tables.replay import replay
from tables.steps import Rename, Step
from tables.steps.base import CombiningStep, TableStep
from tables.table import Table


@dataclass(frozen=True, eq=False)
class ReadSource:
    """A source in memory. Several sheets of one workbook share their `source`."""

    source: Source
    reading: ReadingChoices
    table: Table

    @property
    def saved(self) -> ProjectSource:
        path = None if self.source.path is None else str(self.source.path.absolute())
        return ProjectSource(path, self.reading, self.source.name, self.table.names)


# One for each of `Project.sources`, in that order. None for a source that was not given this time.
ReadSources: TypeAlias = tuple[ReadSource | None, ...]


def read_source(
    project: Project, source: Source, reading: ReadingChoices, progress: Progress = SILENT
) -> ReadSource:
    """One source, exactly as these choices say and as the project's method reads it."""
    return ReadSource(source, reading, project.analysis.read(source, reading, progress))


def with_read(project: Project, read: ReadSources) -> Project:
    """The project with these sources, as after one of them was read again. The steps stay."""
    before = (*project.sources, *(ProjectSource() for _ in read))
    sources = tuple(
        ProjectSource(None, old.reading, "", old.headers) if new is None else new.saved
        for old, new in zip(before, read, strict=False)
    )
    question = project.question
    if project.analysis.without_people is not None:
        # What the user said of the rows that were read before need not hold for these.
        question = replace(question, one_row_each=False)
    return replace(project, question=question, sources=sources, edits=())


def with_added(
    project: Project,
    read: ReadSources,
    sources: Sequence[Source],
    progress: Progress = SILENT,
    reading: ReadingChoices = ReadingChoices(),  # noqa: B008
) -> tuple[Project, ReadSources]:
    """Reads more files, after those in `read`, which is empty for a new project.

    A workbook whose sheets must be joined becomes a source for each sheet.
    """
    for index, source in enumerate(sources):
        read += _parts(project, source, reading, _share(progress, index, sources))
    return with_read(project, read), read


def for_new_sources(
    project: Project,
    sources: Sequence[Source],
    progress: Progress = SILENT,
    corrected: Callable[[ReadingChoices], ReadingChoices] = lambda reading: reading,
) -> tuple[Project, ReadSources]:
    """The project pointed at other files, to repeat it or to score them. The steps stay.

    Each file takes the place of the saved source whose headers it shares, in whatever order they are given,
    and the reading choices that can hold for another file. `corrected` has the last word on those.
    """
    saved = project.sources
    parts: list[ReadSource] = []
    for index, source in enumerate(sources):
        step = _share(progress, index, sources)
        if len(saved) == 1:
            parts.append(read_source(project, source, corrected(carried(saved[0].reading, source)), step))
        elif sheets := _saved_sheets(saved, source):
            chosen = dict.fromkeys(corrected(ReadingChoices(sheet=sheet)) for sheet in sheets)
            parts += (read_source(project, source, reading, step.part(1, 1)) for reading in chosen)
        else:
            parts += _parts(project, source, corrected(ReadingChoices()), step)
    by_table = {id(part.table): part for part in parts}
    tables = arrange([each.headers for each in saved], [part.table for part in parts])
    read = [None if table is None else by_table[id(table)] for table in tables]
    for position, (old, new) in enumerate(zip(saved, read, strict=False)):
        if new is not None:
            reading = carried(old.reading, new.source)
            reading = corrected(replace(reading, sheet=new.reading.sheet or reading.sheet))
            if reading != new.reading:
                read[position] = read_source(project, new.source, reading, progress.part(1, 1))
    return with_read(project, tuple(read)), tuple(read)


def carried(old: ReadingChoices, source: Source) -> ReadingChoices:
    """The choices without those that only held for the old file's rows and cells."""
    return ReadingChoices(
        sheet=old.sheet if old.sheet in source.sheet_names else None,
        sheets=old.sheets if set(old.sheets) <= set(source.sheet_names) else (),
        all_sheets=old.all_sheets,
        keep_totals=old.keep_totals,
        decimal_mark=old.decimal_mark,
        column_kinds=old.column_kinds,
    )


def with_steps(project: Project, steps: Sequence[Step]) -> Project:
    """Typed-over values go if the steps change, since they are known by their rows."""
    steps = tuple(steps)
    return project if steps == project.steps else replace(project, steps=steps, edits=())


def assembled(
    project: Project,
    read: ReadSources,
    progress: Progress = SILENT,
    *,
    answers: Mapping[str, str] | None = None,
    then: Sequence[Step] = (),
    needs: Sequence[str] = (),
    earlier: Table | None = None,
    scoring: bool = False,
) -> tuple[Project, Proposal]:
    """Replays the project's steps and adds the certain ones. The project that comes back holds them all.

    `proposal.table` is the table to analyse, unless `proposal.required` has a question. `proposal.done`
    has each step's sentence, table, notices and listings.

    `needs` are the columns that the settings name: they are not split, and a missing one is asked about, with
    the help of `earlier`, the table that had it. With `scoring`, no step is added, and one whose file or
    column is absent is skipped; `projects.applying.scored` sets that. For the rest, see `propose`.
    """
    row = None if scoring else project.analysis.row
    proposal = proposal_for(
        read, row, project.steps, progress, answers=answers, then=then, needs=needs, earlier=earlier
    )
    return with_steps(project, proposal.steps), proposal


def proposal_for(
    read: ReadSources,
    row: RowKind | None,
    steps: Sequence[Step],
    progress: Progress = SILENT,
    *,
    answers: Mapping[str, str] | None = None,
    then: Sequence[Step] = (),
    needs: Sequence[str] = (),
    named: Sequence[str] = (),
    earlier: Table | None = None,
) -> Proposal:
    """`assembled` for files that have no project. With `row` None, the rows are to be scored."""
    tables = [None if each is None else each.table for each in read]
    run = partial(propose, tables, row and _plain(row), named=named, earlier=earlier, partial=row is None)
    steps = with_keys_renamed(tables, with_added_stacked(tables, _plain(row), steps)) if row else steps
    proposal = run(steps, progress, answers=answers, then=then, needs=needs)
    if row == "person":
        return replace(proposal, done=with_unmeasured_as_notes(proposal.done))
    if row != "student":
        return proposal
    steps = (*keeping_failures(proposal.done), *proposal.steps[len(proposal.done.steps) :])
    if steps != proposal.steps and proposal.required:
        # The question may be about one of the new columns, and some steps may be waiting behind it.
        placed = [replace(step, table=None) for step in steps if isinstance(step, TableStep)]
        proposal = run(steps, progress.part(1, 1), then=[s for s in then if s not in placed], needs=needs)
    elif steps != proposal.steps:
        # The questions stand, since the steps of any answer come through here again.
        proposal = replace(proposal, steps=steps, done=replay(tables, steps, progress.part(1, 1)))
    return replace(proposal, questions=without_lowest_offer(proposal.questions, proposal.steps))


def with_open_questions(table: Table, proposal: Proposal) -> Table:
    """The table with a note of each advised question, since a workbook saves notices and no questions."""
    notes = [Notice("open_question", one.text) for one in proposal.questions if one.urgency == "advised"]
    return replace(table, notices=(*notes, *table.notices)) if notes else table


def with_questions_as_warnings(table: Table) -> Table:
    """For a saved table, whose open questions cannot be asked without its files."""
    notices = tuple(_unanswered(one) if one.code == "open_question" else one for one in table.notices)
    return table if notices == table.notices else replace(table, notices=notices)


def _unanswered(note: Notice) -> Notice:
    text = msg("{question} To answer, choose “Read the files again” on the Data page.", question=note.text)
    return Notice("unanswered_question", text, "warning")


def question_about(problem: Problem, proposal: Proposal) -> DataQuestion | None:
    """The question whose answer gets past a problem of the analysis: what words among numbers mean."""
    name = dict(problem.text.values).get("name") if problem.code == "text_among_numbers" else None
    return next((question for question in proposal.questions if question.id == f"words:{name}"), None)


def texts_in(value: object) -> tuple[str, ...]:
    """Every text in settings or steps, among which are the columns and the answers that they name."""
    if is_dataclass(value):
        value = [getattr(value, field.name) for field in fields(value)]
    if isinstance(value, tuple | list):
        return tuple(text for part in value for text in texts_in(part))
    return (value,) if isinstance(value, str) else ()


def with_used_headers(project: Project) -> Project:
    """For saving: a workbook holds nothing of the columns that are not used, their headers included."""
    used = {*project.analysis.columns_used(project.settings)}
    for step in project.steps:
        if isinstance(step, TableStep | CombiningStep):
            used.update(texts_in(step.columns()), texts_in(step) if isinstance(step, Rename) else ())
    keys = set(map(name_key, used))
    sources = (
        replace(source, headers=tuple(name for name in source.headers if name_key(name) in keys))
        for source in project.sources
    )
    return replace(project, sources=tuple(sources))


def _parts(
    project: Project, source: Source, reading: ReadingChoices, progress: Progress
) -> tuple[ReadSource, ...]:
    parts = read_parts(project.analysis.read, _plain(project.analysis.row), source, reading, progress)
    return tuple(ReadSource(source, *part) for part in parts)


def _plain(row: RowKind) -> RowKind:
    return "person" if row == "student" else row


def _saved_sheets(saved: Sequence[ProjectSource], source: Source) -> list[str]:
    """The sheets of this workbook that were sources of their own."""
    sheets = [each.reading.sheet for each in saved if each.reading.sheet in source.sheet_names]
    return [sheet for sheet in dict.fromkeys(sheets) if sheet]


def _share(progress: Progress, index: int, sources: Sequence[Source]) -> Progress:
    return progress.part(index / len(sources), (index + 1) / len(sources))
