"""Projects that between them use every stored class, for `tools.saved_fixtures`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.progress import SILENT
from analyses.audit.settings import StatedWeight
from analyses.catalog import METHODS
from analyses.places.options import PartLimit, Scenario
from messages import LANGUAGES, msg
from projects.applying import applied
from projects.dataset import assembled, with_added
from projects.project import Project, Result, run
from reports.document import Document, PageChoice
from sheets.reading import ReadingChoices
from sheets.source import Rows, book_source, rows_source
from tables import steps
from tables.table import CellEdit

_PEOPLE = 300


def example_result(method: str, language: str = "en", most_rows: int | None = None) -> Result:
    example = METHODS[method].load().example(LANGUAGES[language])
    header, *rows = example.rows
    rows = rows[:: -(-len(rows) // (most_rows or len(rows)))]
    table = METHODS[method].load().read(rows_source(example.name, [header, *rows]), ReadingChoices(), SILENT)
    return run(Project(method, example.settings, example.question), table)


def cases() -> Iterator[tuple[str, Result]]:
    """Each with the name of its workbook."""
    for method in METHODS:
        about_people = METHODS[method].load().without_people is not None
        yield f"{method}-project", example_result(method, most_rows=_PEOPLE if about_people else None)
        example = METHODS[method].load().example_files(LANGUAGES["ru"])
        project = Project(method, example.settings, example.question)
        yield f"{method}-files-ru", _from_files(project, example.workbooks)
    yield from _audits()
    yield from _curves()
    yield from _screenings()
    yield from _indices()


def _from_files(
    project: Project, files: Mapping[str, Mapping[str, Rows]], then: Sequence[steps.Step] = ()
) -> Result:
    project, read = with_added(project, (), [book_source(*each) for each in files.items()])
    project, proposal = assembled(project, read, then=then)
    return run(project, proposal.table)


def _again(result: Result, **settings: Any) -> Result:
    assert result.table is not None
    return run(replace(result.project, settings=replace(result.project.settings, **settings)), result.table)


def _planned(result: Result, focus: str, part: str) -> Result:
    limits, scenarios = (PartLimit(part, most=2.0, cost=3.0),), (Scenario("More", f"{part} +1"),)
    return result.asked(replace(result.project.question, focus=focus, limits=limits, scenarios=scenarios))


def _audits() -> Iterator[tuple[str, Result]]:
    plain = example_result("audit")
    document = Document("Title", "Fictional University", pages=(PageChoice("method", False, "A comment"),))
    project = replace(plain.project, edits=(CellEdit(2, "Teaching", 70.5),), document=document)
    stepwise = _again(
        replace(plain, project=project), method="stepwise", stated_weights=(StatedWeight("Teaching", 30),)
    )
    yield "audit-stepwise", _planned(stepwise, "Amberfield State University", "Teaching")
    header, *rows = METHODS["audit"].load().example(LANGUAGES["en"]).rows
    spread = np.random.default_rng(0).integers(-60, 60, len(rows)) / 10
    halves = [[*row, row[3] + each, row[3] - each] for row, each in zip(rows, spread.tolist(), strict=True)]
    project = replace(
        plain.project, settings=replace(plain.project.settings, components=("Lectures", "Seminars"))
    )
    yield (
        "audit-levels",
        _from_files(project, {"Ranking": {"": [[*header, "Lectures", "Seminars"], *halves]}}),
    )


def _curves() -> Iterator[tuple[str, Result]]:
    plain = example_result("curve", most_rows=_PEOPLE)
    assert plain.table is not None
    yield "curve-adaptive", _again(plain, method="adaptive")
    yield "curve-applied", applied(plain, plain.table)
    header, *rows = METHODS["curve"].load().example(LANGUAGES["en"]).rows
    first = [[*header, "Form", "Sport", "Clubs", "Pressure", "Essay"]]
    for number, row in enumerate([*rows[:_PEOPLE], rows[0]]):
        clubs = ("chess", "choir", "chess; choir")[number % 3]
        first.append(
            [*row, number, ("yes", "no")[number % 2], clubs, "120/80", ("good", "poor")[number % 7 < 2]]
        )
    then = (
        steps.LeaveOut(1),
        steps.Latest(("Student",), "Form"),
        steps.SplitOptions("Clubs", ";", ("chess", "choir")),
        steps.SplitNumbers("Pressure", "Systolic", "Diastolic"),
        steps.Recode("Essay", (steps.Word("good", 80), steps.Word("poor", 50))),
        steps.Compute("Mean", "AVERAGE([Essay], [Session average])"),
        steps.Filter("[Form] > 1"),
        steps.Rename((steps.NewName("Form", "Form number"),)),
        steps.Declined("labels", msg("Leave as it is")),
    )
    settings = replace(
        plain.project.settings,
        outcome=("Session average", "Mean"),
        hold_equal=("Sport",),
        carry=("Form number",),
    )
    project = replace(plain.project, settings=settings, steps=then)
    yield "curve-steps", _from_files(project, {"Students": {"": first}, "Unused": {"": [header, *rows[:20]]}})


def _screenings() -> Iterator[tuple[str, Result]]:
    plain = example_result("screen", most_rows=_PEOPLE)
    other = example_result("screen", most_rows=_PEOPLE // 2).table
    assert other is not None
    yield "screen-published", _again(plain, model="cascade", coding="published", carry=("Year of study",))
    yield "screen-applied", applied(plain, other)


def _indices() -> Iterator[tuple[str, Result]]:
    plain = example_result("index")
    yield "index-published", _planned(_again(plain, method="published"), "Linden Vale", "Poverty, %")
    header, *rows = METHODS["index"].load().example(LANGUAGES["en"]).rows
    # One region lacks most values, one has a doubtful 0, and one is spelt in two ways.
    rows = [[*row[:4], *[None] * (len(row) - 4)] if row[0] == "Wolf Forest" else list(row) for row in rows]
    rows[3][5] = 0
    second = [["Ambercoast" if row[0] == "Amber Coast" else row[0], row[1], *row[7:]] for row in rows]
    files = {
        "First": {"": [header[:7], *(row[:7] for row in rows)]},
        "Second": {"": [[*header[:2], *header[7:]], *second]},
    }
    names = steps.MatchNames((0, 1), ("Region", "Region"), (steps.NamePair("Ambercoast", "Amber Coast"),))
    yield "index-names", _from_files(replace(plain.project, steps=(names,)), files)
