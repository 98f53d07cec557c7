import errno
import re
import subprocess
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest

from algorithms.progress import SILENT, Cancelled, Progress
from messages import Problem, msg
from messages.language import FOUR_DIGITS
from projects.saving import save_result
from reports.charts import Axis
from reports.document import Document
from reports.outline import outline
from reports.report import Figure, Report
from reports.workbook import book as book_module
from reports.workbook.book import Book
from reports.workbook.chart_parts import round_range
from reports.workbook.listing import Listed, add_listing, number_format
from reports.workbook.summary import ReportSheets
from tests.office_files import shown_text
from tests.toy_method import toy_result
from tests.workbooks import EN, HOSTILE, all_text, needs_libreoffice, resaved, saved, sheet_values


def charts_of(path):
    with zipfile.ZipFile(path) as archive:
        return [archive.read(n).decode() for n in archive.namelist() if n.startswith("xl/charts/chart")]


def test_a_table_sheet_is_formatted(tmp_path):
    result = toy_result()
    book = openpyxl.load_workbook(saved(result, tmp_path / "a.xlsx"))
    sheet = book["Rows"]
    assert book.sheetnames[0] == "Summary"
    assert [cell.value for cell in sheet[4][:6]] == ["Name", "A", "B", "C", "Score", "Level"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref, sheet.print_title_rows) == ("A5", "A4:F64", "$4:$4")
    assert sheet["E5"].value == "=B5*weights_weight_1+C5*weights_weight_2+D5*weights_weight_3"
    assert sheet["E5"].number_format == "0.00"
    lit = [row[0].fill.fill_type == "solid" for row in sheet.iter_rows(min_row=5)]
    assert lit == (result.model.scores > 50).tolist()


def test_pages_print_one_sheet_wide_in_any_font_and_their_links_differ(tmp_path):
    book = openpyxl.load_workbook(saved(toy_result(), tmp_path / "a.xlsx"))
    for name in ("Summary", "Charts", "Method and source"):
        assert book[name].sheet_properties.pageSetUpPr.fitToPage
        assert (book[name].page_setup.fitToWidth or 1, book[name].page_setup.fitToHeight) == (1, 0)
    assert "map (map)" in [cell.value for cell in book["Summary"]["A"] if cell.hyperlink]


@pytest.mark.parametrize(
    ("spec", "top", "shown"),
    [(".1%", 0.33, "0%"), (".0%", 0.03, "0.0%"), (".1f", 96, "0"), (".1f", 0.4, "0.00"), ("", 5, "General")],
)
def test_ticks_have_the_decimals_that_their_step_needs(spec, top, shown):
    assert round_range(Axis("x", format=spec), [np.array([0, top])])["num_format"] == shown


def test_a_key_figure_is_rounded_as_the_sentences_round_it(tmp_path):
    figures = [(0.905, ".0%"), (1234.5, ",.0f"), (-0.125, "+.2f"), (1 / 3, ""), (1234567, "")]
    report = Report(msg("Summary"), figures=tuple(Figure("f", msg("Value"), *figure) for figure in figures))
    book = Book(EN)
    ReportSheets(book, outline(report, Document(), "Title", EN), report, (), SILENT).finish("", "", SILENT)
    book.save(tmp_path / "a.xlsx")
    shown = [row[1] for row in sheet_values(tmp_path / "a.xlsx")["Summary"] if row[0] == "Value"]
    assert shown == [0.9, 1234, -0.12, 0.333333, 1234567]


def test_an_axis_of_shares_has_no_tick_above_its_limit():
    found = round_range(Axis("x", format=".0%", limits=(0, 1.02)), [])
    assert (found["min"], found["max"], found["major_unit"]) == (0, 1.02, 0.2)


@pytest.mark.parametrize(("best", "shown"), [(1, "0;-0;"), (0, "0"), (40, "0")])
def test_an_axis_of_places_shows_no_place_zero(best, shown):
    axis = Axis("Place", reversed=True, format=".0f")
    assert round_range(axis, [np.array([best, 90.0])])["num_format"] == shown


def test_a_missing_value_is_an_empty_cell_with_no_formula(tmp_path):
    path = saved(
        toy_result(["a", "b"], values=np.array([[1, np.nan, 3], [1, 2, np.inf]])), tmp_path / "a.xlsx"
    )
    rows = list(openpyxl.load_workbook(path)["Rows"].iter_rows(min_row=5, max_col=6, values_only=True))
    assert rows == [("a", 1, None, 3, None, None), ("b", 1, 2, None, None, None)]


@pytest.mark.parametrize("name", [*HOSTILE, "[a]:*?\\" * 9, "History", "\x07bell"])
def test_a_users_text_stays_text_everywhere(tmp_path, name):
    path = saved(toy_result([name, "b", "c"], (name, "B", "C")), tmp_path / "a.xlsx")
    with zipfile.ZipFile(path) as archive:
        for part in archive.namelist():
            ElementTree.fromstring(archive.read(part))
    book, shown = openpyxl.load_workbook(path), name.replace("\x07", " ")
    for cell in (
        book["Rows"]["A2"],
        book["Rows"]["A5"],
        book["Rows"]["B4"],
        book["Data"]["A2"],
        book["Data"]["B1"],
    ):
        assert (cell.value, cell.data_type) == (shown, "s")
    assert f"{shown} comes first.".strip() in [cell.value for cell in book["Summary"]["A"]]
    formulas = [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]
    assert len(formulas) == 12
    references = [found for chart in charts_of(path) for found in re.findall("<c:f>(.*?)</c:f>", chart)]
    assert references
    assert all(found.startswith("'Chart data'!") for found in references)


