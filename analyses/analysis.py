"""What every method offers to the window, the command line and the saved workbook."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from algorithms.arrays import Ints
from algorithms.progress import Progress
from analyses.format_changes import Upgrades
from analyses.people.privacy import Headcount, PersonSettings, Rare
from messages import Language, Message, Problem
from reports.charts import Chart
from reports.report import Answer, Report
from sheets.reading import ReadingChoices, read_table
from sheets.source import Rows, Source
from tables.table import Table

if TYPE_CHECKING:
    from tables.proposals.questions import RowKind

Settings = TypeVar("Settings")
Question = TypeVar("Question")
Model = TypeVar("Model")


class NeedsAnswer(Problem):
    """The work cannot go on until the user has answered. `text` asks, and shows the evidence."""

    def __init__(self, code: str, text: Message, answers: tuple[Answer, ...]) -> None:
        super().__init__(code, text)
        self.answers = answers


class NeedsConfirmation(Problem):
    """Raised by `fit` until the user accepts the directions proposed in the settings' grid.

    `proposal` says them in a few short sentences, for the user to accept with one click.
    """

    def __init__(self, text: Message, proposal: tuple[Message, ...]) -> None:
        super().__init__("unconfirmed_directions", text)
        self.proposal = proposal


@dataclass(frozen=True)
class Example(Generic[Settings, Question]):
    """A fictional table in the method's plainest layout, with set-up that gives an answer at once."""

    name: str
    # The header, then the data, as they would stand on a sheet.
    rows: Sequence[Sequence[str | float | None]]
    settings: Settings
    question: Question


@dataclass(frozen=True)
class ExampleFiles(Generic[Settings, Question]):
    """Fictional exports as offices write them, with set-up that gives an answer at once."""

    # Each file's sheets, by their names.
    workbooks: Mapping[str, Mapping[str, Rows]]
    settings: Settings
    question: Question
    # Files that hold no table, by their names.
    texts: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Analysis(Generic[Settings, Question, Model]):
    """Settings, questions and models are saved as cells, so each is a frozen dataclass built only of:

    None, bool, int, float, str, Literal, Message, Notice, arrays (`Floats`, `Ints`, `Bools`), tuples, unions
    and other such dataclasses. Field names are part of the saved format. Cells keep 15 significant digits.
    """

    settings: type[Settings]
    question: type[Question]
    model: type[Model]
    # What a row of the table should be, which decides the steps that are proposed.
    row: "RowKind" = "any"
    # The question's field that chooses the unit in focus: an institution, a faculty or a region.
    unit_field: str = "focus"
    # Fills whatever is None in the settings, and spells column names as the table does. It runs before
    # every fit, so it is quick and leaves complete settings alone, on a table cut to `columns_used` too.
    guess: Callable[[Table, Settings], Settings]
    columns_used: Callable[[Settings], tuple[str, ...]]
    fit: Callable[[Table, Settings, Progress], Model]
    # Instant, and never refits. A name in the question that the model lacks gets a notice, not an error.
    present: Callable[[Model, Question], Report]
    example: Callable[[Language], Example[Settings, Question]]
    example_files: Callable[[Language], ExampleFiles[Settings, Question]]
    # How workbooks of earlier formats become today's settings, question and model.
    upgrades: Upgrades = field(default_factory=dict)
    read: Callable[[Source, ReadingChoices, Progress], Table] = read_table
    # Slow additions such as intervals. The window shows the fitted model while this runs.
    refine: Callable[[Table, Settings, Model, Progress], Model] | None = None
    # A report for each table analysed, where a model can hold several.
    present_each: Callable[[Model, Question], tuple[Report, ...]] | None = None
    # By a grid's field: draws what one of its rows does to its column, given the table, settings and row.
    previews: Mapping[str, Callable[[Table, Settings, Any], Chart | None]] = field(default_factory=dict)
    # Scores new rows with nothing re-estimated.
    apply: Callable[[Model, Table, Progress], Model] | None = None
    # The next three are for data about people. This gives the settings and model with no names, per-person
    # values or groups under five. `present` and `apply` work on what is left.
    without_people: Callable[[Settings, Model, Headcount, Question], tuple[Settings, Model]] | None = None
    person_settings: Callable[[Settings], PersonSettings] | None = None
    # What the model holds of under five people, given the table that it was fitted on and each row's person.
    rare_values: Callable[[Settings, Model, Table, Ints], Rare] | None = None
