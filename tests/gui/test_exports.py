import html
import os
import subprocess
import sys
import xml.etree.ElementTree as ET
import zipfile
from pathlib import Path

import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QLabel

from analyses.catalog import METHODS
from gui.shell.self_check import settle
from gui.widgets.look import tr
from projects.documents import documents_of
from tests.office_files import squeezed

AWKWARD = ["=1+1", "<b>x</b>", "2020/21"]


def pdf_text(path):
    return squeezed("".join(page.extract_text() for page in PdfReader(path).pages))


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("method", METHODS)
def test_the_pdf_has_the_ticked_pages_vector_plots_and_limits(user, method, language):
    user.window.appearance.choose_language(language)
    user.tab(method)
    user.commands.try_example()
    settle()
    user.commands.exports.write_brief(user.folder / "brief.pdf")
    settle()
    pages, text = PdfReader(user.folder / "brief.pdf").pages, pdf_text(user.folder / "brief.pdf")
    assert not any(page.images for page in pages)
    report = documents_of(user.session.result).report()
    ticked = [page for page in report.pages if page.ticked and page.kind != "prompt"]
    chart = report.chart(next(page.charts[0] for page in ticked if page.charts))
    for sentence in (*(page.sentence for page in ticked), *report.limits, chart.x.title):
        assert squeezed(tr(sentence)) in text


@pytest.mark.parametrize("method", ["curve", "screen"])
def test_export_leaves_people_out_and_a_named_list_takes_a_further_step(user, method):
    rows = user.example_rows(method)
    for number, row in enumerate(rows[1:]):
        row[0] = f"Secret{number:04}"
    user.open(method, user.write(rows))
    if method == "screen":
        user.session.ask("person", "Secret0007")
        settle()
    user.menu("Workbook to share, without people…", user.folder / "shared.xlsx")
    user.menu("PDF report…", user.folder / "brief.pdf")
    assert user.messages == []
    user.replies = ["Continue"]
    user.menu("List with names…", user.folder / "list.xlsx")

    def names_people(path):
        with zipfile.ZipFile(path) as book:
            return any(b"Secret" in book.read(part) for part in book.namelist())

    assert not names_people(user.folder / "shared.xlsx")
    assert "Secret" not in pdf_text(user.folder / "brief.pdf")
    assert names_people(user.folder / "list.xlsx")
    user.menu("Open…", user.folder / "shared.xlsx")
    assert not any(table.personal for table in user.report.tables)


def test_neither_the_source_nor_the_saved_project_is_written_over(user):
    user.tab("curve")
    source, project = user.folder / "source.xlsx", user.folder / "project.xlsx"
    user.menu("Save the example as a template…", source)
    user.open("curve", source)
    user.menu("Save everything", project)
    before = source.read_bytes(), project.read_bytes()
    user.menu("Save everything as…", source)
    user.menu("Workbook to share, without people…", project)
    assert len(user.messages) == 2
    assert (source.read_bytes(), project.read_bytes()) == before


def test_save_asks_before_replacing_a_workbook_that_someone_else_has_written(user):
    user.example("curve")
    path = user.folder / "project.xlsx"
    user.menu("Save everything", path)
    user.menu("Save everything")
    assert user.messages == []
    path.write_bytes(b"with the dean's notes")
    user.menu("Save everything")
    assert "added to it in Excel" in user.messages[0]
    assert path.read_bytes() == b"with the dean's notes"


@pytest.mark.parametrize("name", AWKWARD)
def test_users_text_stays_text_in_labels_tooltips_the_clipboard_and_the_brief(user, name):
    rows = user.example_rows("audit")
    name_column = next(index for index, cell in enumerate(rows[1]) if isinstance(cell, str) and len(cell) > 5)
    rows[5][name_column], rows[0][-1] = name, f"{name} part"
    user.open("audit", user.write(rows))
    user.session.ask("focus", name)
    settle()
    workspace = user.workspace
    labels = [each for each in workspace.findChildren(QLabel) if name in each.text()]
    assert labels
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in labels)

    user.turn_to(next(page.id for page in user.report.pages if "rows" in page.tables))
    workspace.tables.tabs.choose("rows")
    model = workspace.tables.model
    index = model.index(4, [each.id for each in model.table.columns].index("name"))
    assert (
        QTextDocumentFragment.fromHtml(model.data(index, Qt.ItemDataRole.ToolTipRole)).toPlainText() == name
    )

    workspace.tables.copy_all()
    settle()
    copied = QApplication.clipboard().mimeData()
    assert f"\\@\"'>{html.escape(name)}</td>" in copied.html()
    assert not any(cell.startswith("=") for line in copied.text().splitlines() for cell in line.split("\t"))

    user.menu("PDF report…", user.folder / "brief.pdf")
    assert name in pdf_text(user.folder / "brief.pdf")


def test_a_plot_is_copied_and_saved_as_png_and_svg(user):
    user.example("curve")
    chart = user.workspace.charts.chart
    user.menu("Copy the plot")
    user.menu("Save the plot as PNG…", user.folder / "plot")
    user.menu("Save the plot as SVG…", user.folder / "plot.svg")
    saved = QImage(str(user.folder / "plot.png"))
    assert saved.size() == QApplication.clipboard().image().size()
    rows = range(0, saved.height(), 20)
    assert len({saved.pixel(x, y) for x in range(saved.width()) for y in rows}) > 20
    drawing = ET.parse(user.folder / "plot.svg").getroot()
    assert tr(chart.x.title) in "".join(drawing.itertext())
    assert not drawing.findall(".//{*}image")


def test_the_self_check_passes(tmp_path):
    main = Path(__file__).parents[2] / "main.py"
    command = [sys.executable, main, "--self-check", "--lang", "en"]
    done = subprocess.run(
        command, env=os.environ | {"MERILO_HOME": str(tmp_path)}, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.count("passed")) == (0, 4), done.stderr


@pytest.mark.parametrize("method", METHODS)
def test_the_brief_holds_nothing_of_the_sources_name_or_folder(user, method):
    (user.folder / "Ivanova").mkdir()
    user.open(method, user.write(user.example_rows(method), "Ivanova/Harpists.csv"))
    path = user.folder / "brief.pdf"
    user.menu("PDF report…", path)
    if user.commands.exports.about_people:
        user.menu("Workbook to share, without people…")
    everything = "".join(
        [
            pdf_text(path),
            *PdfReader(path).metadata.values(),
            path.read_bytes().decode("latin-1"),
            *user.proposed,
        ]
    )
    assert "Harpists" not in everything
    assert "Ivanova" not in everything
