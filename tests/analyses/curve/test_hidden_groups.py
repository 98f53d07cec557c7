"""Nothing pooled in a shared result gives a hidden group away by subtraction."""

import numpy as np
import pytest

from analyses.curve import ANALYSIS
from analyses.curve.settings import Question, Settings
from analyses.people.privacy import Headcount

SHOWN = 600
GROUPS = np.array(["Arts", "Law", "Physics"])


def shared(model, **headcount):
    return ANALYSIS.without_people(Settings(), model, Headcount(**headcount))[1]


@pytest.fixture(scope="module")
def columns():
    """Three large groups, and three students of the harp with high scores. Two of those have a 0."""
    random = np.random.default_rng(0)
    scores = random.normal(200, 25, SHOWN).round()
    first, second = 60 + (scores - 200) / 4 + random.normal([[0], [5]], 6, (2, SHOWN))
    first[:40] = 0
    return {
        "x": np.r_[scores, 262, 263, 264],
        "y": np.r_[first, 0, 0, 40],
        "z": np.r_[second, 90, 90, 99],
        "g": np.r_[GROUPS[np.arange(SHOWN) % 3], ["Harp"] * 3],
    }


@pytest.fixture(scope="module", params=["latent", "lowess"])
def model(request, columns, table_of, fit):
    return fit(table_of(**columns), outcome=("y", "z"), factors=("g",), method=request.param)


def test_the_pooled_forecast_is_a_mixture_of_the_groups_shown(model):
    def leftovers(forecast, cells):
        mix, chances = forecast.mix[cells], 1 / (1 + np.exp(-forecast.heap.log_odds.curves))
        means, spreads = forecast.means.curves, forecast.spreads.curves
        variances = spreads**2 + (means - means[-1]) ** 2
        pooled = (np.ones_like(means), chances, means, variances)
        return [np.abs(own[-1] - (mix * own[:-1][cells]).sum(axis=0)).max() for own in pooled]

    assert min(leftovers(model.blocks[0].forecast, [0, 2, 3])) > 0.01
    assert max(leftovers(shared(model).blocks[0].forecast, [0, 1, 2])) < 1e-8


def test_the_totals_are_those_of_the_groups_shown(model, columns):
    result, differences = shared(model), (columns["z"] - columns["y"])[40:SHOWN]
    assert (model.blocks[0].heap_count, result.blocks[0].heap_count) == (42, 40)
    assert result.mean_input == pytest.approx(columns["x"][:SHOWN].mean())
    assert result.block_gaps[0].gap == pytest.approx(differences.mean())
    assert shared(result).blocks[0].heap_count == 40


def test_totals_of_the_fit_are_dropped_once_it_is_applied(model, table_of):
    table = table_of(x=[263] * 20, g=["Law", "Music"] * 10)
    result = shared(ANALYSIS.apply(model, table))
    assert (result.blocks[0].heap_count, result.mean_input, result.block_gaps) == (None, None, ())
    reports = (
        ANALYSIS.present(one, Question(pass_mark=50))
        for one in (result, ANALYSIS.apply(shared(model), table))
    )
    assert next(reports).figure("expected_below") == pytest.approx(next(reports).figure("expected_below"))


def test_hidden_students_are_in_no_count(table_of, fit):
    random = np.random.default_rng(1)
    scores = np.r_[np.repeat(random.normal(200, 25, 20).round(), 2), 190, 210]
    names = np.r_[np.repeat(np.arange(20), 2), 20, 21]
    table = table_of(
        x=scores,
        y=scores / 3 + random.normal(0, 5, 42),
        g=["Arts", "Law"] * 20 + ["Harp"] * 2,
        Student=[f"s{name}" for name in names],
    )
    model = fit(table, factors=("g",), name="Student")
    result = shared(model)
    assert (model.distinct_students, result.distinct_students) == (22, 20)
    assert [dict(one.text.values)["rows"] for one in result.notices if one.code == "few_rows"] == [40]


def test_a_hidden_group_is_never_the_median(table_of, fit, column):
    random = np.random.default_rng(2)
    scores, cells = random.normal(200, 25, 900).round(), np.arange(900) % 3
    results = scores / 3 + np.array([0, 2, 12])[cells] + random.normal(0, 3, 900)
    model = fit(table_of(x=scores, y=results, g=GROUPS[cells]), factors=("g",), refine=True)
    result = shared(model, rare=(("Law",),))
    assert column(ANALYSIS.present(model, Question()), "levels", "gap") == pytest.approx([-2, 0, 10], abs=0.6)
    gaps = column(ANALYSIS.present(result, Question()), "levels", "gap")
    assert gaps == pytest.approx([-6, 6], abs=0.4)
    for own in (gaps, *(variant.gaps for variant in result.blocks[0].latent.variants)):
        assert own.sum() == pytest.approx(0)
    assert shared(model, rare=(("Law",), ("Arts",))).blocks[0].latent.median_gaps is None


@pytest.mark.parametrize("zeros", [(3, 0), (3, 4)])
def test_no_count_gives_away_a_groups_few_lowest_results(zeros, columns, table_of, fit, column):
    results = np.where(columns["y"] == 0, 55, columns["y"])[:SHOWN]
    for group, count in enumerate((40, *zeros)):
        results[group : group + 3 * count : 3] = 0
    model = fit(table_of(x=columns["x"][:SHOWN], y=results, g=columns["g"][:SHOWN]), factors=("g",))
    for one, expected in ((model, [40, *zeros]), (shared(model), [40, np.nan, np.nan])):
        report = ANALYSIS.present(one, Question())
        order = np.argsort(column(report, "value_added", "level").codes)
        counts = column(report, "value_added", "floor_share") * column(report, "value_added", "students")
        np.testing.assert_allclose(counts[order], expected)
        assert (report.table("value_added").note is not None) == np.isnan(expected).any()
    [block] = shared(model).blocks
    assert (block.counts - block.curve_counts).tolist() == [40, 0, 0]
    assert block.heap_count == (None if sum(zeros) < 5 else 47)
