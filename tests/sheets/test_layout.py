import pytest

from messages import Problem
from sheets.layout.skipped import describe
from sheets.preview import preview
from sheets.reading import ReadingChoices, read_table
from sheets.source import book_source, open_source, pasted_source, rows_source
from tests.sheets.writers import english, from_file, from_rows, notices, records, values, write_xlsx

HEADER = ["Name", "Teaching", "Research", "Overall"]
DATA = [
    ["Northern State", 91.5, 88.0, 90.1],
    ["Lakeside", 85.2, 90.5, 87.3],
    ["Riverside", 58.0, 49.9, 54.8],
    ["Highland", 41.3, 55.5, 47.0],
    ["Eastern", 39.8, 30.2, 36.0],
    ["Western", 25.1, 22.4, 24.0],
]


def skipped(table):
    return [(run.first + 1, run.code) for run in table.skipped if run.code != "empty"]


@pytest.mark.parametrize(
    "above",
    [
        [["League table 2024"]],
        [[None, None, "League table 2024"], []],
        [["Source:", "Ministry"], ["Year", 2024], []],
        [["League table", None, None, "2024-05-01"]],
        [["Title"], [None, "Teaching", 0.6], [None, "Research", 0.4], ["Top 6"]],
        [["Weights", 0.6, 0.4, 1]],
        [[]] * 40,
    ],
)
def test_what_stands_above_the_header(above):
    table = from_rows([*above, HEADER, *DATA])
    assert [list(table.names), *records(table)] == [HEADER, *DATA]
    assert table.address(0, "Teaching") == f"B{len(above) + 2}"


def test_notes_above_a_narrow_table():
    table = from_rows([["Prepared by", "Planning office"], [], *(row[:2] for row in (HEADER, *DATA))])
    assert (table.names, len(table)) == (("Name", "Teaching"), 6)


@pytest.mark.parametrize(
    "below",
    [
        [["Source: Ministry"]],
        [["1) Estimated."], ["2) Revised."]],
        [[], ["Last updated:", "2024-05-01"]],
        [[], ["Head of office", None, "(signature)"]],
        [[], ["Number of universities", 6]],
        [[None, None, "Page 1 of 1"]],
        [["-----", "-----", "-----", "-----"], ["* Provisional"]],
    ],
)
def test_what_stands_below_the_table(below):
    assert records(from_rows([HEADER, *DATA, *below])) == DATA


def test_a_sparse_row_after_a_gap_is_no_note_while_data_follows():
    assert len(from_rows([HEADER, *DATA[:5], [], ["Southern", 4], DATA[5]])) == 7


def test_empty_rows_and_columns_headings_and_repeated_headers():
    rows = [
        HEADER,
        ["Group one"],
        *DATA[:2],
        [],
        ["Group two:"],
        *DATA[2:4],
        ["NAME ", *HEADER[1:]],
        *DATA[4:],
    ]
    table = from_rows([[None, *row[:2], None, *row[2:]] for row in rows])
    assert [list(table.names), *records(table)] == [HEADER, *DATA]
    assert skipped(table) == [(2, "heading"), (6, "heading"), (9, "repeated_header")]
    assert table.address(5, "Overall") == "F11"


