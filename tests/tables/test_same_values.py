import numpy as np
import pytest

from algorithms.progress import SILENT
from tables.propose import propose
from tables.steps import JoinPanels, NamePair, NewName, PanelKeys, Rename
from tables.steps.spellings import ProvedPair, one_spelling
from tests.tables.building import table, values

OLD, NEW = "The Lakeside University", "Lakeside University (LU)"


def years(*last_names, units=120, drift=1.0):
    """Tables of the same schools, of which the last has each of these names in turn."""
    random = np.random.default_rng(0)
    scores = random.uniform(10, 90, (units, 5))
    return [
        [
            [name, *row]
            for name, row in zip(
                [*(f"School {number}" for number in range(units - 1)), last],
                (scores + random.normal(0, drift, scores.shape)).round(1).tolist(),
                strict=True,
            )
        ]
        for last in last_names
    ]


def spelt(lists, accepted=(), columns=5):
    tables = [table("year", *(row[: columns + 1] for row in (["Name", *"ABCDE"], *rows))) for rows in lists]
    pairs = [NamePair(*pair) for pair in accepted]
    tables, notices, offered = one_spelling(tables, ["Name"] * len(tables), SILENT, pairs)
    likely = [(pair.name, pair.same_as) for pair in offered if not isinstance(pair, ProvedPair)]
    return [values(each, "Name")[-1] for each in tables], [notice.code for notice in notices], likely


def test_similar_names_with_the_same_values_are_one_unit_on_any_scale():
    lists = years(NEW, OLD, OLD)
    lists[1] = [[name, *(10 * value for value in row)] for name, *row in lists[1]]
    assert spelt(lists) == ([NEW] * 3, ["names_matched", "names_proved"], [])


def test_similar_names_with_other_values_are_only_offered():
    lists = years(NEW, OLD)
    lists[1][-1][1:] = [100 - value for value in lists[1][-1][1:]]
    assert spelt(lists) == ([NEW, OLD], [], [(OLD, NEW)])
    assert spelt(lists, [(OLD, NEW)]) == ([NEW, NEW], ["names_matched"], [])


def test_values_alone_prove_nothing():
    assert spelt(years(NEW, "Hill College")) == ([NEW, "Hill College"], [], [])


def test_values_that_another_unit_has_too_prove_nothing():
    lists = years(NEW, OLD)
    lists[1][0][1:] = lists[1][-1][1:]
    assert spelt(lists)[2] == [(OLD, NEW)]


@pytest.mark.parametrize(("shape", "columns"), [({"units": 30}, 5), ({}, 2), ({"drift": 40}, 5)])
def test_few_units_few_columns_or_values_that_do_not_last_prove_nothing(shape, columns):
    lists = years(NEW, OLD, **shape)
    lists[1][-1][1:] = lists[0][-1][1:]
    assert spelt(lists, columns=columns)[2] == [(OLD, NEW)]


def test_what_is_left_to_the_user_is_named_as_the_tables_now_spell_it():
    third = "Lakeside University"
    lists = years(NEW, third, OLD)
    lists[2][-1][1:] = [100 - value for value in lists[2][-1][1:]]
    assert spelt(lists)[::2] == ([NEW, NEW, OLD], [(OLD, NEW)])
    assert spelt(lists, [(OLD, NEW)])[::2] == ([NEW] * 3, [])


@pytest.mark.parametrize("joined", [False, True])
def test_a_proved_pair_can_be_parted_and_stays_apart(joined):
    lists = years(NEW, OLD)
    lists[0][0][0], lists[1][0][0] = "The Hilltop Academy", "Hilltop Academy (HA)"
    tables = [table(f"list_{2024 + at}.csv", ["Name", *"ABCDE"], *rows) for at, rows in enumerate(lists)]
    steps = (JoinPanels((0, 1), (PanelKeys("Name"),) * 2),) if joined else ()

    def state(steps):
        proposal = propose(tables, "institution_year", steps)
        asked = [question for question in proposal.questions if question.pairs]
        return proposal, asked, len(set(values(proposal.table, "Name")))

    _, [question], count = state(steps)
    assert (question.id, question.urgency, len(question.pairs), count) == ("proved1", "optional", 2, 120)
    kept = question.pairs[1:]
    parted, [question], count = state(question.choices[0].steps)
    assert (count, question.pairs) == (121, kept)
    assert state(question.choices[-1].steps)[1:] == ([], 122)
    assert state(parted.without(0))[2] == 120
    _, [question], _ = state((parted.steps[0], Rename((NewName("A", "F"),), table=0), *parted.steps[1:]))
    assert state(question.choices[-1].steps)[2] == 122
    # A shared workbook leaves out the step that holds names, and keeps the others.
    assert "University" not in repr(parted.steps[1:]) and "Academy" not in repr(parted.steps[1:])