def test_sheet_names_are_legal_and_distinct():
    book = Book(EN)
    wanted = ["2020/21", "2020-21", "history", "", "'a'", "я" * 40, "Я" * 41, "😀" * 20]
    names = [book.add_sheet(title).name for title in wanted]
    assert names == [
        "2020-21",
        "2020-21 (2)",
        "history (2)",
        "-",
        "-a-",
        "я" * 31,
        "Я" * 27 + " (2)",
        "😀" * 15,
    ]


def test_every_kind_of_series_is_drawn_natively(tmp_path):
    path = saved(toy_result(), tmp_path / "a.xlsx")
    charts = charts_of(path)
    kinds = [re.findall(r"<c:(scatter|bar|line)Chart>", chart) for chart in charts]
    assert kinds == [["scatter"]] * 3 + [["bar"], ["bar", "line"], ["scatter"]]
    above = re.search("<c:plus>(.*?)</c:plus>", charts[3]).group(1)
    assert [float(value) for value in re.findall("<c:v>(.*?)</c:v>", above)] == pytest.approx([0.1] * 3)
    assert sheet_values(path)["map (map)"][4][1] == pytest.approx(1 / 36)


def test_a_crowded_chart_shows_a_sample_with_its_extremes_and_says_so(tmp_path):
    result = toy_result([f"n{row}" for row in range(7_000)])
    path = saved(result, tmp_path / "a.xlsx")
    drawn = [
        float(value) for value in re.findall("<c:v>(.*?)</c:v>", charts_of(path)[0].split("<c:yVal>")[-1])
    ]
    assert len(drawn) < 3_010
    assert (min(drawn), max(drawn)) == pytest.approx((result.model.scores.min(), result.model.scores.max()))
    assert f"The chart shows {len(drawn):,} of 7,000 values." in all_text(path)


@needs_libreoffice
def test_formulas_are_live_and_stay_right_when_their_weights_are_sorted(tmp_path):
    result = toy_result()
    path = saved(result, tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(path)
    weights = book["Weights of Unit 0"]
    for column in "ABD":
        top, bottom = weights[f"{column}5"], weights[f"{column}7"]
        top.value, bottom.value = bottom.value, top.value
    book["Rows"]["B5"] = book["Rows"]["B5"].value + 7
    book.save(path)
    # With false cached values, which show that LibreOffice does recalculate in these tests.
    stale = saved(replace(result, model=replace(result.model, scores=np.ones(60))), tmp_path / "stale.xlsx")
    again, refreshed = resaved([path, stale], tmp_path)
    assert [row[4] for row in sheet_values(refreshed)["Rows"][4:]] == pytest.approx(result.model.scores)
    scores = [row[4] for row in sheet_values(again)["Rows"][4:]]
    assert scores == pytest.approx(result.model.scores + (np.arange(60) == 0))


@pytest.mark.parametrize(
    ("spec", "shown"),
    [
        ("", "General"),
        (".0f", "0"),
        (",.2f", "#,##0.00"),
        (".1%", "0.0%"),
        ("+.1f", "+0.0;-0.0;0.0"),
        (",", "#,##0"),
    ],
)
def test_number_formats(spec, shown):
    assert number_format(spec) == shown


@needs_libreoffice
def test_numbers_of_unlike_sizes_show_four_digits_in_a_sheet_as_in_the_window(tmp_path):
    values, spec = np.array([41234.56, -3.05762, 78, 0, 25.3, 0.051234, -999.96, 128.223]), f"+{FOUR_DIGITS}"
    shown = ["+41,235", "-3.058", "+78", "0", "+25.3", "+0.05123", "-1,000", "+128.2"]
    assert EN.numbers(values, spec) == [text.replace("-", "−") for text in shown]
    book = Book(EN)
    add_listing(book, book.add_sheet("Sheet"), 0, [Listed("Change", values, spec)])
    book.save(tmp_path / "a.xlsx")
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    subprocess.run([*command, "--convert-to", "pdf", "a.xlsx"], cwd=tmp_path, check=True)
    assert "".join(shown) in shown_text(tmp_path / "a.pdf")


def test_more_rows_than_excel_holds_are_refused():
    book = Book(EN)
    with pytest.raises(Problem) as caught:
        add_listing(book, book.add_sheet("Long"), 0, [Listed("x", np.zeros(1_048_576))])
    assert caught.value.code == "too_large_for_excel"


def test_a_full_disk_in_mid_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = saved(toy_result(), tmp_path / "a.xlsx")
    before = path.read_bytes()

    def fill_the_disk(*arguments):
        yield 1, "<row/>"
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(book_module, "row_batches", fill_the_disk)
    with pytest.raises(Problem) as caught:
        saved(toy_result(["other"]), path)
    assert caught.value.code == "disk_full"
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.mark.parametrize("stop_at", [0.1, 0.5, 1.0])
def test_cancelling_leaves_the_old_file_whole(tmp_path, stop_at):
    path = tmp_path / "a.xlsx"
    path.write_bytes(b"old")

    def listen(share, label):
        if share >= stop_at - 1e-9:
            raise Cancelled

    with pytest.raises(Cancelled):
        save_result(toy_result(), path, EN, "project", Progress(listen))
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


def test_the_source_is_never_written_over(tmp_path):
    source = tmp_path / "source.xlsx"
    source.write_bytes(b"source")
    for form in ("project", "shared", "named_list"):
        with pytest.raises(Problem) as caught:
            saved(toy_result(source_path=str(source)), source, form)
        assert caught.value.code == "source_protected"
    assert source.read_bytes() == b"source"
