import json
import re

import numpy as np
import pytest

from algorithms.progress import SILENT
from analyses.index import ANALYSIS
from analyses.maps import read_outlines
from analyses.places.options import PartLimit
from reports.values import cell_texts
from tables.gazetteer import gazetteer
from tests.analyses.index.panels import (
    EN,
    answer,
    by_row,
    column,
    model_of,
    notices,
    rows_of,
    simulated,
    table_of,
)

GRID = {
    "xa": {"block": "A", "direction": "lower"},
    "xb": {"block": "A", "logarithm": True},
    "xc": {"block": "B", "direction": "optimum", "optimum": 10.0},
    "xd": {"block": "B", "direction": "lower", "logarithm": True},
}
REGIONS = [place for place in gazetteer("regions").by_id.values() if place.district == "central"][:15]
REGIONS += [place for place in gazetteer("regions").by_id.values() if place.district == "volga"]


@pytest.fixture(
    scope="module",
    params=[{}, {"mean": "geometric"}, {"mean": "geometric", "scale": "rank"}, {"scale": "zscore"}],
    ids=str,
)
def model(request):
    return model_of(simulated(noise=0), GRID, **request.param)


def test_the_causes_sum_to_the_change_of_place(model):
    places = by_row(answer(model), "place")
    for unit in model.data.units[::3]:
        report = answer(model, focus=unit, since="2011")
        won = places[unit, "2011"] - places[unit, "2015"]
        assert column(report, "movement_detail", "places_won").sum() == won
        assert column(report, "movement", "places").sum() == pytest.approx(-won)


def test_a_plan_typed_into_the_what_if_reaches_its_target(model):
    focus = column(answer(model), "standings", "unit")[22]
    report = answer(model, focus=focus, target_place=12)
    tried = answer(model, focus=focus, **report.page("plan").actions[0].changes)
    assert report.figure("what_if_place") == 23 and 11 <= tried.figure("what_if_place") <= 12
    gains = column(report, "plan", "gain")
    assert gains[0] <= 0 <= gains[1] and gains[3] <= 0
    # The same values in the data give the same place.
    values = model.data.values[-1].copy()
    values[model.data.units.index(focus)] += gains
    index = model.formula.scores(values)[0]
    assert 1 + (index > index[model.data.units.index(focus)]).sum() == tried.figure("what_if_place")


def test_the_chart_of_a_plan_counts_the_gains_that_it_has_no_bar_for():
    model = model_of(simulated(real=25, noise=0), method="fixed")
    report = answer(model, focus=column(answer(model), "standings", "unit")[-1], target_place=8)
    unseen = np.count_nonzero(column(report, "plan", "gain")) - 10
    assert unseen > 1 and f"has {unseen} more gains" in EN(report.chart("plan").caption)


def test_a_single_gain_is_enough_and_no_larger_than_it_must_be(model):
    focus = column(answer(model), "standings", "unit")[15]
    report = answer(model, focus=focus, target_place=13)
    rows = zip(
        *(column(report, "profile", name) for name in ("indicator", "value", "gain_needed")), strict=True
    )
    possible = [row for row in rows if not np.isnan(row[2])]
    assert possible
    for name, value, gain in possible:
        step = np.sign(gain) * report.domains["what_if"][name].step
        enough, short = (
            answer(model, focus=focus, what_if=((name, value + each),)) for each in (gain, gain - step)
        )
        assert enough.figure("what_if_place") <= 13 < short.figure("what_if_place")


def test_a_locked_indicator_stays_and_a_value_with_no_logarithm_is_survived():
    model = model_of(simulated(noise=0), GRID)
    focus = column(answer(model), "standings", "unit")[20]
    report = answer(
        model, focus=focus, limits=(PartLimit("xa", locked=True),), what_if=(("xb", -1.0), ("?", 1.0))
    )
    assert column(report, "plan", "gain")[0] == 0
    assert report.figure("what_if_place") >= 21 and "not_in_index" in notices(report)


