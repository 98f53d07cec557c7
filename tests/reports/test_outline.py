from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtGui import QFontDatabase, QFontMetricsF

from messages import Notice, msg
from render.pdf_layout import font_of
from reports.charts import Axis, Bars, Chart, Points
from reports.document import Document, PageChoice
from reports.excerpts import chart_excerpt, table_excerpt
from reports.file_names import unit_paths
from reports.outline import outline
from reports.paper import Style
from reports.report import Excerpt, Page, Report, ResultColumn, ResultTable
from reports.text_fit import column_widths, text_width
from tests.workbooks import EN

TABLE = ResultTable(
    "places",
    msg("Places"),
    (
        ResultColumn("name", "Name", [f"Unit {n}" for n in range(50)]),
        ResultColumn("late", "Late", np.where(np.arange(50) == 45, 1.0, np.nan)),
        ResultColumn("place", "Place", np.arange(1.0, 51), ".0f"),
    ),
)


def test_ticked_pages_come_in_the_users_order_and_the_method_stays_apart():
    kinds = {"a": "answer", "b": "answer", "c": "answer", "d": "prompt", "e": "method"}
    pages = tuple(Page(name, name, f"About {name}", kind=kind) for name, kind in kinds.items())
    chosen = (PageChoice("e"), PageChoice("c", comment="Ours"), PageChoice("a", False), PageChoice("d"))
    made = outline(Report("Headline", pages=pages), Document(pages=chosen), "Usual", EN)
    assert [(each.heading, each.comment) for each in made.sections] == [("c", "Ours"), ("b", "")]
    assert (made.title, made.checks.heading) == ("Usual", "e")


def test_cautions_and_limits_cannot_be_unticked():
    notices = (Notice("a", "See B7", "warning", "A value is unclear."), Notice("b", "A note"))
    report = Report("Headline", notices=notices, limits=("No causes.",), pages=(Page("a", "Q", "A"),))
    made = outline(report, Document(pages=(PageChoice("a", False),)), "Usual", EN)
    assert (made.findings, made.cautions, made.limits) == (
        ("Headline",),
        ("A value is unclear.",),
        ("No causes.",),
    )


def test_an_excerpt_keeps_the_focus_drops_empty_columns_and_counts_the_rest():
    excerpt = table_excerpt(replace(TABLE, focus_row=30), EN)
    assert excerpt.headers == ("Name", "Place")
    for shown in (excerpt, excerpt.first(5)):
        assert shown.rows[shown.focus] == ("Unit 30", "31")
        assert shown.rest(EN) == f"{50 - len(shown.rows)} more rows are in the workbook."
    chosen = table_excerpt(replace(TABLE, excerpt=Excerpt(("late", "name"), np.array([45, 2]))), EN)
    assert chosen.rows == (("1", "Unit 45"), ("", "Unit 2"))


def test_a_cut_table_keeps_the_rows_that_matter_in_their_printed_order():
    table = replace(TABLE, excerpt=Excerpt(rows=np.arange(6), priority=np.array([5, 9, 0, 4, 1, 2, 3])))
    assert [row[0] for row in table_excerpt(table, EN).first(4).first(3).rows] == [
        "Unit 0",
        "Unit 4",
        "Unit 5",
    ]


def test_a_cut_profile_keeps_its_largest_weaknesses_and_its_largest_strength():
    leads = np.array([0.2, 0.1, 0, -0.3, -0.4, -0.5, -1, -2, -3])
    chart = Chart("c", "C", Axis("x"), Axis("y", tuple("abcdefghi")), (Bars(leads, tone="focus"),))
    assert "".join(chart_excerpt(chart, 4).y.categories) == "a…ghi"


def test_a_named_list_is_printed_whole():
    assert len(table_excerpt(replace(TABLE, personal=True), EN).rows) == 50


def test_a_long_chart_is_cut_with_every_value_still_beside_its_name():
    rows, names = np.arange(85.0), tuple(str(n) for n in range(85))
    series = (
        Bars(rows, low=rows - 1, high=rows + 1, texts=names),
        Points(rows[::-1], rows[::-1], names[::-1]),
        Points(np.array([60.0]), np.array([60.0]), tone="focus"),
    )
    cut = chart_excerpt(Chart("c", "C", Axis("x"), Axis("y", names), series), 10)
    bars, points, focus = cut.series
    shown = [np.nan if name == "…" else float(name) for name in cut.y.categories]
    assert np.isfinite(shown).sum() == 10 and {0, 60, 83, 84} <= set(shown)
    assert np.nanmax(np.diff(shown)) == 1, "Rows that are no neighbours have an empty one between them"
    np.testing.assert_array_equal([bars.values, bars.low + 1], [shown, shown])
    assert all(
        name in ("…", text) or float(name) == float(text)
        for name, text in zip(cut.y.categories, bars.texts, strict=True)
    )
    assert [shown[int(y)] for y in points.y] == points.x.tolist() == list(map(float, points.names))
    assert shown[int(focus.y[0])] == 60
    assert EN(cut.caption) == "The chart shows 10 of 85 rows."


@pytest.mark.parametrize(
    "text",
    [
        "Ханты-Мансийский автономный округ занимает 12-е место из 85",
        "We rose by 68 places, mostly in research",
    ],
)
def test_estimated_widths_are_close_to_the_fonts_own(qapp, text):
    if not {"Arial", "Liberation Sans"} & set(QFontDatabase.families()):
        pytest.skip("No font with Arial's widths")
    measured = QFontMetricsF(font_of(Style("", 75))).horizontalAdvance(text) / 100
    assert 0.99 < text_width(text) / measured < 1.08


@pytest.mark.parametrize("room", [15, 30, 200])
def test_columns_fill_the_room_and_a_number_is_never_broken(room):
    widths = column_widths(["Name", "Sum"], [["Достопримечательность " * 5, "1,234.5"]], room)
    assert sum(widths) == pytest.approx(room)
    assert widths[1] > text_width("1,234.5") + 1


def test_files_for_units_have_safe_and_distinct_names():
    long = "Федеральное государственное бюджетное образовательное учреждение " * 4
    units = ["A/B", "a:b", "A B (2)", "../..", "\x00", "end. ", long + "Томск", long + "Омск", "й", "и\u0306"]
    paths = unit_paths(Path("out", "Report.docx"), units)
    assert len({path.name.casefold() for path in paths}) == len(units)
    assert paths[0].name == "Report - A B.docx" and paths[6].name.endswith("Томск.docx")
    for path in paths:
        assert path.parent == Path("out") and len(path.name.encode()) < 255
        assert not set(path.name) & set('\\/:*?"<>|\x00')
