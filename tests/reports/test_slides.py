import io
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pptx
import pytest
from pptx.util import Pt

from messages import Notice, Problem
from reports.charts import Areas, Axis, Bars, Chart, Guide, HeatMap, Line, Points
from reports.document import Document, PageChoice
from reports.outline import outline
from reports.report import Page, Report, ResultColumn, ResultTable
from reports.slides.deck import deck
from tests.office_files import audit_findings, everything_in, shown_text, squeezed
from tests.workbooks import RU

X, NAMES = np.array([1.0, 2, 3]), ("North", "South", "East")
SQUARE = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)])
NUMBERS, ROWS = (Axis("x"), Axis("y", reversed=True)), (Axis("x"), Axis("y", NAMES))
CHARTS = {
    "points": (*NUMBERS, (Guide(y=2.5), Points(X, 7 * X), Points(X[:1], X[:1], ["Ours"], tone="focus"))),
    "band": (*NUMBERS, (Line(X, np.array([7, np.nan, 21]), X, 9 * X, label="Curve"),)),
    "bars": (*ROWS, (Bars(7 * X, X, 9 * X, texts=("a", "b", "c")),)),
    "waterfall": (Axis("x", NAMES), Axis("y"), (Bars(7 * X, starts=np.array([0.0, 7, 21])),)),
    "whiskers": (*ROWS, (Points(7 * X, X - 1, low=X, high=9 * X),)),
    "heat": (Axis("x", NAMES), Axis("y", NAMES), (HeatMap(np.eye(3) - 0.5),)),
    "map": (*NUMBERS, (Areas([[SQUARE + n] for n in X], X, NAMES, np.c_[X, X] + 0.5, ("N", "S", "E"), 1),)),
}
TABLE = ResultTable("t", "T", (ResultColumn("n", "Name", NAMES), ResultColumn("v", "Value", X)), focus_row=1)


def report_of(charts, **page):
    drawn = tuple(Chart(name, name, *parts) for name, parts in charts.items())
    pages = tuple(replace(Page(name, name, f"On {name}", (), (name,), ("t",)), **page) for name in charts)
    return Report("Headline", tables=(TABLE,), charts=drawn, pages=pages)


def written(path, report, **document):
    path.write_bytes(deck(outline(report, Document(**document), "Title", RU)))
    return pptx.Presentation(path)


def test_every_kind_of_chart_is_native_and_valid(tmp_path):
    made = written(tmp_path / "a.pptx", report_of(CHARTS))
    assert audit_findings(tmp_path / "a.pptx") == []
    assert made.slide_width * 9 == made.slide_height * 16
    pages = [slide for slide in list(made.slides)[2:] if slide.shapes.title.text != TABLE.title]
    slides = dict(zip(CHARTS, pages, strict=True))
    for name, slide in slides.items():
        assert slide.shapes.title.text == f"On {name}" and not slide.element.xpath(".//p:pic")
    for name in ("points", "band", "bars", "waterfall", "whiskers"):
        [chart] = [shape.chart for shape in slides[name].shapes if shape.has_chart]
        sheet = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).worksheets[0]
        assert {7, 21} <= {cell for row in sheet.values for cell in row}
        assert {7, 21} <= set(map(float, chart.element.xpath(".//c:numCache//c:v/text()")))
        # PowerPoint would hide an axis that does not say otherwise, and number the points of a text axis.
        assert not chart.element.xpath(".//c:valAx[not(c:delete)] | .//c:xVal//c:strCache")
    heat = next(shape.table for shape in slides["heat"].shapes if shape.has_table)
    assert heat.cell(1, 1).text == "0,50"
    assert (
        heat.cell(1, 1).fill.fore_color.rgb
        == heat.cell(2, 2).fill.fore_color.rgb
        != heat.cell(1, 2).fill.fore_color.rgb
    )
    areas = {each.name: each for shape in slides["map"].shapes for each in getattr(shape, "shapes", ())}
    north, east = areas["North: 1"], areas["East: 3"]
    assert east.left > north.left and east.top < north.top and abs(east.width - east.height) < 10


def test_the_names_of_bars_are_level_so_that_libreoffice_drops_none(tmp_path):
    made = written(tmp_path / "a.pptx", report_of({"c": CHARTS["bars"]}))
    [chart] = [shape.chart for shape in made.slides[1].shapes if shape.has_chart]
    assert chart.element.xpath(".//c:catAx/c:txPr/a:bodyPr/@rot") == ["0"]


def test_no_series_is_shorter_than_a_later_one_which_libreoffice_would_drop(tmp_path):
    made = written(tmp_path / "a.pptx", report_of({"c": CHARTS["points"]}))
    [chart] = [shape.chart for shape in made.slides[1].shapes if shape.has_chart]
    counts = list(map(int, chart.element.xpath(".//c:yVal//c:ptCount/@val")))
    assert len(counts) == 3 and counts == sorted(counts, reverse=True)


@pytest.mark.parametrize(("count", "slides"), [(2, 1), (7, 2), (60, 8)])
def test_every_finding_caution_and_limit_is_shown_within_a_slide(tmp_path, count, slides):
    texts = {kind: [f"{kind} {n}: " + "a long remark " * 6 for n in range(count)] for kind in "CLMS"}
    report = Report(
        "Headline",
        notices=tuple(Notice("n", text, "warning") for text in texts["C"]),
        limits=tuple(texts["L"]),
        method=tuple(texts["M"]),
        pages=tuple(Page(text, "Why?", text) for text in texts["S"]),
    )
    made, shown = written(tmp_path / "a.pptx", report), shown_text(tmp_path / "a.pptx")
    assert len(made.slides) >= 1 + count + slides and (count > 2 or len(made.slides) == 4)
    for kind, each in texts.items():
        assert {shown.count(squeezed(text)) for text in each} == {1 + (kind == "S" and count > 2)}
    assert all(shape.top + shape.height <= made.slide_height for each in made.slides for shape in each.shapes)
    assert audit_findings(tmp_path / "a.pptx") == []


