import numpy as np

from tables.propose import propose
from tests.tables.building import table, values

ROWS = 200
RANDOM = np.random.default_rng(0)
NAMES = [f"School {number}" for number in range(ROWS)]
SCORES = RANDOM.uniform(10, 90, (8, ROWS)).round(1)
COUNTRIES = [("France", "Japan", "Chile")[number % 3] for number in range(ROWS)]


def year(number, **columns):
    cells = zip(NAMES, *(np.asarray(column).tolist() for column in columns.values()), strict=True)
    return table(f"list_{number}.csv", ["Name", *columns], *map(list, cells))


def test_a_column_is_followed_from_year_to_year_and_so_is_text():
    # Each year keeps enough of the one before to be known by it, and two years do not.
    noise = np.random.default_rng(1).normal(0, 10, (3, ROWS))
    middle = 0.75 * noise[0] + 0.66 * noise[1]
    first, middle, last = (50 + np.array([noise[0], middle, 0.75 * middle + 0.66 * noise[2]])).round(1)
    tables = [
        year(2023, a=first, b=SCORES[2], location=COUNTRIES),
        year(2024, c=middle, d=SCORES[2], Land=COUNTRIES),
        year(2025, Network=last, Teaching=SCORES[2], Country=COUNTRIES),
    ]
    [question] = propose(tables, "institution_year").required
    result = propose(tables, "institution_year", question.choices[0].steps).table
    assert set(result.names) == {"Name", "Network", "Teaching", "Country", "Year"}
    assert values(result, "Network")[:ROWS] == first.tolist()


def test_only_a_column_that_could_be_the_one_is_offered_in_each_file_that_has_it():
    same = dict(zip("ABCDEFG", [*SCORES[2:], SCORES[2] + SCORES[3]], strict=True))
    tables = [
        year(2022, **same, Size=COUNTRIES, Other=SCORES[1]),
        year(2023, **same, Green=SCORES[0] / 10),
        year(2024, **same, Ecology=SCORES[0], Previous=SCORES[0] + 1),
        year(2025, **same, Sustainability=SCORES[0], Diversity=RANDOM.permutation(SCORES[0])),
    ]
    steps, offered = (), []
    while questions := (proposal := propose(tables, "institution_year", steps)).questions:
        offered += [(question.column, [choice.id for choice in question.choices]) for question in questions]
        steps = questions[0].choices[0].steps
    assert offered == [("Sustainability", ["Green", "no"]), ("Sustainability", ["Ecology", "no"])]
    assert proposal.table.column("Sustainability").present.sum() == 3 * ROWS
