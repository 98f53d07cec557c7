import re

import numpy as np
import pytest

from algorithms.progress import SILENT, Cancelled, Progress
from analyses.analysis import NeedsConfirmation
from analyses.index import ANALYSIS
from analyses.index.report.wording import value_format
from analyses.index.settings import Settings
from messages import LANGUAGES
from tests.analyses.index.panels import (
    EN,
    answer,
    by_row,
    column,
    confirmed,
    model_of,
    notices,
    rows_of,
    simulated,
    table_of,
)

BLOCKS = {"xa": {"block": "One"}, "xb": {"block": " one"}}


@pytest.fixture(scope="module")
def model():
    return model_of(simulated(), BLOCKS, refine=True)


def test_no_places_until_directions_are_confirmed():
    values = simulated(noise=0, facets=1) * [1, -1, -1, 1, 1]
    table = table_of(rows_of(values, ["Income", "Mortality", "xc", "xd", "xe"]))
    with pytest.raises(NeedsConfirmation) as raised:
        ANALYSIS.fit(table, ANALYSIS.guess(table, Settings()), SILENT)
    first, lower, higher, _, unproven, *_ = map(EN, raised.value.proposal)
    assert first.endswith("is a guess: “xc”, “xd”, “xe”.")
    assert (lower, higher) == ("Lower is better: “Mortality”.", "Higher is better: “Income”.")
    assert unproven.startswith("“xc” is taken as lower is better, which favours: ")
    assert f"Land {values[..., 2].mean(axis=0).argmin():02}" in unproven


def test_standings_are_in_order_and_inside_their_intervals(model):
    report = answer(model)
    index, place, low, high = (
        column(report, "standings", c) for c in ("index", "place", "place_low", "place_high")
    )
    assert place.tolist() == list(range(1, 31))
    assert (np.diff(index) < 0).all() and index[-1] >= 0 and index[0] <= 100
    assert ((low <= place) & (place <= high)).all() and (high > low).any()
    assert EN(report.headline).startswith(
        f"{column(report, 'standings', 'unit')[0]} comes first of 30 in 2015"
    )


def test_block_indices_combine_into_the_index(model):
    report = answer(model)
    assert column(report, "blocks", "block") == ["One", "index"]
    parts = np.column_stack([column(report, "rows", f"block_{block}_index") for block in (1, 2)])
    assert parts @ column(report, "blocks", "weight") == pytest.approx(column(report, "rows", "index"))


def test_formulas_give_the_values(model):
    report = answer(model)
    for name in ("index", "block_1_index", "block_2_index"):
        code = re.sub(
            r"\{weights\.weight\.(\d+)\}", r"weights[\1]", report.table("rows").column(name).formula
        )
        code = re.sub(r"\{(\w+)\}", r"cell('\1')", code)
        scope = {"weights": column(report, "weights", "weight"), "cell": lambda c: column(report, "rows", c)}
        assert eval(code, {"ABS": abs, **scope}) == pytest.approx(column(report, "rows", name))


def test_profile_splits_the_index_and_its_change_exactly(model):
    report = answer(model, focus="land 07", at="2014", since="2011")
    index = by_row(report)
    others = np.mean([index[u, "2014"] - index[u, "2011"] for u in model.data.units if u != "Land 07"])
    own = index["Land 07", "2014"] - index["Land 07", "2011"]
    sums = [
        column(report, "profile", c).sum()
        for c in ("contribution", "own_change", "others_fell", "lead_change")
    ]
    assert sums == pytest.approx([index["Land 07", "2014"], own, -others, own - others])
    assert report.subject == "Land 07"


def test_a_unit_that_stands_still_gains_only_because_others_fall():
    values = simulated(noise=0, errors=(0.05, 0.1), drift=0.0)
    values[:, 3] = values[0, 3]
    values[3:, np.arange(30) != 3] -= 1
    report = answer(model_of(values), focus="Land 03")
    assert column(report, "profile", "own_change") == pytest.approx(0)
    assert (column(report, "profile", "others_fell") > 0).all()
    verdicts = dict(zip(*(column(report, "standings", c) for c in ("unit", "change_verdict")), strict=True))
    assert verdicts.pop("Land 03") == "within_noise"
    assert set(verdicts.values()) == {"fell"}


def test_noise_is_named_and_gets_no_weight(model):
    report = answer(model)
    assert column(report, "weights", "status") == ["signal"] * 5 + ["noise"]
    assert column(report, "weights", "weight")[-1] == 0
    assert column(report, "weights", "effective_weight").sum() == pytest.approx(1)
    assert "1 indicator cannot be told from noise and gets no weight: “xf”." in map(EN, report.findings)


def test_too_few_data_are_not_said_to_show_that_nothing_lasts():
    report = answer(model_of(simulated(4, units=6, periods=3, real=3, noise=0, errors=(0.5, 0.6))))
    assert report.figure("verdict") == "no_signal" and column(report, "weights", "persistence").min() > 0.3
    assert all("could be chance" in EN(t) for t in (report.findings[0], *column(report, "weights", "reason")))