def test_the_indicator_that_lagged_is_named_though_it_grew():
    values = simulated(noise=0, errors=(0.02, 0.03), drift=0.0)
    unit = int(np.argsort(values[0].sum(axis=1))[20])
    values[..., 2] += np.arange(6)[:, None] * np.where(np.arange(30) == unit, 0.2, 2.0)
    report = answer(model_of(values, method="fixed"), focus=f"Land {unit:02}")
    assert re.fullmatch(r".* fell from .* losing most ground in “xc”\.", EN(report.page("movement").sentence))
    assert column(report, "profile", "own_change")[2] > 0


def test_a_fall_behind_newcomers_is_put_down_to_them():
    values = simulated(noise=0, errors=(0.01, 0.02), drift=0.0)
    later = np.concatenate([values[-1:], values[-1:].max(axis=1, keepdims=True).repeat(4, axis=1)], axis=1)
    model = ANALYSIS.apply(model_of(values), table_of(rows_of(later, first_year=2016)), SILENT)
    report = answer(model, focus="Land 07", since="2015")
    assert "the list of participants changed" in EN(report.page("movement").sentence)
    assert column(report, "movement_detail", "places_won").sum() == -4


def regional_rows():
    header, *rows = rows_of(simulated(units=len(REGIONS)))
    return [header, *([REGIONS[int(row[0][-2:])].russian, *row[1:]] for row in rows)]


def test_places_within_the_district_or_any_group():
    header, *rows = regional_rows()
    grouped = [[*header, "Type"], *([*row, float(len(row[0]) % 3)] for row in rows)]
    district = {place.russian: place.district for place in REGIONS}
    for model, group in (
        (model_of([header, *rows]), district.get),
        (model_of(grouped, within="type"), lambda name: len(name) % 3),
    ):
        assert "Type" not in model.formula.names
        report = answer(model)
        kinds = [group(name) for name in column(report, "standings", "unit")]
        expected = [kinds[: row + 1].count(kind) for row, kind in enumerate(kinds)]
        assert column(report, "standings", "group_place").tolist() == expected


def test_the_map_shows_what_was_asked_and_names_those_that_it_lacks():
    rows = [
        [cell.replace(REGIONS[0].russian, "Атлантида") if isinstance(cell, str) else cell for cell in row]
        for row in regional_rows()
    ]
    model = model_of(rows, GRID)
    units, values = list(model.data.units), model.data.values
    scores = model.formula.scores(values)
    for asked, expected in (
        ({"at": "2012"}, scores[0, 2]),
        ({"map_of": "B"}, scores[2, -1]),
        ({"map_of": "xa", "map_shows": "change", "since": "2013"}, values[-1, :, 0] - values[3, :, 0]),
    ):
        report = answer(model, **asked)
        [areas] = report.chart("map").series
        assert areas.values == pytest.approx(expected[[units.index(name) for name in areas.names]])
        assert [column(report, "map", "unit")[row] for row in areas.link.rows] == areas.names
        assert EN(report.page("map").details[0]) == "Not on the map: “Атлантида”."
    assert areas.reversed and areas.diverging
    assert column(report, "map", "value")[0] == pytest.approx(expected.min())


def squares(path, names):
    features = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": {
                "type": "Polygon",
                "coordinates": [[[x, 0], [x + 1, 0], [x + 1, 1], [x, 1], [x, 0]]],
            },
        }
        for x, name in enumerate(names)
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def test_units_that_are_no_places_get_a_map_only_from_the_users_outlines(tmp_path):
    model = model_of(simulated())
    assert answer(model).page("map").kind == "prompt"
    report = answer(model, map=read_outlines(squares(tmp_path / "own.geojson", model.data.units[1:])))
    assert len(report.chart("map").series[0].shapes) == 29
    other = answer(model, map=read_outlines(squares(tmp_path / "other.geojson", ["Here", "There"])))
    assert "unmatched_outlines" in notices(other)


