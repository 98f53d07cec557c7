import io
import zipfile
from dataclasses import replace

import openpyxl
import pytest
import xlsxwriter

from algorithms.progress import Cancelled, Progress
from analyses.catalog import METHODS
from messages import Problem
from projects.dataset import assembled, with_added
from projects.project import new_project, run
from projects.source_copy.copying import copyable, save_copy, source_copy
from projects.source_copy.losses import losses
from sheets.source import open_source
from tests.workbooks import EN

TOP = 2


def example_rows(method):
    return [list(row) for row in METHODS[method].load().example(EN).rows]


def workbook(path, rows, decorate=lambda book, sheet: None):
    """A title, an empty row, and then the table with a coloured header."""
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet("Table")
        sheet.write(0, 0, "Our own title")
        sheet.write_row(TOP, 0, rows[0], book.add_format({"bold": True, "bg_color": "#FFCC00"}))
        for at, row in enumerate(rows[1:], TOP + 1):
            sheet.write_row(at, 0, row, book.add_format({"italic": True}))
        decorate(book, sheet)
    return path


def analysed(method, *paths, **settings):
    project, read = with_added(new_project(method), (), [open_source(path) for path in paths])
    project, proposal = assembled(project, read)
    return run(replace(project, settings=replace(project.settings, **settings)), proposal.table), read


def copied(result, read, which=0):
    made = source_copy(result, read, copyable(result, read, EN)[which], EN)
    return openpyxl.load_workbook(io.BytesIO(made.data))["Table"], [EN(each) for each in made.losses]


def by_header(sheet):
    header, *rows = sheet.iter_rows(min_row=TOP + 1, values_only=True)
    return {name: [row[at] for row in rows] for at, name in enumerate(header)}


def test_each_result_stands_beside_its_own_row_in_the_look_of_its_neighbour(tmp_path):
    rows = example_rows("audit")
    rows = [rows[0], *rows[:0:-1]]
    rows.insert(30, [None] * len(rows[0]))
    path = workbook(tmp_path / "own.xlsx", rows)
    before = path.read_bytes()
    result, read = analysed("audit", path)
    sheet, lost = copied(result, read)
    table, columns = result.report.table("rows"), by_header(sheet)
    expected = dict(zip(table.column("name").values, table.column("fair_score").values, strict=True))
    found = dict(zip(columns["University"], columns[EN(table.column("fair_score").label)], strict=True))
    assert found == pytest.approx({**expected, None: None})
    assert [columns[name] for name in rows[0]] == [list(each) for each in zip(*rows[1:], strict=True)]
    added = sheet.cell(TOP + 1, len(rows[0]) + 1)
    assert (added.font.b, added.fill.fgColor.rgb, added.offset(1).font.i) == (True, "FFFFCC00", True)
    assert (sheet["A1"].value, lost, path.read_bytes()) == ("Our own title", [], before)


def test_a_filter_and_an_excel_table_take_the_new_columns_in(tmp_path):
    rows = example_rows("audit")
    span = (TOP, 0, TOP + len(rows) - 1, len(rows[0]) - 1)
    options = {"columns": [{"header": name} for name in rows[0]]}
    filtered = workbook(tmp_path / "a.xlsx", rows, lambda _, sheet: sheet.autofilter(*span))
    listed = workbook(tmp_path / "b.xlsx", rows, lambda _, sheet: sheet.add_table(*span, options))
    sheet, _ = copied(*analysed("audit", filtered))
    whole = f"A{TOP + 1}:{sheet.cell(sheet.max_row, sheet.max_column).coordinate}"
    assert sheet.auto_filter.ref == whole
    sheet, _ = copied(*analysed("audit", listed))
    [table] = sheet.tables.values()
    assert (table.ref, table.autoFilter.ref, table.column_names) == (whole, whole, list(by_header(sheet)))


