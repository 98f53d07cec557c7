"""What is done in bulk must agree with the plain way of doing it, cell by cell."""

import csv
import io
from random import Random

import numpy as np
import pytest

from algorithms.progress import SILENT
from messages import Problem
from sheets.cells import text as form
from sheets.cells.arrays import Cells
from sheets.cells.numbering import numbered
from sheets.cells.text_store import TextStore
from sheets.formats import delimited
from sheets.formats.even_rows import even_rows

ATOMS = [
    *"0019.,- \0",
    "12",
    "345",
    "00",
    "n/a",
    "No",
    " data",
    "нет",
    "*",
    "¹",
    "Иванов",
    "x",
    "over ",
    "\u200b",
    "}",
    "｝",
    "Sept. ",
    "марта ",
    "2020",
]


def test_cells_are_read_as_each_would_be_alone():
    random = Random(0)
    texts = ["".join(random.choices(ATOMS, k=random.randrange(7))) for _ in range(20_000)]
    for _ in range(20_000):
        whole, decimals = (str(random.getrandbits(120))[-random.randint(1, most) :] for most in (16, 31))
        texts.append(random.choice(("", "-")) + whole + random.choice(".,") + decimals)
        texts.append(repr(random.uniform(-1, 1) * 10 ** random.randint(-3, 14)))
    # Half-way between two floats, and just beside it.
    texts += [f"{2**47 + at / 64:.{places}f}" for at in range(64) for places in (2, 3, 6)]
    for batch in (texts, [text for text in texts if not {*"}｝"} & {*text}], texts[:20_000:400]):
        cells, alone = Cells.of(batch), list(map(form.read_text, batch))
        assert cells.forms.tolist() == [cell.form for cell in alone]
        np.testing.assert_array_equal(cells.numbers, [cell.value for cell in alone])


def outcome(text):
    try:
        grid = delimited.read_delimited(text, ";", SILENT)
    except Problem as problem:
        return problem.code, repr(problem.text)
    cells = grid.cells
    return (
        cells.forms.tolist(),
        cells.texts(cells.filled),
        repr(cells.numbers.tolist()),
        list(grid.dialect.widths),
    )


def test_lines_are_split_as_the_csv_module_splits_them(monkeypatch):
    random = Random(0)
    usual = ["", "1,5", "-2", "Имя", '"a;b"', '""', '"7"', '"a ""b"""', " 3", '  "c"', '="007"', " "]
    odd = [
        '"',
        'a"b',
        'a""b',
        '"a"b',
        '"a" ',
        '"a\nb"',
        '"a"b"c"',
        '"""',
        "\r",
        ";",
        '"1;""2"";3"',
        "\n",
        '"a" "b"',
    ]
    texts = []
    for _ in range(1500):
        fields = usual + [""] * random.choice((0, 20)) + random.sample(odd, random.randrange(3))
        lines = (";".join(random.choices(fields, k=3)) for _ in range(random.randint(1, 6)))
        texts.append(random.choice(("\n", "\r\n")).join(lines) + random.choice(("", "\n")))
    monkeypatch.setattr(delimited, "_PIECE", 20)
    in_bulk = list(map(outcome, texts))
    monkeypatch.setattr(delimited, "_PIECE", 1000)
    monkeypatch.setattr(delimited, "even_rows", lambda *_: None)
    for text, found in zip(texts, in_bulk, strict=True):
        assert found == outcome(text), text


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL])
def test_usual_quoting_is_split_in_bulk(quoting):
    text = io.StringIO()
    csv.writer(text, quoting=quoting).writerows([['ООО "Заря"', 1.5], ["Lee, Ann", -2]])
    cells = even_rows(text.getvalue(), ",", TextStore())
    assert cells[:, 0].texts(...) == ['ООО "Заря"', "Lee, Ann"]
    assert cells.numbers[:, 1].tolist() == [1.5, -2]


def test_labels_that_differ_in_one_byte_stay_apart():
    random = Random(0)
    stems = ["я" * 3, "a" * 7, "a" * 8, "a" * 127, "я" * 64, "a" * 300]
    labels = [f"{random.choice(stems)}{random.randrange(random.choice((3, 9000)))}" for _ in range(30_000)]
    text = "".join(f"{label};1\n" for label in labels)
    codes, texts = delimited.read_delimited(text, ";", SILENT).cells[:, 0].distinct()
    assert texts == list(dict.fromkeys(labels))
    assert [texts[code] for code in codes] == labels


@pytest.mark.parametrize("texts", [[], ["a"], ["b", "a", "c"], ["b", "", "b", "a", ""]])
def test_texts_are_numbered_in_order_of_appearance(texts):
    codes, distinct = numbered(texts)
    assert (distinct, [distinct[code] for code in codes]) == (list(dict.fromkeys(texts)), texts)


def test_cells_keep_their_texts_when_moved_to_another_sheet():
    cells = Cells.of(["North", "7", None, "South"])
    cells[1:] = Cells.of(["South", "1,50", "East"])
    assert [cells.text(row) for row in range(4)] == ["North", "South", "1,50", "East"]


def test_texts_that_share_a_hash_stay_apart():
    class Colliding(str):
        def __hash__(self):
            return 1

    codes, texts = numbered(list(map(Colliding, "abacb")))
    assert (codes.tolist(), texts) == ([0, 1, 0, 2, 1], ["a", "b", "c"])
