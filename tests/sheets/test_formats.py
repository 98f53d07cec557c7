import datetime
import re
import shutil
import subprocess
import threading
from itertools import pairwise

import pytest

from algorithms.progress import Cancelled, Progress
from messages import LANGUAGES, Problem
from sheets.formats import workbook
from sheets.reading import ReadingChoices, read_table
from sheets.source import open_source, pasted_source
from tests.sheets.writers import (
    WORKBOOK_WRITERS,
    english,
    from_file,
    notices,
    records,
    rewrite_part,
    values,
    write_compound,
    write_csv,
    write_ods,
    write_xls,
    write_xlsx,
    write_zip,
)

ROWS = [["Вуз", "Балл", "Места"], ["Северный", 0.9, 120], ["Озёрный", 12.25, 3400], ["Горный", -3.5, 7]]
SHEET = "xl/worksheets/sheet1.xml"


def refusal(path, **choices):
    with pytest.raises(Problem) as caught:
        from_file(path, **choices)
    return caught.value.code, english(caught.value.text)


def from_text(tmp_path, text, encoding="utf-8", **choices):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    return from_file(tmp_path / "a.csv", **choices)


@pytest.mark.parametrize("suffix", WORKBOOK_WRITERS)
def test_workbooks_keep_values_addresses_merges_and_hidden_rows(tmp_path, suffix):
    rows = [
        [],
        [None, "Вуз", "Приём", None],
        [None, None, "Балл", "Места"],
        *([None, *row] for row in ROWS[1:]),
    ]
    path = WORKBOOK_WRITERS[suffix](tmp_path / f"a.{suffix}", rows, [(1, 1, 2, 1), (1, 2, 1, 3)], hidden=[4])
    table = from_file(path)
    assert table.names == ("Вуз", "Приём Балл", "Приём Места")
    assert records(table) == ROWS[1:]
    assert table.address(1, "Приём Балл") == "Data!C5"
    assert notices(table)["hidden_rows"].endswith("Data!5.")


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_workbooks_saved_by_libreoffice(tmp_path, suffix):
    path = write_xlsx(tmp_path / "a.xlsx", ROWS, hidden=[2])
    profile = f"-env:UserInstallation={(tmp_path.parent / 'office').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", suffix, path], cwd=tmp_path, check=True)
    table = from_file(path.with_suffix(f".{suffix}"))
    assert records(table) == ROWS[1:]
    assert notices(table)["hidden_rows"].endswith("Data!3.")


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_files(tmp_path, separator, encoding, newline):
    table = from_file(write_csv(tmp_path / "a.csv", ROWS, separator, encoding, newline))
    assert [list(table.names), *records(table)] == ROWS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Вуз;Балл\nМГУ;1,5\n", "cp1251"),
        ("name;x\nСеверный;1\n", "cp1251"),
        ("Город;Место\nЁлкино;2\n", "cp1251"),
        ("Name;Wert\nMünchen;1,5\n", "cp1252"),
        ("name,x\nSão Paulo,2\n", "cp1252"),
        ("Pays;Coût\nCôte d’Ivoire;12 €\n", "cp1252"),
    ],
)
def test_short_files_in_windows_encodings(tmp_path, text, encoding):
    assert records(from_text(tmp_path, text, encoding))[0][0] == re.split("[;,]", text.split("\n")[1])[0]


@pytest.mark.parametrize("rows", [5, 120, 3000])
def test_utf_8_with_one_accented_name(tmp_path, rows):
    lines = "".join(f"Student {at},Economics,{at * 7 % 300}.0,{at % 90}.5\n" for at in range(rows))
    table = from_text(tmp_path, f"Name,Faculty,Entrance,Grade\nÜbëlé Cöllègé,Law,210.0,73.1\n{lines}")
    assert values(table, "Name")[0] == "Übëlé Cöllègé"


@pytest.mark.parametrize("name", ["酵铃醇蛊" * 4, "兢厚攻吧", "Nune 👨\u200d🔬 ✅", "37 ℃ 49 µm 86 ㎡"])
@pytest.mark.parametrize("every", [2, 40])
def test_valid_utf_8_is_never_taken_for_a_code_page(tmp_path, name, every):
    names = [name if at % every == 1 else "Law" for at in range(40)]
    lines = "".join(f"S{at},{faculty},{150 + at}\n" for at, faculty in enumerate(names))
    table = from_text(tmp_path, f"ID,Faculty,Score\n{lines}")
    assert (values(table, "Faculty"), notices(table)) == (names, {})