def test_it_says_what_the_copy_lacks(tmp_path):
    def decorate(book, sheet):
        notes = book.add_worksheet("Notes")
        notes.insert_textbox(0, 0, "Approved")
        notes.add_sparkline(5, 5, {"range": "Table!D4:H4"})
        notes.write_formula(9, 0, "=SUM(Table!D4:D9)", None, 1)

    _, lost = copied(*analysed("audit", workbook(tmp_path / "own.xlsx", example_rows("audit"), decorate)))
    assert lost[0] == "The copy will lack: shapes and text boxes, sparklines."
    assert lost[1].startswith("Formulas are kept")


def test_each_of_several_files_gets_the_results_of_its_own_rows(tmp_path):
    rows = example_rows("audit")
    later = [rows[0], *rows[:40:-1]]
    paths = [workbook(tmp_path / f"table {year}.xlsx", each) for year, each in ((2023, rows), (2024, later))]
    result, read = analysed("audit", *paths)
    for which, report in enumerate(result.reports()):
        table, columns = report.table("rows"), by_header(copied(result, read, which)[0])
        expected = dict(zip(table.column("name").values, table.column("fair_score").values, strict=True))
        found = dict(zip(columns["University"], columns[EN(table.column("fair_score").label)], strict=True))
        assert found == pytest.approx(expected)


def test_the_source_is_never_written(tmp_path):
    path = workbook(tmp_path / "own.xlsx", example_rows("audit"))
    result, read = analysed("audit", path)
    made = source_copy(result, read, read[0].source, EN)
    with pytest.raises(Problem) as refused:
        save_copy(made, result, path)
    assert refused.value.code == "source_protected"


def test_entrants_in_a_csv_file_get_a_workbook_and_the_gradebook_is_offered_last(tmp_path):
    files = METHODS["curve"].load().example_files(EN).workbooks
    marks, admitted, new = (files[f"{n}.xlsx"][n] for n in ("Gradebook", "Admissions", "New entrants"))
    lines = [
        [*new[0], "Note", "Mean"],
        *([*row, "=1+1", ("4,5", "4,125")[n % 2]] for n, row in enumerate(new[1:])),
    ]
    text = tmp_path / "new.csv"
    text.write_text("\n".join(";".join(map(str, row)) for row in lines), encoding="utf-8")
    admitted = [[*admitted[2], "Note", "Mean"], *([*row, "none", 4] for row in admitted[3:])]
    paths = workbook(tmp_path / "marks.xlsx", marks), text, workbook(tmp_path / "old.xlsx", admitted)
    result, read = analysed("curve", *paths)
    sources = copyable(result, read, EN)
    assert [source.name for source in sources] == ["new.csv", "old.xlsx", "marks.xlsx"]
    made = source_copy(result, read, sources[0], EN)
    [sheet] = openpyxl.load_workbook(io.BytesIO(made.data))
    header, *rows = sheet.values
    assert not made.losses and sheet["H2"].data_type == "s"
    assert [list(row[:7]) for row in rows] == new[1:]
    assert [row[7:9] for row in rows[:2]] == [("=1+1", 4.5), ("=1+1", 4.125)]
    table = result.report.table("by_risk")
    expected = dict(zip(table.column("name").values, table.column("expected").values, strict=True))
    assert {row[0]: row[header.index("Expected result")] for row in rows} == pytest.approx(expected)


@pytest.mark.parametrize(("picture", "lost"), [("image2.svg", False), ("image2.emf", True)])
def test_the_svg_twin_of_a_kept_picture_is_no_lost_picture(picture, lost):
    def package(*names):
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            for name in names:
                archive.writestr(f"xl/media/{name}", b"picture")
        return data.getvalue()

    assert bool(losses(package("image1.png", picture), package("image1.png"))) == lost


def test_a_copy_can_be_cancelled_while_the_source_is_read(tmp_path):
    result, read = analysed("audit", workbook(tmp_path / "own.xlsx", example_rows("audit")))

    def cancel(share, label):
        if 0.2 < share < 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        source_copy(result, read, read[0].source, EN, Progress(cancel))
