"""Input past each limit, read in a process whose memory is capped, since a failure would kill it."""

import json
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from tests.sheets.writers import rewrite_part, write_ods, write_xls, write_xlsb, write_xlsx

ROWS = [["Name", "Score"], *([f"Unit {index}", index * 1.5] for index in range(10))]
READ = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1500 << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from messages import Problem
from sheets.reading import ReadingChoices, read_table
from sheets.source import open_source
try:
    table = read_table(open_source(sys.argv[1]), ReadingChoices())
    print(json.dumps([len(table), *(notice.code for notice in table.notices)]))
except Problem as problem:
    print(json.dumps(problem.code))
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")


def outcome(path):
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", READ, path], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def repeated(rows, columns, gap=""):
    one = 'office:value-type="float" office:value="1"'
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" {one}/>'
    return f'<table:table-row table:number-rows-repeated="{rows}">{gap}{cell}</table:table-row>'


@pytest.mark.parametrize("address", ["XFD1048576", "B1048576", "Z1048576"])
def test_a_stray_cell_in_an_xlsx_corner(tmp_path, address):
    path = write_xlsx(tmp_path / "a.xlsx", ROWS, finish=lambda _, sheet: sheet.write(address, "oops"))
    rewrite_part(path, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(f"A1:{address}".encode(), b"A1"))
    assert outcome(path) == [10, "cells_outside"]


def test_a_formatted_empty_cell_in_the_corner(tmp_path):
    def finish(book, sheet):
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))

    assert outcome(write_xlsx(tmp_path / "a.xlsx", ROWS, finish=finish)) == [10]


def test_a_stray_cell_in_the_corner_of_other_formats(tmp_path):
    rows = dict(enumerate(ROWS))
    assert outcome(write_xls(tmp_path / "a.xls", rows | {65535: {255: 1}})) == [10, "cells_outside"]
    assert outcome(write_xlsb(tmp_path / "a.xlsb", rows | {1048575: {16383: 1}})) == "far_cell"
    down = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>'
    across = '<table:table-cell table:number-columns-repeated="16000"/>'
    assert outcome(write_ods(tmp_path / "a.ods", ROWS, tail=down + repeated(1, 1, across))) == "far_cell"


def test_over_twenty_million_cells(tmp_path):
    assert outcome(write_ods(tmp_path / "a.ods", ROWS, tail=repeated(1_000_000, 21))) == "too_many_cells"
    (tmp_path / "a.csv").write_text(("1," * 20 + "1\n") * 1_000_000)
    assert outcome(tmp_path / "a.csv") == "too_many_cells"


def test_over_twenty_million_cells_with_no_addresses_or_dimensions(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", ROWS)
    tall = (
        b"<row><c><v>1</v></c></row>" * 3000 + b"<row>" + b"<c><v>1</v></c>" * 16000 + b"</row></sheetData>"
    )
    rewrite_part(path, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"</sheetData>", tall))
    assert outcome(path) == "too_many_cells"


def test_a_workbook_that_declares_its_twenty_million_cells(tmp_path):
    path, sheet = write_xlsx(tmp_path / "a.xlsx", ROWS), "xl/worksheets/sheet1.xml"
    data = bytearray(
        rewrite_part(path, sheet, lambda xml: xml.replace(b"A1:B11", b"A1:U1000000")).read_bytes()
    )
    struct.pack_into("<I", data, data.rindex(sheet.encode()) - 22, 700 << 20)
    path.write_bytes(data)
    assert outcome(path) == "too_many_cells"


def test_over_two_gigabytes(tmp_path):
    data = bytearray(write_xlsx(tmp_path / "a.xlsx", ROWS).read_bytes())
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, 3 << 30)
    (tmp_path / "a.xlsx").write_bytes(data)
    assert outcome(tmp_path / "a.xlsx") == "file_too_large"
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(3 << 30)
    assert outcome(tmp_path / "a.csv") == "file_too_large"
