"""Each kind of question that may be left open, from the tables that raise it to a document's caution."""

from dataclasses import replace

import pytest

from projects.dataset import with_open_questions, with_questions_as_warnings
from projects.documents import documents_of
from tables.propose import propose
from tests.tables.building import table
from tests.workbooks import EN, example_result

IDS = range(2200001, 2200031)
NAMES = [
    f"University of {town}" for town in ("Aberdeen", "Bristol", "Cardiff", "Dundee", "Exeter", "Glasgow")
]


def league(year, names, part="Teaching"):
    rows = ([name, 90 - 7 * at, 50 + at * at] for at, name in enumerate(names))
    return table(f"league {year}", ["Institution", "Overall", part], *rows)


def gradebook(absent):
    words = ("неуд.", "удовл.", "хорошо", "отлично", absent)
    rows = ([n, words[n % 5], words[(n + 1) % 5]] for n in IDS)
    return table("marks", ["ID", "Calculus", "History"], *rows)


def repeated():
    marks = table("marks", ["ID", "Mark"], *([n, 40 + n % 50 + at] for n in IDS for at in range(2)))
    return [table("admissions", ["ID", "Total"], *([n, 150 + n % 97] for n in IDS)), marks]


CASES = {
    "counted separately: ": (
        [league(2024, NAMES), league(2025, [*NAMES[:-1], "University of Glasgov"])],
        "institution_year",
    ),
    "other names: Teaching score.": (
        [league(2024, NAMES), league(2025, NAMES, "Teaching score")],
        "institution_year",
    ),
    "counts as no grade": ([gradebook("неявка")], "person"),
    "several rows": (repeated(), "person"),
}


def cautions(method, notices):
    result = example_result(method)
    usual = documents_of(result).outline(EN).cautions
    result = replace(result, table=replace(result.table, notices=(*notices, *result.table.notices)))
    return [each for each in documents_of(result).outline(EN).cautions if each not in usual]


@pytest.mark.parametrize("words", CASES)
def test_a_reader_is_told_once_what_was_assumed_and_never_a_name_among_people(words):
    proposal = propose(*CASES[words])
    noted = with_open_questions(replace(proposal.table, notices=()), proposal)
    (told,) = cautions("index", noted.notices)
    assert words in told
    assert cautions("index", with_questions_as_warnings(noted).notices) == [told]
    (guarded,) = cautions("curve", noted.notices)
    assert not any(word in guarded for word in ("Glasgo", "Teaching", "only in part", "left open"))