def test_a_template_with_a_low_title_and_a_busy_ground_still_shows_the_chart(tmp_path):
    old = pptx.Presentation()
    old.slide_master.background.fill.gradient()
    for layout in old.slide_layouts:
        for title in (each for each in layout.placeholders if each.placeholder_format.idx == 0):
            title.left, title.top, title.width, title.height = map(Pt, (200, 200, 300, 150))
    old.save(tmp_path / "t.pptx")
    made = written(tmp_path / "a.pptx", report_of({"c": CHARTS["bars"]}), template=str(tmp_path / "t.pptx"))
    shapes = list(made.slides[1].shapes)
    [chart] = [shape for shape in shapes if shape.has_chart]
    [ground] = [shape for shape in shapes[: shapes.index(chart)] if shape.element.xpath("p:spPr/a:solidFill")]
    assert chart.height > 0.4 * made.slide_height
    assert ground.top < chart.top < chart.top + chart.height < ground.top + ground.height
    assert audit_findings(tmp_path / "a.pptx") == []


def test_a_series_about_people_never_gets_into_a_chart(tmp_path):
    people = Points(X * 1234.5, X, ["Ivanov"] * 3, tone="focus", personal=True)
    written(tmp_path / "a.pptx", report_of({"c": (*NUMBERS, (Line(X, X), people))}))
    assert not any(secret in everything_in(tmp_path / "a.pptx") for secret in ("Ivanov", "1234.5"))


def test_long_text_stays_on_the_slide_or_goes_to_the_notes(tmp_path):
    sentence = "Ханты-Мансийский автономный округ поднялся благодаря продолжительности жизни. " * 4
    details, comment = tuple(f"{n}: {sentence}" for n in range(9)), "Наше мнение. " * 300
    report = replace(report_of({"c": CHARTS["bars"]}, sentence=sentence, details=details), limits=details * 2)
    made = written(tmp_path / "a.pptx", report, pages=(PageChoice("c", comment=comment),))
    slide = made.slides[1]
    assert all(shape.top + shape.height <= made.slide_height for each in made.slides for shape in each.shapes)
    title = slide.shapes.title
    assert title.text_frame.paragraphs[0].runs[0].font.size < Pt(20)
    assert all(s.top >= title.top + title.height for s in slide.shapes if s.has_chart or s.has_table)
    both = "".join([*slide.element.xpath(".//a:t/text()"), slide.notes_slide.notes_text_frame.text])
    assert all(squeezed(text) in squeezed(both) for text in (*details, comment))


def template(path):
    old = pptx.Presentation()
    old.core_properties.author = "Secret author"
    slide = old.slides.add_slide(old.slide_layouts[1])
    slide.shapes.title.text = slide.notes_slide.notes_text_frame.text = "Secret budget"
    content = io.BytesIO()
    old.save(content)
    with zipfile.ZipFile(content) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            kind = b"template.main" if path.suffix == ".potx" else b"presentation.main"
            target.writestr(name, source.read(name).replace(b"presentation.main", kind))
    return str(path)


@pytest.mark.parametrize("name", ["ours.pptx", "ours.potx"])
def test_a_template_gives_its_design_and_nothing_else(tmp_path, name):
    path = tmp_path / "a.pptx"
    made = written(path, report_of({"c": CHARTS["bars"]}), template=template(tmp_path / name))
    assert (made.slide_width, len(made.slide_layouts)) == (Pt(720), 11)
    assert [slide.slide_layout.name for slide in made.slides] == ["Title Slide", "Title Only"]
    assert all(shape.left + shape.width <= made.slide_width for shape in made.slides[1].shapes)
    [chart] = [shape.chart for shape in made.slides[1].shapes if shape.has_chart]
    assert "accent1" in chart.element.xpath(".//c:ser//a:schemeClr/@val")
    assert "Onc" in shown_text(path)
    assert not any(secret in everything_in(path) for secret in ("Secret", "ours."))
    assert audit_findings(path) == []


@pytest.mark.parametrize("fault", ["missing", "text", "workbook", "cut"])
def test_a_bad_template_is_a_problem_that_names_it(tmp_path, fault):
    path = tmp_path / "ours.pptx"
    if fault == "text":
        path.write_text("not a deck")
    elif fault == "workbook":
        openpyxl.Workbook().save(path)
    elif fault == "cut":
        template(path)
        path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(Problem) as raised:
        written(tmp_path / "a.pptx", report_of({}), template=str(path))
    assert "ours.pptx" in RU(raised.value.text)


@pytest.mark.parametrize(("chart", "slides"), [("points", 1), ("map", 2)])
def test_a_table_with_no_room_beside_its_chart_gets_a_slide(tmp_path, chart, slides):
    report = report_of({chart: CHARTS[chart]})
    bare = len(written(tmp_path / "bare.pptx", report_of({chart: CHARTS[chart]}, tables=())).slides)
    found = written(tmp_path / "deck.pptx", report).slides
    tables = [shape.table for slide in found for shape in slide.shapes if getattr(shape, "has_table", False)]
    assert len(found) == bare - 1 + slides
    assert [[row.cells[0].text for row in table.rows][1:] for table in tables] == [list(NAMES)]