def test_tiny_values_are_shown_without_an_exponent():
    values = simulated()
    values[..., 0] *= 1e-8
    report = answer(model_of(values), focus="Land 07", target_place=1, what_if=(("xa", 1.2e-7),))
    texts = [EN(text) for page in report.pages for text in (page.sentence, *page.details)]
    for name in ("profile", "plan", "movement_detail", "scenario_values", "scales"):
        table = report.table(name)
        texts += (text for each in table.columns for text in cell_texts(each, range(len(table)), EN))
    assert not [text for text in texts if re.search(r"\de[−+]\d", text)]


def test_the_usual_target_takes_more_than_the_noise(model):
    scores, skipped = model.formula.scores(model.data.values)[0, -1], 0
    for unit in np.argsort(-scores)[5::5]:
        report = answer(model, focus=model.data.units[unit])
        target = int(next(each.value for each in report.figures if each.id == "target_place"))
        assert np.sort(scores)[::-1][target - 1] - scores[unit] >= model.noise[0, unit]
        skipped += target < (scores > scores[unit]).sum()
    assert skipped


@pytest.mark.parametrize("periods", [1, 6])
def test_a_plan_among_many_indicators_is_short_and_reaches_its_target(periods):
    model = model_of(simulated(periods=periods, real=45, noise=0))
    focus = column(answer(model), "standings", "unit")[14]
    report = answer(model, focus=focus, target_place=14)
    assert 0 < np.count_nonzero(column(report, "plan", "gain")) <= 20
    now, planned = column(report, "scenarios", "index")
    assert column(report, "plan", "points").sum() == pytest.approx(planned - now)
    assert column(report, "scenarios", "place")[1] <= 14
    assert column(answer(model, focus=focus, target_place=1), "scenarios", "place")[1] == 1


def test_a_plan_rests_on_lasting_change_and_not_on_yearly_swings():
    random = np.random.default_rng(0)
    values = 100 + random.normal(0, 10, (1, 80, 2)).repeat(6, axis=0)
    values[..., 0] += random.normal(0, 1.5, (6, 80)).cumsum(axis=0)
    values[..., 1] += random.normal(0, 3, (6, 80))
    model = model_of(values, method="fixed")
    units = column(answer(model), "standings", "unit")[30:60:3]
    lasting, swinging = sum(column(answer(model, focus=unit), "plan", "points") for unit in units)
    assert lasting > 3 * swinging


def test_the_plan_says_how_many_indicators_it_changes_when_it_names_only_some():
    model = model_of(simulated(noise=0))
    last = column(answer(model), "standings", "unit")[-1]
    report = answer(model, focus=last, target_place=10)
    changed = np.count_nonzero(column(report, "plan", "gain"))
    assert changed > 2 and f"by improving {changed} indicators" in EN(report.page("plan").sentence)


def test_changes_keep_their_sign_among_indicators_of_unlike_sizes():
    report = answer(model_of(simulated(noise=0) * [1e4, 100, 1, 1, 0.01]), focus="Land 07")
    texts = cell_texts(report.table("movement_detail").column("change"), range(5), EN)
    assert all(re.fullmatch(r"[+−](0\.0*\d{1,4}|[\d.]{1,5}|[\d,]+)", text) for text in texts), texts


def test_a_fall_that_may_be_noise_says_so_first_and_a_kept_place_is_not_called_a_move():
    model = model_of(simulated(), refine=True)
    reports = [answer(model, focus=unit) for unit in model.data.units]
    pages = [
        [EN(each) for each in one.page(name).details] for one in reports for name in ("leaders", "movement")
    ]
    assert {at for texts in pages for at, text in enumerate(texts) if "may be noise" in text} == {0}
    text = " ".join(map(" ".join, pages))
    assert "kept place" in text and not re.search(r"from place (\d+) to \1\.", text)


@pytest.mark.parametrize(("indicators", "named"), [([0, 1], False), ([1, 1], True)])
def test_no_indicator_is_said_to_be_missing_most_often_in_a_tie(indicators, named):
    values = simulated()
    values[2, [3, 4], indicators] = np.nan
    assert ("most often" in EN(answer(model_of(values)).page("missing").sentence)) == named
