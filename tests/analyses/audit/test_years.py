from dataclasses import replace

import numpy as np
import pytest

from algorithms.places import competition_places
from analyses.audit.settings import Question
from analyses.options import changed, options_of
from benchmarks.audit_years import backtest, chance_trials, model_of
from tests.analyses.audit.leagues import EN, PARTS, WEIGHTS, audited, command, values

NAMES = [f"University {row:03}" for row in range(120)]
START = np.random.default_rng(0).uniform(20, 80, (120, 4)).round(1)
US = NAMES[7]


def year(number, parts, weights=WEIGHTS, names=NAMES):
    scores = parts @ weights
    return {
        "Year": [number] * len(parts),
        "Place": competition_places(scores),
        "University": list(names),
        "Country": [("France", "Japan", "Chile")[row % 3] for row in range(len(parts))],
        **dict(zip(PARTS, parts.T, strict=True)),
        "Overall": scores.round(2),
    }


def stacked(*years, **question):
    columns = {name: [cell for each in years for cell in each[name]] for name in years[0]}
    return audited(columns, Question(**{"focus": US} | question))


@pytest.fixture(scope="module")
def steady():
    walk = START + np.random.default_rng(1).normal(1, 1.5, (3, 120, 4)).cumsum(axis=0).round(1)
    return stacked(*(year(2021 + at, parts) for at, parts in enumerate(walk)))


@pytest.mark.parametrize(
    ("cause", "reason"),
    [
        ("own", "its own score rose, above all through “Research”"),
        ("weights", "the weights changed"),
        ("others", "others improved"),
    ],
)
def test_a_planted_cause_is_found_and_named(cause, reason):
    own = (np.arange(120) == 7)[:, None]
    earlier = year(2024, START)
    later = {
        "own": year(2025, START + 9 * own * [0, 1, 0, 0]),
        "weights": year(2025, START, WEIGHTS[::-1]),
        "others": year(2025, START + 3 * ~own),
    }[cause]
    report = stacked(earlier, later).report
    found = dict(zip(values(report, "movement", "cause"), values(report, "movement", "places"), strict=True))
    moved = later["Place"][7] - earlier["Place"][7]
    assert found == pytest.approx({"own": 0, "weights": 0, "others": 0, cause: moved}, abs=0.5)
    assert sum(values(report, "movement_detail", "places_won")) == -moved != 0
    assert reason in EN(report.page("movement").sentence)


def test_a_misprinted_place_is_not_blamed_on_the_score():
    earlier, later = year(2024, START), year(2025, START + 9 * (np.arange(120) == 7)[:, None] * [0, 1, 0, 0])
    honest = stacked(earlier, later).report
    later["Place"][7] = 120
    report = stacked(earlier, later).report
    sentence = EN(report.page("movement").sentence)
    assert "out of order" in sentence and sentence.endswith(EN(honest.page("movement").sentence))
    assert values(report, "movement", "places") == pytest.approx(values(honest, "movement", "places"))


def test_newcomers_are_told_apart_from_those_who_overtook():
    parts = np.vstack([START, np.random.default_rng(2).uniform(85, 95, (6, 4)).round(1)])
    weak = int(np.argmin(START @ WEIGHTS))
    parts[weak] = [30, 99, 99, 99]
    report = stacked(
        year(2024, START), year(2025, parts, names=[*NAMES, *(f"New {n}" for n in "ABCDEF")])
    ).report
    assert "newcomers" in EN(report.page("movement").sentence)
    kinds = values(report, "overtaking", "kind")
    assert kinds == ["overtook"] + ["entered"] * 6
    assert values(report, "overtaking", "name")[kinds.index("overtook")] == NAMES[weak]
    assert values(report, "overtaking", "part")[kinds.index("overtook")] == "Research"


def test_a_renamed_institution_is_asked_about_and_then_followed():
    before, after = list(NAMES), list(NAMES)
    before[7], after[7] = "Larkmoor Polytechnic", "Federal University of Larkmoor"
    result = stacked(year(2024, START, names=before), year(2025, START + 0.5, names=after), focus=after[7])
    assert "has no place in 2024" in EN(result.report.page("movement").sentence)
    (answer,) = result.report.answers["maybe_renamed"]
    report = result.asked(replace(result.project.question, **answer.changes)).report
    assert "has kept place" in EN(report.page("movement").sentence)
    assert "maybe_renamed" not in report.answers