@pytest.mark.parametrize("merged", [True, False])
def test_a_header_over_several_rows(tmp_path, merged):
    header = [["Name", "Reputation", None, "Citations", None], [None, "Score", "Rank", "Score", "Rank"]]
    merges = [(0, 0, 1, 0), (0, 1, 0, 2), (0, 3, 0, 4)] if merged else []
    table = from_file(write_xlsx(tmp_path / "a.xlsx", [*header, *([*row, 4] for row in DATA)], merges))
    assert table.names == ("Name", "Reputation Score", "Reputation Rank", "Citations Score", "Citations Rank")
    assert len(table) == 6


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ([HEADER, [None, "%", "%", "points"]], ("Name", "Teaching %", "Research %", "Overall points")),
        ([HEADER, [None, "-", "-", "-"]], tuple(HEADER)),
        ([HEADER, [1, 2, 3, 4]], tuple(HEADER)),
        ([HEADER, ["А", 1, 2, 3]], tuple(HEADER)),
        ([[None, 2019, 2020, 2021]], ("Column A", "2019", "2020", "2021")),
        (
            [["Name", "Income"], [None, 2019, 2020, 2021]],
            ("Name", "Income 2019", "Income 2020", "Income 2021"),
        ),
        ([["Name", 1, 2, 3]], ("Name", "1", "2", "3")),
        ([["Place", "0-4", "5-9", "10+"]], ("Place", "0-4", "5-9", "10+")),
        ([["Name", "Score", "score", "Score (2)"]], ("Name", "Score", "score (3)", "Score (2)")),
        ([["Вуз", None, None, "Итог"]], ("Вуз", "Столбец B", "Столбец C", "Итог")),
    ],
)
def test_headers(header, names):
    table = from_rows([*header, *DATA])
    assert (table.names, records(table)) == (names, DATA)


@pytest.mark.parametrize(
    "first",
    [
        ["A", 1, 2, 3],
        ["Southern", 2000, 1990, 2010],
        ["Southern", "n/a", "n/a", "n/a"],
        ["Southern", "absent", "absent", "absent"],
        ["Southern", "ill", "ill", "ill"],
        ["Southern", "ill", 5, 6],
        [None, 4, None, None],
    ],
)
def test_an_odd_first_row_is_still_data(first):
    table = from_rows([HEADER, first, *DATA])
    assert (list(table.names), len(table)) == (HEADER, 7)


def test_a_table_of_words_and_a_table_with_no_header():
    answers = [["Survey"], ["Sleep", "Mood"], ["Good", "None"], ["Average", "Often"], ["Poor", None]]
    assert records(from_rows(answers)) == answers[2:]
    table = from_rows(DATA)
    assert (records(table), list(notices(table))) == (DATA, ["no_header"])


def test_a_label_merged_down_belongs_to_each_row(tmp_path):
    rows = [["Faculty", *HEADER], *([{0: "Arts", 3: "Law"}.get(at), *row] for at, row in enumerate(DATA))]
    table = from_file(write_xlsx(tmp_path / "a.xlsx", rows, [(1, 0, 3, 0), (4, 0, 6, 0)]))
    assert values(table, "Faculty") == ["Arts"] * 3 + ["Law"] * 3


def test_a_second_table_is_not_mixed_in():
    rows = [
        HEADER,
        *DATA,
        [],
        ["Budget"],
        ["Item", "Plan", "Fact", "Gap"],
        ["Staff", 7, 9, 2],
        ["Rent", 3, 4, 1],
    ]
    table = from_rows(rows)
    assert records(table) == DATA
    assert "row 10" in notices(table)["other_table"]
    assert records(from_rows(rows, header_row=10)) == rows[10:]


@pytest.mark.parametrize(
    "label",
    [
        "Итого",
        "ИТОГО:",
        "Всего по региону",
        "Total",
        "Grand Total",
        "World",
        "Average",
        "Lakeside Total",
        None,
    ],
)
def test_totals_are_set_aside_and_brought_back(label):
    total = [label, *(sum(row[at] for row in DATA) for at in (1, 2, 3))]
    table = from_rows([HEADER, *DATA, total])
    assert (records(table), skipped(table)) == (DATA, [(8, "total")])
    assert "totals_set_aside" in notices(table)
    assert len(from_rows([HEADER, *DATA, total], keep_totals=True)) == 7
    assert len(from_rows([HEADER, *DATA, total], kept_rows=(("", 8),))) == 7


@pytest.mark.parametrize(
    "name",
    [
        "Total Quality Institute",
        "World Maritime Academy",
        "Университет мировых цивилизаций",
        "Южный федеральный университет",
        "Институт Российской Федерации",
        "Всеволожский район",
        "Итоговый колледж",
        "South Africa",
        "Central African Republic",
        "Russian Federation",
        "Россия",
        "Центральный",
        "Energy Total",
    ],
)
def test_an_honest_row_is_no_total(name):
    assert len(from_rows([HEADER, *DATA, [name, 1.5, 2.5, 2.0]])) == 7


