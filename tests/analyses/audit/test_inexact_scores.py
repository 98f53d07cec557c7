"""An institution whose score the formula misses, and tables that follow a formula only roughly."""

import numpy as np
import pytest

from algorithms.places import competition_places
from analyses.audit.settings import Question
from tests.analyses.audit.leagues import EN, WEIGHTS, audited, values
from tests.analyses.audit.test_years import NAMES, START, US, stacked, year


def said(report, page):
    return " ".join(map(EN, (report.page(page).sentence, *report.page(page).details)))


def with_scores(columns, scores):
    return columns | {"Overall": scores.round(2), "Place": competition_places(scores.round(2))}


@pytest.fixture(scope="module")
def raised():
    scores = START @ WEIGHTS + 3 * (np.arange(120) == 7)
    return stacked(year(2024, START), with_scores(year(2025, START), scores)).report


def test_a_rivals_lead_is_that_of_the_published_scores(raised):
    scores = dict(zip(*(values(raised, "rival_scores", each) for each in ("name", "score")), strict=True))
    own = scores.pop(US)
    for rival, score in scores.items():
        assert f"{rival} scores {score - own:.3g} more" in said(raised, "rivals")
    assert f"does not explain the published score of: {US}" in said(raised, "rivals")


def test_stand_in_rivals_are_not_counted(raised):
    assert EN(raised.page("rivals").sentence).startswith(f"The next for {US} to catch")


def test_pages_say_that_the_score_is_unexplained(raised):
    assert "does not explain its score in 2025" in said(raised, "movement")
    for page in ("plan", "what_if", "next_year"):
        assert "; the formula gives" in EN(raised.page(page).details[0])


def test_a_chart_of_exact_places_does_not_speak_of_bands(raised):
    assert raised.chart("trend").caption is None


def test_a_change_of_the_leaders_scale_is_no_cause():
    scores = START @ WEIGHTS + np.random.default_rng(1).normal(0, 5, 120)
    scores = 100 * scores / scores.max()
    later = 100 - 1.3 * (100 - scores) - 6 * (np.arange(120) == 7)
    report = stacked(with_scores(year(2024, START), scores), with_scores(year(2025, START), later)).report
    own, _, others = values(report, "movement", "places")
    assert own > 3 and abs(others) <= 1
    assert "fell against the average" in said(report, "movement")


def mixed_units(noise):
    random = np.random.default_rng(3)
    z = random.normal(size=(4, 120))
    scores = 600 + 40 * z[0] + 30 * z[1] - 30 * z[2] + random.normal(0, noise, 120)
    columns = {
        "University": NAMES,
        "Entry": (150 + 30 * z[0]).round(),
        "Spend": (1500 + 300 * z[1]).round(),
        "Ratio": (16 + 2 * z[2]).round(1),
        # It counts, though the better placed have slightly less of it.
        "Satisfaction": (4 + 0.1 * (z[3] - 0.6 * z[0])).round(2),
        "Overall": (scores + 15 * z[3] - 9 * z[0]).round(),
    }
    return audited(columns, Question(focus=US), parts=tuple(columns)[1:-1]).report


def test_a_near_formula_with_a_part_where_lower_is_better_gives_a_plan():
    report = mixed_units(8)
    changes = dict(zip(*(values(report, "plan", each) for each in ("indicator", "gain")), strict=True))
    assert changes["Ratio"] < 0 < changes["Entry"]


def test_a_faint_lean_does_not_turn_a_percentile_over():
    report = mixed_units(35)
    assert report.page("plan").kind == "prompt" and report.page("plan").details
    names, own, percentiles = (
        values(report, "profile", each) for each in ("indicator", "value", "percentile")
    )
    above = {name: (percentile > 50) for name, percentile in zip(names, percentiles, strict=True)}
    assert above["Satisfaction"] == (own[names.index("Satisfaction")] > 4)
    assert above["Ratio"] == (own[names.index("Ratio")] < 16)