@pytest.mark.parametrize("encoding", ["utf_8", "cp1251"])
def test_the_first_russian_word_may_come_late(tmp_path, encoding):
    path = tmp_path / "a.csv"
    path.write_bytes(("Name,Score\n" + f"{'x' * 300},5\n" * 1000 + "Уфа,4\n").encode(encoding))
    table = read_table(open_source(path, language=LANGUAGES["ru"]), ReadingChoices())
    assert values(table, "Name")[-1] == "Уфа"


@pytest.mark.parametrize("encoding", ["utf_16_le", "utf_16_be"])
def test_utf_16_with_no_byte_order_mark(tmp_path, encoding):
    table = from_text(tmp_path, "Name,Score\n" + "Уфа,4\nLakeside,5\n" * 5, encoding)
    assert records(table)[:2] == [["Уфа", 4], ["Lakeside", 5]]


@pytest.mark.parametrize("word", ["Итого", "Вуз", "н/д", "Казань"])
def test_a_lone_russian_word_is_never_garbled_in_silence(tmp_path, word):
    text = "Name,Faculty,Grade\n" + "".join(f"Student {at},Economics,{at}.5\n" for at in range(40))
    text += f"Student 40,{word},3\n"
    table = from_text(tmp_path, text, "cp1251")
    assert ("guessed_encoding" in notices(table)) == any("À" <= c <= "ÿ" for c in str(records(table)))
    assert "guessed_encoding" not in notices(from_file(tmp_path / "a.csv", encoding="cp1252"))


def test_encoding_and_separator_can_be_chosen(tmp_path):
    (tmp_path / "a.csv").write_bytes("Год ВРП\n2020 5\n".encode("cp1251"))
    assert from_file(tmp_path / "a.csv", encoding="cp1251", separator=" ").names == ("Год", "ВРП")
    assert refusal(tmp_path / "a.csv", encoding="utf_8")[0] == "unknown_encoding"


def test_pasted_cells():
    text = 'Вуз\t"Балл\nитоговый"\r\nСеверный, филиал\t0,9\r\nОзёрный\t1\u00a0200,5\r\n'
    table = read_table(pasted_source(text), ReadingChoices())
    assert table.names == ("Вуз", "Балл итоговый")
    assert records(table) == [["Северный, филиал", 0.9], ["Озёрный", 1200.5]]
    with pytest.raises(Problem, match="nothing_pasted"):
        pasted_source(" \n")


def test_a_space_is_never_the_separator(tmp_path):
    table = from_text(tmp_path, "Full name\nNorthern State\nLakeside College\nHighland Academy\n")
    assert values(table, "Full name") == ["Northern State", "Lakeside College", "Highland Academy"]
    assert from_text(tmp_path, "Full name, Mean score\nNorthern State, 1.5\n").names == (
        "Full name",
        "Mean score",
    )


def test_decimal_commas_are_not_taken_for_separators(tmp_path):
    assert records(from_text(tmp_path, "Балл, средний;Доля, %\n1,5;2,5\n3,5;4,5\n")) == [
        [1.5, 2.5],
        [3.5, 4.5],
    ]
    assert records(from_text(tmp_path, "Балл\n1,5\n2,5\n")) == [[1.5], [2.5]]


def test_a_declared_separator_keeps_line_numbers(tmp_path):
    table = from_text(tmp_path, "sep=;\nname;a,b\nx;1\n")
    assert table.names == ("name", "a,b")
    assert table.address(0, "a,b") == "B3"