def test_a_wrong_direction_gets_a_notice_and_no_negative_weight():
    values = simulated(facets=1)
    report = answer(model_of(values, {"xb": {"direction": "lower"}}))
    assert "xb" in notices(report)["against_direction"]
    assert column(report, "weights", "weight").min() >= 0
    published = answer(model_of(values, {"xb": {"direction": "lower"}}, method="published"))
    assert "xb" in notices(published)["negative_weight"]
    assert "against_direction" not in notices(answer(model_of(values)))


@pytest.mark.parametrize("method", ["stable", "published"])
@pytest.mark.parametrize("missing", [0.0, 0.2])
def test_pure_noise_gives_no_places_even_with_filled_gaps(method, missing):
    values = simulated(units=85, periods=8, real=0, noise=6)
    values[np.random.default_rng(0).random(values.shape) < missing] = np.nan
    report = answer(model_of(values, refine=True, method=method), focus="Land 01")
    assert "no signal" in EN(report.headline)
    assert report.figure("verdict") == "no_signal"
    assert np.isnan([column(report, "rows", name) for name in ("index", "place")]).all()
    assert {chart.id for chart in report.charts} - {"coverage"} == {"loadings", "informativeness"}


def test_robustness_recomputes_places(model):
    report = answer(model)
    scaled = np.column_stack([column(report, "rows", f"scaled_{number}") for number in range(1, 7)])
    equal = dict(zip(model.data.units, scaled.mean(axis=1)[5::6], strict=True))
    expected = [
        1 + sum(v > equal[unit] for v in equal.values()) for unit in column(report, "other_places", "unit")
    ]
    assert column(report, "other_places", "equal").tolist() == expected
    assert {"first_component", "threshold:3", "without_indicator:xa", "without_period:2010"} <= set(
        column(report, "robustness", "variant")
    )


def test_unknown_names_in_the_question_get_notices(model):
    report = answer(model, focus="Atlantis", highlight=("Land 01", "Lemuria"), at="2012", since="2014")
    assert [notice.code for notice in report.notices].count("not_in_index") == 3
    assert [series.label for series in report.charts[0].series[1:]] == ["Land 01"]


def test_charts_point_at_rows_that_exist(model):
    report = answer(model, focus="Land 02", highlight=("Land 29",), components_of="One")
    for chart in report.charts:
        for link in filter(None, (getattr(series, "link", None) for series in chart.series)):
            assert link.rows.min() >= 0 and link.rows.max() < len(report.table(link.table))
    lit = report.charts[0].series[1]
    assert column(report, "standings", "unit")[lit.link.rows[0]] == "Land 02"
    assert lit.y.tolist() == [by_row(report, "place")["Land 02", str(year)] for year in range(2010, 2016)]


def test_refining_can_be_cancelled(model):
    def stop(share, label):
        if share > 0.5:
            raise Cancelled

    table = table_of(rows_of(simulated()))
    with pytest.raises(Cancelled):
        ANALYSIS.refine(table, confirmed(table), model, Progress(stop))


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=list(LANGUAGES))
def test_the_example_finds_its_noise_and_its_directions_can_be_guessed(language):
    example = ANALYSIS.example(language)
    table = table_of(example.rows)
    assert ANALYSIS.guess(table, example.settings) == example.settings
    report = answer(ANALYSIS.fit(table, example.settings, SILENT))
    assert column(report, "weights", "status") == ["signal"] * 9 + ["noise"] * 2
    guessed = ANALYSIS.guess(table, Settings()).preparation
    assert [row.direction for row in guessed] == [row.direction for row in example.settings.preparation]


def test_a_camp_of_wrong_directions_cannot_vouch_for_itself():
    values = simulated(units=60, real=9, noise=0, facets=2, facet_correlation=0.55, errors=(0.2, 0.3))
    report = answer(model_of(values, {f"x{letter}": {"direction": "lower"} for letter in "fghi"}))
    assert column(report, "weights", "status") == ["signal"] * 5 + ["opposed"] * 4


def test_the_bump_chart_closes_in_on_the_lit_unit():
    report = answer(model_of(simulated(units=300, errors=(0.1, 0.2))), focus="Land 07")
    (best, worst), lit = report.charts[0].y.limits, report.charts[0].series[1].y
    assert best < lit.min() and lit.max() < worst < best + 150


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([358, 12], ["358", "12"]),
        ([358.42, 120], ["358.4", "120.0"]),
        ([14.25, 3.061], ["14.25", "3.06"]),
        ([358, 2.5], ["358", "2.5"]),
        ([41234.56, 3.05762, 0.051234, 2e-7], ["41,235", "3.058", "0.05123", "0.0000002"]),
    ],
)
def test_values_have_no_decimals_that_say_nothing(values, shown):
    assert EN.numbers(values, value_format(np.array(values, dtype=float))) == shown


@pytest.mark.parametrize("options", [{}, {"method": "fixed"}], ids=str)
def test_loadings_beside_fixed_weights_are_said_to_be_unused(options):
    details = answer(model_of(simulated(), **options)).page("method").details
    assert any("does not use them" in EN(text) for text in details) == bool(options)
