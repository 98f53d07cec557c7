"""Where a tab stands. No Qt here."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from gui.session.file_versions import FileVersion
from messages import Problem
from reports.report import Answer
from tables.table import Table
from tables.titles import titles_of

if TYPE_CHECKING:
    from projects.dataset import ReadSources
    from projects.project import Project, ProjectSource, Result
    from sheets.source import Source
    from tables.propose import Proposal
    from tables.steps import Step


@dataclass(frozen=True, eq=False)
class OpenFile:
    source: Source
    # The file as it was when it was opened. None for pasted cells and examples.
    version: FileVersion | None = None

    @property
    def unread(self) -> ProjectSource:
        from projects.project import ProjectSource

        return ProjectSource(None if self.version is None else str(self.version.path), name=self.source.name)


@dataclass(frozen=True, eq=False)
class State:
    project: Project
    # One for each of the project's sources, or None for one that was not given. Sheets of a workbook share
    # theirs. Empty where the table came out of a saved workbook.
    files: tuple[OpenFile | None, ...] = ()
    # The files that have been read. One is read again if its source or its reading is no longer this.
    read: ReadSources = ()
    proposal: Proposal | None = None
    table: Table | None = None
    result: Result | None = None
    # False while slow additions to the result are still to come.
    complete: bool = False
    problem: Problem | None = None
    # True where the result was loaded or applied, so that fitting again would not bring it back.
    stored: bool = False
    # The saved workbook that the table came out of, as it was then.
    origin: FileVersion | None = None
    is_example: bool = False
    # False while they are only Merilo's guesses, which are made again for other files.
    own_settings: bool = False
    own_steps: bool = False
    # The result whose model scores these files.
    scorer: Result | None = None
    # Until there is a table: the columns that a set-up from other files needs, and the table that had them.
    needs: tuple[str, ...] = ()
    earlier: Table | None = None
    # Until there is a table: the earlier steps, by whose names the set-up still calls the columns.
    named_by: tuple[Step, ...] | None = None
    # Until there is a table: the one that there was before files were added.
    smaller: Table | None = None
    # Whether a set-up that does not suit the table gives way to a new guess.
    guess_afresh: bool = False

    @property
    def open_files(self) -> tuple[OpenFile, ...]:
        return tuple(dict.fromkeys(filter(None, self.files)))

    @property
    def source(self) -> Source | None:
        """The first file."""
        return self.open_files[0].source if self.files else None

    @property
    def name(self) -> str:
        if self.origin is not None:
            return self.origin.path.name
        first, *others = (file.source.name for file in self.open_files)
        return f"{first} +{len(others)}" if others else first

    @property
    def titles(self) -> tuple[str, ...]:
        """What each source is called."""
        if len(self.read) == len(self.files) and any(self.read) and (self.proposal or self.problem is None):
            return titles_of([each.table if each else None for each in self.read])
        return tuple(each.name or f"({number})" for number, each in enumerate(self.project.sources, 1))

    @property
    def data_problem(self) -> Problem | None:
        """Why the files give no table."""
        return self.problem if self.table is None else None

    @property
    def waits_for_data(self) -> bool:
        """Whether only the Data page can lead on to an answer."""
        return self.data_problem is not None and (self.proposal is not None or len(self.files) > 1)

    @property
    def can_refit(self) -> bool:
        frozen = self.stored and self.result is not None and (self.table is None or self.result.applied)
        return not frozen and self.scorer is None

    @property
    def can_learn_from_both(self) -> bool:
        """Whether the files of the model that scored these are known."""
        scorer = self.scorer
        return scorer is not None and not scorer.applied and all(each.path for each in scorer.project.sources)

    def has_data_of(self, other: State) -> bool:
        return self.open_files == other.open_files and self.origin is other.origin

    def unanswered(self, project: Project | None = None) -> State:
        return replace(
            self, project=project or self.project, result=None, complete=False, problem=None, stored=False
        )

    def without_table(self, project: Project) -> State:
        return replace(self.unanswered(project), proposal=None, table=None, guess_afresh=True)

    def scored_by(self, result: Result | None) -> State:
        return replace(self, scorer=result, needs=(), earlier=None)

    def can_take(self, answer: Answer) -> bool:
        from projects.project import with_answer

        return self.can_refit or with_answer(self.project, answer).settings == self.project.settings

    def with_answer(self, answer: Answer) -> State:
        """The result stays unless a setting changes."""
        from projects.project import with_answer

        project = with_answer(self.project, answer)
        if project.settings == self.project.settings and self.problem is None:
            return replace(self, project=project)
        return replace(self.unanswered(project), own_settings=True)