def test_a_hash_in_a_header_is_no_comment(tmp_path):
    table = from_text(tmp_path, "#,Name,# of students\n1,North #2,30\n2,South,45\n")
    assert table.names == ("#", "Name", "# of students")
    assert records(table)[0] == [1, "North #2", 30]


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("name,a,b\nx,1,2\nUniversity of Y, North,3,4\nz,5,6\n", "ragged_row", "Row 3 has 4 cells"),
        ("name,a,\nx,1,\ny, North,2,\nz,3,\n", "ragged_row", "Row 3 has 4 cells"),
        ("name,a\nx,1,5\ny,2,5\n", "ragged_row", "Row 2 has 3 cells"),
        ('name,a,b\nx,1,2\n"y,3,4\nz,5,6\nw,7,8\n', "open_quote", "line 3"),
        ('name,a,b\nx,1,2\n"y,3,4\nz,5,6\n"w",7,8\n', "open_quote", "line 3"),
        ("name,a,b\n", "no_data", "row 1"),
        ("name,a\nx\0,1\n" + "y,2\n" * 30, "not_a_table", "Line 2"),
        ("a" * 200_000, "line_too_long", "Line 1"),
        ("1," * 20_000, "too_many_columns", "16,384"),
    ],
    ids=lambda value: value[:12],
)
def test_broken_text_is_refused_by_line(tmp_path, text, code, words):
    (tmp_path / "a.csv").write_text(text)
    found, message = refusal(tmp_path / "a.csv")
    assert (found, words in message) == (code, True)


def test_an_odd_short_row_is_reported(tmp_path):
    assert ": 3." in notices(from_text(tmp_path, "n,a,b\nw,1,2\nx,3\ny,5,6\nz,7,8\n"))["short_rows"]


def test_a_text_file_cut_in_mid_row_loses_only_that_row(tmp_path):
    table = from_text(tmp_path, "name,a,b\nx,10,20\ny,30,40\nz,5")
    assert records(table) == [["x", 10, 20], ["y", 30, 40]]
    assert "row 4" in notices(table)["cut_off"]


def test_the_content_decides_the_format_and_the_path_may_be_cyrillic(tmp_path):
    folder = tmp_path / "Мои отчёты"
    folder.mkdir()
    for name in ("рейтинг.xls", "рейтинг.csv", "рейтинг.xlsm"):
        assert records(from_file(write_xlsx(folder / name, ROWS))) == ROWS[1:]
    assert records(from_file(write_csv(folder / "текст.xlsx", ROWS))) == ROWS[1:]


def test_the_file_is_read_once_and_left_free(tmp_path):
    source = open_source(write_xlsx(tmp_path / "a.xlsx", {"One": ROWS, "Two": ROWS[:3]}))
    source.path.unlink()
    assert len(read_table(source, ReadingChoices(sheet="Two"))) == 2
    assert source.grid("Two", ReadingChoices()) is source.grid("Two", ReadingChoices(header_row=2))
    assert list(source.raw_rows("One")) == ROWS


@pytest.mark.parametrize("stored", ["A1", "A1:B2", "A1:XFD1048576"])
def test_wrong_stored_dimensions(tmp_path, stored):
    path = write_xlsx(tmp_path / "a.xlsx", ROWS)
    rewrite_part(path, SHEET, lambda xml: xml.replace(b'ref="A1:C4"', f'ref="{stored}"'.encode()))
    assert records(from_file(path)) == ROWS[1:]