def test_answers_and_attributes_are_no_totals():
    answers = ["Average", "Среднее", "South Asia", "World", "Центральный федеральный округ", "Total"]
    rows = [["Name", "Answer", "Score"], *([f"Unit {at}", answers[at % 6], at % 7] for at in range(30))]
    assert len(from_rows(rows)) == 30
    unnamed = [["Rating", "Score"], *([("Good", "Average", "Poor")[at % 3], at % 7] for at in range(30))]
    assert len(from_rows(unnamed)) == 30


def test_districts_are_totals_among_regions_but_not_among_districts():
    districts = [[f"{name} федеральный округ", at] for at, name in enumerate(("Южный", "Уральский"))]
    regions = [[f"{name} область", 3.5] for name in ("Озёрная", "Горная", "Лесная", "Речная")]
    top = [["Регион", "Балл"], ["Российская Федерация", 9]]
    assert records(from_rows([*top, *districts, *regions])) == regions
    assert records(from_rows([*top, *districts])) == districts


def test_every_guess_about_rows_can_be_corrected():
    rows = [["Title"], HEADER, *DATA]
    assert records(from_rows(rows, last_row=5, dropped_rows=(("", 4),))) == [DATA[0], DATA[2]]
    assert from_rows(rows, header_row=2, header_height=2).names[1] == "Teaching 91.5"
    assert records(from_rows(rows, header_row=4, header_height=0)) == DATA[1:]
    for wrong in ({"header_row": 0}, {"header_row": 99}, {"decimal_mark": "x"}, {"last_row": 1}):
        with pytest.raises(Problem):
            from_rows(rows, **wrong)


BOOK = {
    "Start": [["No.", "Table"], *([at, f"Scores of group {at}"] for at in range(1, 20))],
    "Notes": [HEADER, *DATA, *DATA],
    "Blank": [],
    "Arts": [HEADER, *DATA],
    "Law": [["Law schools"], ["Overall", "name", "Bar exam"], [50, "Coastal", 70], [40, "Inland", 65]],
}


def test_the_sheet_with_the_table_is_found():
    table = read_table(book_source("book", BOOK), ReadingChoices())
    assert table.address(0, "Name") == "Arts!A2"
    assert "Not read: Start, Notes, Blank, Law" in notices(table)["sheets_not_read"]
    with pytest.raises(Problem, match="no_such_sheet"):
        read_table(book_source("book", BOOK), ReadingChoices(sheet="Music"))


def test_a_hidden_sheet_is_not_guessed(tmp_path):
    def finish(book, sheet):
        sheet.activate()
        book.worksheets()[0].hide()

    path = write_xlsx(
        tmp_path / "a.xlsx", {"Old": [HEADER, *DATA], "New": [HEADER, *DATA[:3]]}, finish=finish
    )
    assert (len(from_file(path)), len(from_file(path, sheet="old"))) == (3, 6)


@pytest.mark.parametrize("choices", [ReadingChoices(all_sheets=True), ReadingChoices(sheets=("Arts", "Law"))])
def test_sheets_are_stacked_by_column_name(choices):
    table = read_table(book_source("book", BOOK), choices)
    assert (table.names, table.sheet_column) == (("Sheet", *HEADER, "Bar exam"), "Sheet")
    assert records(table)[-1] == ["Law", "Inland", None, None, 40, 65]
    assert [table.address(7, name) for name in ("Overall", "Teaching")] == ["Law!A4", "Law!4:4"]


def test_the_preview_shows_roles_reasons_and_guesses():
    source = pasted_source("League\nName;Score;Year\nNorth;1,50;2020\nSouth;2,5;2020\nИтого;4;\n\n* note\n")
    shown = preview(source, ReadingChoices())
    roles = ["skipped", "header", "data", "data", "total", "skipped", "skipped"]
    assert [shown.role(row) for row in range(shown.height)] == roles
    assert (shown.width, shown.cell_text(2, 1), shown.reason(2)) == (3, "1,50", None)
    assert english(shown.reason(6)) == "a note below the table"
    assert english(describe(shown.skipped[1])) == "Row 5: a total of other rows (“Итого”)"
    assert english(shown.summary) == "Rows used: 2. Totals set aside: 1. Other rows left out: 2."
    assert [column.kind for column in shown.columns] == ["text", "number", "period"]
    expected = {"header_row": 2, "header_height": 1, "last_row": 4, "decimal_mark": ",", "separator": ";"}
    assert shown.guessed == ReadingChoices(sheet="", **expected)
    assert records(read_table(source, shown.guessed)) == records(read_table(source, ReadingChoices()))