def test_a_pair_of_names_holds_whoever_is_in_focus():
    before, after, top = list(NAMES), list(NAMES), int(np.argmax(START @ WEIGHTS))
    before[top], after[top] = "Larkmoor Polytechnic", "Federal University of Larkmoor"
    result = stacked(year(2024, START, names=before), year(2025, START + 0.5, names=after), focus=after[top])
    question = replace(result.project.question, **result.report.answers["maybe_renamed"][0].changes)
    question = replace(changed(question, "focus", US), rivals=(before[top],))
    assert "entered" in values(result.asked(replace(question, other_names=())).report, "overtaking", "kind")
    report = result.asked(question).report
    assert "overtaking" not in [each.id for each in report.tables]
    assert values(report, "trend", "rival_1") == [1, 1]


@pytest.mark.parametrize("pair", [f"{NAMES[1]} = {US}", NAMES[1], f"Nobody = {US}"])
def test_a_pair_that_cannot_be_one_institution_is_refused(steady, pair):
    report = steady.asked(replace(steady.project.question, other_names=(pair,))).report
    assert "bad_name_pair" in [notice.code for notice in report.notices]
    assert values(report, "trend", "place") == values(steady.report, "trend", "place")


def test_the_score_at_a_place_is_the_published_one():
    exact = START + np.random.default_rng(3).uniform(-0.05, 0.05, (2, 120, 4)) + [[[0]], [[1]]]
    years = [year(2024 + at, parts) for at, parts in enumerate(exact)]
    for each in years:
        each |= {part: each[part].round(1) for part in PARTS}
    first, last = (np.sort(each["Overall"])[-10] for each in years)
    focus = NAMES[int(np.argsort(START @ WEIGHTS)[-13])]
    said = " ".join(map(EN, stacked(*years, focus=focus).report.page("movement").details))
    assert f"at place 10 from {first:.2f} to {last:.2f}." in said


def test_an_institution_that_left_is_shown_in_its_last_year():
    kept = np.arange(120) != 7
    report = stacked(year(2024, START), year(2025, START[kept], names=np.array(NAMES)[kept].tolist())).report
    assert (report.group, report.page("next_year").kind) == ("2024", "prompt")


def test_a_change_of_weights_gives_no_forecast():
    report = stacked(year(2024, START), year(2025, START, WEIGHTS[::-1])).report
    assert "next_place_low" not in [column.id for column in report.table("rows").columns]
    assert "breaks the forecast" in EN(report.page("next_year").details[0])


def walking(noises):
    steps = np.random.default_rng(1).normal(0, 1, (len(noises), 120, 4)) * np.array(noises)[:, None, None]
    return stacked(*(year(2011 + at, parts) for at, parts in enumerate((START + steps.cumsum(0)).round(1))))


def test_a_table_that_stays_livelier_is_learnt_anew():
    years = list(backtest(walking([0.5] * 7 + [2] * 6).model))
    assert [each[0] for each in years if each[1]] == ["2018", "2019"]
    assert np.mean([held / total for *_, held, total in years[-2:]]) > 0.72


def test_stated_chances_come_true_in_a_random_walk():
    given, reached, even, likely, *_ = chance_trials(walking([1.5] * 6).model, every=1).mean(axis=0)
    assert (reached, even, likely) == pytest.approx((given, 0.5, 0.8), abs=0.08)


def test_named_rivals_get_a_printed_page_that_starts_with_the_one_to_catch(steady):
    places = np.array(values(steady.report, "rows", "place"))
    far, near, behind = (int(np.argmax(places == places[7] + step)) for step in (-9, -4, 2))
    report = steady.asked(Question(focus=US, rivals=(NAMES[behind], NAMES[far], NAMES[near]))).report
    page = report.page("rivals")
    assert page.ticked and not steady.report.page("rivals").ticked
    assert f"trails 2 of its rivals, out of 3; the nearest ahead is {NAMES[near]}" in EN(page.sentence)
    assert values(report, page.tables[0], "name") == [NAMES[far], NAMES[near], US, NAMES[behind]]
    assert [" more" in EN(text) for text in page.details] == [True, True, False]
    compatriots = steady.asked(Question(focus=US, peers_by="Country")).report
    assert set(values(compatriots, "rivals", "rival")) <= set(NAMES[1::3])