def test_cells_with_no_addresses(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", ROWS)
    rewrite_part(path, SHEET, lambda xml: re.sub(rb' r="\w+"', b"", xml))
    assert records(from_file(path)) == ROWS[1:]


def test_a_filter_on_row_one(tmp_path):
    path = write_xlsx(
        tmp_path / "a.xlsx", ROWS, hidden=[2], finish=lambda _, sheet: sheet.autofilter("A1:C4")
    )
    table = from_file(path)
    assert [list(table.names), *records(table)] == ROWS
    assert "hidden_rows" in notices(table)


def test_formulas_errors_dates_and_number_formats(tmp_path):
    def finish(book, sheet):
        sheet.write_formula("B2", "=1/4", value=0.25)
        sheet.write_formula("B3", "=1/0", value="#DIV/0!")
        sheet.write_formula("B4", "=2+2", value="")
        sheet.write_number("B5", 0.1 + 0.2 + 1e-12, book.add_format({"num_format": "0.0"}))
        sheet.write_column("A2", [7, 12, 345, 1000], book.add_format({"num_format": "0000"}))

    days = [[None, None, datetime.date(2020 + year, 1, 1), bool(year % 2)] for year in range(4)]
    table = from_file(
        write_xlsx(tmp_path / "a.xlsx", [["Code", "Value", "As of", "Flag"], *days], finish=finish)
    )
    assert values(table, "Value") == [0.25, None, None, 0.300000000001]
    assert values(table, "Code") == ["0007", "0012", "0345", "1000"]
    assert values(table, "As of") == ["2020", "2021", "2022", "2023"]
    assert values(table, "Flag") == ["FALSE", "TRUE", "FALSE", "TRUE"]
    assert (
        "1 formula has no stored result and counts as missing: Data!B4."
        in notices(table)["uncalculated_formulas"]
    )


def test_a_sheet_of_formulas_that_were_never_calculated(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    for row in (["Name", "A", "Twice"], ["x", 1, "=B2*2"], ["y", 2, "=B3*2"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert "Sheet!C2, Sheet!C3" in notices(from_file(tmp_path / "a.xlsx"))["uncalculated_formulas"]


@pytest.mark.parametrize("suffix", WORKBOOK_WRITERS)
def test_truncated_workbooks(tmp_path, suffix):
    path = WORKBOOK_WRITERS[suffix](tmp_path / f"a.{suffix}", ROWS)
    whole = path.read_bytes()
    for size in (10, 600, len(whole) * 2 // 3):
        path.write_bytes(whole[:size])
        assert refusal(path)[0] == "damaged_file"


def test_a_damaged_sheet_inside_a_sound_archive(tmp_path):
    path = rewrite_part(
        write_xlsx(tmp_path / "a.xlsx", ROWS), SHEET, lambda xml: xml[: xml.index(b'<c r="B3"')]
    )
    assert refusal(path)[0] == "damaged_file"


def test_encrypted_workbooks(tmp_path):
    paths = (
        write_compound(tmp_path / "a.xlsx", "EncryptedPackage", b"secret"),
        write_xls(tmp_path / "a.xls", ROWS, password=True),
        write_ods(tmp_path / "a.ods", ROWS, manifest="<manifest:encryption-data/>"),
    )
    assert [refusal(path)[0] for path in paths] == ["encrypted_file"] * 3


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"\x89PNG\r\n", "picture"),
        (b"Rar!\x1a", "archive"),
        (b"\n<html><table>", "web page"),
        (bytes(range(256)), "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_named_for_what_they_are(tmp_path, content, words):
    (tmp_path / "a.xlsx").write_bytes(content)
    assert words in refusal(tmp_path / "a.xlsx")[1]


def test_documents_archives_folders_and_absent_files(tmp_path):
    assert "text document" in refusal(write_zip(tmp_path / "a.xlsx", {"word/document.xml": ""}))[1]
    assert "text document" in refusal(write_compound(tmp_path / "a.xls", "WordDocument", b""))[1]
    assert "archive" in refusal(write_zip(tmp_path / "b.xlsx", {"table.csv": "a,b"}))[1]
    assert refusal(write_xlsx(tmp_path / "c.xlsx", []))[0] == "empty_sheet"
    assert refusal(tmp_path)[0] == "not_a_file"
    assert refusal(tmp_path / "none.csv")[0] == "no_such_file"


def test_cancel_does_not_wait_for_calamine(tmp_path, monkeypatch):
    source = open_source(write_xlsx(tmp_path / "a.xlsx", ROWS))
    entered, release = threading.Event(), threading.Event()
    load = workbook.Workbook._sheet

    def slow(*arguments):
        entered.set()
        release.wait(30)
        return load(*arguments)

    def listener(*_):
        if entered.is_set():
            raise Cancelled

    monkeypatch.setattr(workbook.Workbook, "_sheet", slow)
    with pytest.raises(Cancelled):
        read_table(source, ReadingChoices(), Progress(listener))
    assert any(thread.name == "calamine" for thread in threading.enumerate())
    release.set()
    assert records(read_table(source, ReadingChoices())) == ROWS[1:]


def test_progress_only_goes_forward(tmp_path):
    rows = [ROWS[0], *([f"Вуз {index}", index / 8, index] for index in range(30_000))]
    shares = []
    source = open_source(write_csv(tmp_path / "a.csv", rows))
    read_table(source, ReadingChoices(), Progress(lambda share, _: shares.append(share)))
    assert len(shares) > 10
    assert all(0 <= before <= after + 1e-9 <= 1.001 for before, after in pairwise(shares))