@pytest.mark.parametrize(("row", "count"), [(0, 6), (2, 5), (7, 7)])
def test_a_click_switches_a_row_and_a_second_click_undoes_it(row, count):
    source = rows_source("test", [HEADER, *DATA, ["Total", 1, 2, 3]])
    once = preview(source, ReadingChoices()).toggled(ReadingChoices(), row)
    assert len(read_table(source, once)) == count
    assert preview(source, once).toggled(once, row) == ReadingChoices()


def test_the_preview_works_when_reading_fails(tmp_path):
    ragged = preview(pasted_source("a,b\n1,2\n3,4,5\n6,7\n"), ReadingChoices())
    assert (ragged.height, "Row 3" in english(ragged.problem)) == (4, True)
    lost = preview(book_source("book", BOOK), ReadingChoices(sheet="Music"))
    assert (lost.sheet, "Music" in english(lost.problem)) == ("Arts", True)
    blank = preview(book_source("book", BOOK), ReadingChoices(), sheet="Blank")
    assert (blank.height, blank.used_sheets) == (0, ("Arts",))
    (tmp_path / "a.csv").write_bytes("Вуз;Балл\n".encode("cp1251"))
    assert preview(open_source(tmp_path / "a.csv"), ReadingChoices(encoding="utf_8")).problem


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (";exam;test\nA;ill;away\nB;4;5\nC;3;4\nD;5;5", ("Column A", "exam", "test"), 4),
        ("name;mark;test\nA;зачет;отл\nB;4;5\nC;3;4\nD;5;5", ("name", "mark", "test"), 4),
        ("name;sat;sat\nA;1900;2000\nB;1400;1500\nC;1300;1400\nD;1500;1500", ("name", "sat", "sat (2)"), 4),
        ("name;a;b\nA;1;2\nB;1;2\n\nC;1900;2000\n\nD;ill;ill\nE;3;4", ("name", "a", "b"), 5),
        (",name,x\n0,A,1.5\n1,B,2.5\n2,C,3", ("Column A", "name", "x"), 3),
        ("name;a;b\nA;1;1\nB;1;2\nC;2;1\nD;1;1\nE;5;5", ("name", "a", "b"), 5),
        ("name;indicator;a\nA;Total;3\nA;Urban;1\nB;Total;5\nB;Urban;2", ("name", "indicator", "a"), 4),
        ("name;a\nGroup one;\nA;1\nB;2\nGroup two;\nC;3", ("name", "a"), 3),
        ("name;Exam;\n\n;max;max\nA;1;2\nB;2;3", ("name", "Exam max", "Exam max (2)"), 2),
    ],
)
def test_rows_that_look_like_something_else(text, names, rows):
    table = read_table(pasted_source(text), ReadingChoices())
    assert (table.names, len(table)) == (names, rows)


STUDENTS = [[f"S{100 + at}", ("Law", "Physics")[at % 2], 200 + at] for at in range(8)]


def test_a_second_header_row_names_what_the_first_left_unnamed():
    table = from_rows([["Details", None, "Values"], ["Student ID", "Faculty", "Entrance score"], *STUDENTS])
    assert table.names == ("Details Student ID", "Details Faculty", "Values Entrance score")
    assert records(table) == STUDENTS


@pytest.mark.parametrize("first", [["S099", "Music", "withheld"], ["Guest student", "Law", "withheld"]])
def test_a_first_row_of_words_under_an_unnamed_column_stays_data(first):
    table = from_rows([["Code", None, "Score"], first, *STUDENTS])
    assert values(table, "Code")[0] == first[0]