def test_names_are_preferred_to_codes_that_change_and_one_years_countries_are_used():
    years = [year(2021 + at, START + at) for at in range(3)]
    for each in years:
        each["Id"] = [f"IR{each['Year'][0]}-{row}" for row in range(120)]
    for each in years[:2]:
        each["Country"] = [""] * 120
    result = stacked(*years)
    assert (result.project.settings.name, result.project.settings.peer_columns) == (
        "University",
        ("Country",),
    )


def test_a_part_under_two_headers_is_not_passed_off_as_a_change_of_method():
    before, after = year(2024, START), year(2025, START + 0.5)
    before["Revenue"], after["Revenue"], after["Income"] = [np.nan] * 120, after["Income"], [np.nan] * 120
    report = stacked(before, after).report
    (notice,) = (each for each in report.notices if each.code == "parts_differ")
    assert "Only 2024 has Income, and only 2025 has Revenue" in EN(notice.for_readers)
    assert "no guide" in " ".join(map(EN, report.page("plan").details))


def test_only_the_year_shown_has_a_plan_and_a_simulator(steady):
    found = [
        {table.id for table in report.tables} & {"movement", "plan", "simulator"}
        for report in steady.reports()
    ]
    assert found == [set(), {"movement"}, {"movement", "plan", "simulator"}]


def test_since_chooses_the_earlier_year(steady):
    report = steady.asked(Question(focus=US, since="2021")).report
    places = values(report, "trend", "place")
    assert sum(values(report, "movement", "places")) == pytest.approx(places[2] - places[0])


def test_the_plan_aims_at_the_rising_cutoff_and_buys_the_chance_asked_for(steady):
    even, likely = (steady.asked(Question(focus=US, plan_chance=chance)).report for chance in (50, 80))
    cutoff = values(even, "cutoffs", "score")[int(even.figure("target_place")) - 1]
    assert values(even, "simulator", "score")[2] - cutoff == pytest.approx(1, abs=0.5)
    assert (even.figure("plan_chance"), likely.figure("plan_chance")) == pytest.approx((0.5, 0.8), abs=0.07)


def test_peers_by_a_column_or_a_list(steady):
    report = steady.asked(Question(focus=US, peers_by="Country")).report
    places, teaching = (np.array(values(report, "rows", column)) for column in ("place", "part_1"))
    assert report.figure("national_place") == 1 + (places[1::3] < places[7]).sum()
    assert values(report, "profile", "peer_median")[0] == np.median(np.delete(teaching[1::3], 2))
    assert values(report, "profile", "percentile")[0] == pytest.approx(
        100 * (teaching < teaching[7]).mean(), abs=1
    )
    report = steady.asked(Question(focus=US, peers=tuple(NAMES[:3]))).report
    assert report.figure("peer_place") == 1 + (places[:3] < places[7]).sum()


def test_every_chart_table_and_control_is_on_a_page(steady):
    report = steady.report
    assert (report.pages[0].id, report.pages[-1].kind) == ("standing", "method")
    assert all(US in EN(page.sentence) for page in report.pages[:-1])
    for kind in ("charts", "tables"):
        assert {each for page in report.pages for each in getattr(page, kind)} == {
            each.id for each in getattr(report, kind)
        }
    assert {name for page in report.pages for name in page.controls} == set(dict(options_of(Question)))


def test_the_fall_of_sussex_on_the_command_line(shared, capsys):
    files = [shared(f"data/rankings/the_{number}.csv") for number in (2021, 2023, 2025)]
    last = command(capsys, *files, "--focus", "University of Sussex", "--since", "2021")[-1]
    causes = {row["cause"]: row["places"] for row in last["tables"]["movement"]}
    assert sum(causes.values()) == pytest.approx(241 - 160)
    assert causes["others"] > 60


@pytest.mark.parametrize(("files", "changed"), [(["2011_2016"], "2016"), (range(2021, 2026), "2024")])
def test_the_range_holds_four_in_five_over_steady_years_of_the(shared, files, changed):
    years = list(backtest(model_of([shared(f"data/rankings/the_{each}.csv") for each in files])))
    assert [each[0] for each in years if each[1]] == [changed]
    held, total = np.sum([each[2:] for each in years if not each[1]], axis=0)
    assert 0.75 <= held / total <= 0.85
