import numpy as np
import pytest

from tables.propose import propose
from tests.tables.building import table, values

OLD, NEW = "Hill School of Engineering", "Lakeside University"
NAMES = [f"School {number}" for number in range(39)]
NUMBERS = np.random.default_rng(0).permutation(9000)[:40] + 1000
CODES = [f"E-U-{number}" for number in NUMBERS]


def stacked(before, after, header="Ref", names=NAMES, steps=()):
    """Two years whose last rows have unlike names."""
    tables = [
        table(f"list_{year}.csv", ["Name", header, "Score"], *zip([*names, last], codes, scores, strict=True))
        for year, last, codes, scores in (
            (2024, OLD, before, np.linspace(90, 20, 40).tolist()),
            (2025, NEW, after, np.linspace(91, 25, 40).tolist()),
        )
    ]
    return propose(tables, "institution_year", steps)


def is_linked(proposal):
    return OLD not in values(proposal.table, "Name")


def test_a_code_proves_unlike_names_one_and_they_can_be_parted():
    proposal = stacked(CODES, CODES)
    assert values(proposal.table, "Name") == [*NAMES, NEW] * 2
    [question] = [each for each in proposal.questions if each.id == "proved1"]
    assert not is_linked(stacked(CODES, CODES, steps=question.choices[0].steps))


def test_a_code_may_change_its_prefix():
    assert is_linked(stacked([f"2-{'AB'[n % 2]}-U-{n}" for n in NUMBERS], CODES))


def test_a_number_is_a_code_only_under_such_a_header():
    numbers = NUMBERS.tolist()
    assert is_linked(stacked(numbers, numbers, "ID"))
    assert not is_linked(stacked(numbers, numbers, "Students"))


@pytest.mark.parametrize("header", ["ID", "Place"])
@pytest.mark.parametrize("form", [int, "R-{:03}".format])
def test_row_numbers_and_places_are_no_codes(header, form):
    counted = [form(number) for number in range(1, 41)]
    assert not is_linked(stacked(counted, counted, header))


def test_codes_that_are_dealt_anew_or_differ_prove_nothing():
    assert not is_linked(stacked(CODES, [*np.roll(CODES[:-1], 1).tolist(), CODES[-1]]))
    assert not is_linked(stacked(CODES, [*CODES[:-1], f"E-C-{NUMBERS[-1]}"]))


def test_a_name_that_two_institutions_share_keeps_its_spelling():
    def year(number, *last):
        rows = zip([*NAMES[:38], *last], CODES, np.linspace(number, 20, 40).tolist(), strict=True)
        return table(f"list_{number}.csv", ["Name", "Ref", "Score"], *rows)

    years = [year(2023, OLD, OLD), year(2024, "Other", OLD), year(2025, "Other", NEW)]
    assert values(propose(years, "institution_year").table, "Name")[38:40] == [OLD, OLD]
