"""An answer as frozen data. Every output renders a `Report` and computes nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from messages import Message, Notice, Text, msg
from reports.charts import Chart


@dataclass(frozen=True, eq=False)
class Coded:
    """A column of few distinct values. `codes[row]` indexes `labels`; -1 is missing.

    Where `ids` is given, JSON carries those instead of the translated labels.
    """

    codes: Ints
    labels: Sequence[Text]
    ids: Sequence[str | bool | float] | None = None

    def __len__(self) -> int:
        return len(self.codes)


def yes_or_no(flags: Bools | Ints) -> Coded:
    return Coded(flags.astype(np.int64), (msg("No"), msg("Yes")), (False, True))


# Numbers are floats with NaN for missing. Among texts, "" is missing.
Values: TypeAlias = Floats | Coded | Sequence[Text]


@dataclass(frozen=True, eq=False)
class ResultColumn:
    id: str
    label: Text
    values: Values
    # Python format spec, of the form [+][,].N(f|%) or [+]`FOUR_DIGITS`; "" gives up to six digits.
    format: str = ""
    # A live spreadsheet formula in English syntax, with no "=". Its placeholders are `{column}` (the
    # same row), `{table.column}` (that whole column) and `{table.column.3}` (one cell, from row 0).
    # A missing value is an empty cell, and a row whose own value is missing gets no formula.
    formula: str | None = None
    # The source column that this one repeats, if the user may type over its cells to ask "what if".
    edits: str | None = None
    help: Message | None = None


@dataclass(frozen=True, eq=False)
class Excerpt:
    """The part of a table that a document prints: what fits a slide."""

    # Ids of at most about seven columns. Empty: all of them.
    columns: tuple[str, ...] = ()
    # At most about twelve rows. None: all of a short table, or else the most needed and the row in focus.
    rows: Ints | None = None
    # The table's rows from the most needed, for a page or a slide with room for fewer. None: from the top.
    priority: Ints | None = None


@dataclass(frozen=True, eq=False)
class ResultTable:
    id: str
    # Two or three words: it names a tab and a sheet.
    title: Message
    columns: tuple[ResultColumn, ...]
    # Rows that call for attention. A column must say why: colour alone never does.
    marked: Bools | None = None
    # True where a row is one person: such a table never reaches a shared export.
    personal: bool = False
    # For each row, its row in the source `Table`. Needed where a column `edits`.
    source_rows: Ints | None = None
    # The question's field that a double click on a row sets, and the column that gives the value.
    focus: tuple[str, str] | None = None
    note: Message | None = None
    # The row of the unit in focus, which the window scrolls to and documents print in bold.
    focus_row: int | None = None
    excerpt: Excerpt = field(default_factory=Excerpt)
    # Ids of the columns that go beside the user's rows in a copy of their workbook. Needs `source_rows`.
    beside_source: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def column(self, column_id: str) -> ResultColumn:
        return next(column for column in self.columns if column.id == column_id)


@dataclass(frozen=True)
class Figure:
    id: str
    label: Message
    value: float | str | None
    format: str = ""
    # What people read where `value` is an id, such as a verdict.
    text: Text | None = None


@dataclass(frozen=True)
class Range:
    """The span of a number that the user may set, and its value when they have not."""

    low: float
    high: float
    start: float
    step: float


# What one field of a question may hold: names to pick from, a range, or a named range for each slider.
Domain: TypeAlias = Sequence[str] | Range | Mapping[str, Range]


@dataclass(frozen=True)
class Answer:
    """One way to answer something that Merilo asks: new values for fields of the settings or the question."""

    label: Text
    changes: Mapping[str, object]


@dataclass(frozen=True)
class Page:
    """One question that a user asks. It is a page of the window, a section of a report and a slide."""

    id: str
    # A few words, such as "Why did we move?": it names the page in the list and heads its section.
    question: Message
    # The answer in one sentence that can stand alone, since it is also the slide's title.
    sentence: Message
    # Most important first: the window and a slide show the first few.
    details: tuple[Message, ...] = ()
    # Ids among the report's. Documents print the first of each; the window has the others a click away.
    charts: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()
    # Fields of the question. The window hides one that has no entry in `Report.domains`.
    controls: tuple[str, ...] = ()
    # Buttons beside the controls, such as "Try this plan".
    actions: tuple[Answer, ...] = ()
    # "prompt" is a page that has no answer until the user chooses or adds something, and is never printed.
    # "method" is the last page, and a document's appendix: it also shows the report's method and limits.
    kind: Literal["answer", "prompt", "method"] = "answer"
    # Whether it starts ticked for documents.
    ticked: bool = True
    # True where its sentences are about a single person: such a page never reaches a shared export.
    personal: bool = False


@dataclass(frozen=True, eq=False)
class Report:
    # This and the findings are the answer in brief, for the terminal and JSON. Most important first.
    headline: Message
    findings: tuple[Message, ...] = ()
    figures: tuple[Figure, ...] = ()
    notices: tuple[Notice, ...] = ()
    # The first is the main table, which the terminal prints.
    tables: tuple[ResultTable, ...] = ()
    charts: tuple[Chart, ...] = ()
    # What this answer cannot tell.
    limits: tuple[Message, ...] = ()
    # The method in a few sentences, with credit to its paper.
    method: tuple[Message, ...] = ()
    # Which of several tables this is, such as a year or a sheet.
    group: str | None = None
    # The institution, faculty or region in focus, which titles the brief.
    subject: str | None = None
    # By field of the question. The window hides a field that has no entry.
    domains: Mapping[str, Domain] = field(default_factory=dict)
    # By field of the question: the name that holds where the user has picked none.
    in_force: Mapping[str, Text] = field(default_factory=dict)
    # By a notice's code: the answers on offer, where that notice asks the user something.
    answers: Mapping[str, tuple[Answer, ...]] = field(default_factory=dict)
    # In reading order. The window opens on the first, and each chart and table is on at least one.
    pages: tuple[Page, ...] = ()
    # Lists of names for other hands, such as a faculty's. They are saved alone, and are on no page.
    handouts: tuple[ResultTable, ...] = ()

    def page(self, page_id: str) -> Page:
        return next(page for page in self.pages if page.id == page_id)

    def chart(self, chart_id: str) -> Chart:
        return next(chart for chart in self.charts if chart.id == chart_id)

    def table(self, table_id: str) -> ResultTable:
        return next(table for table in self.tables if table.id == table_id)

    def figure(self, figure_id: str) -> float | str | None:
        return next(figure.value for figure in self.figures if figure.id == figure_id)
