import csv
import json
import shlex

import pytest

from analyses.screen import ANALYSIS
from main import main
from messages import LANGUAGES

SPORT, SMOKE, PRESSURE = "Sport: I train twice a week", "Harmful habits: I smoke", "Systolic pressure"
GROUPS = ["--outcomes", PRESSURE, "--group", "Sport", SPORT, "--group", "Habits", SMOKE.lower()]


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    path = tmp_path_factory.mktemp("screen") / "survey.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(ANALYSIS.example(LANGUAGES["en"]).rows)
    return path


@pytest.fixture
def call(capsys):
    def run(*words):
        status = main([*map(str, words), "--lang", "en", "--json"])
        printed = capsys.readouterr()
        return json.loads(printed.out)[0] if status == 0 else (status, printed.err)

    return run


def test_json_has_the_promised_ids(call, survey):
    report = call(
        "screen", survey, *GROUPS, "--lower-is-better", SMOKE, PRESSURE, "--risk-above", PRESSURE, 130
    )
    assert report["figures"]["r2"] > 0.03 and {"r2_baseline", "hit_rate"} <= set(report["figures"])
    rows = report["tables"]["rows"]
    assert [row["name"] for row in rows[:2]] == ["Student 001", "Student 002"]
    assert all(row["low"] < row["predicted"] < row["high"] and 0 < row["risk"] < 1 for row in rows)
    assert [(row["group"], row["elasticity"] > 0) for row in report["tables"]["groups"]] == [
        ("Sport", True),
        ("Habits", True),
    ]
    assert "“Systolic pressure” above 130" in " ".join(report["findings"])


def test_the_printed_proposal_can_be_pasted_and_equals_the_saved_scheme(call, survey, tmp_path):
    status, complaint = call("screen", survey, "--save-scheme", tmp_path / "scheme.xlsx")
    assert status == 2
    pasted = call("screen", survey, *shlex.split(complaint.strip().splitlines()[-1]))
    loaded = call("screen", survey, "--scheme", tmp_path / "scheme.xlsx")
    assert pasted["figures"]["r2"] > 0.25
    assert pasted["figures"]["r2"] == pytest.approx(loaded["figures"]["r2"], abs=1e-4)


def test_a_shared_result_scores_new_questionnaires(call, survey, tmp_path):
    directions = ["--range", PRESSURE, 90, 120, "--lower-is-better", SMOKE]
    first = call("screen", survey, *GROUPS, *directions)
    call("screen", survey, *GROUPS, *directions, "-o", tmp_path / "model.xlsx", "--share")
    with survey.open(encoding="utf-8", newline="") as file:
        answers_only = [row[:30] for row in csv.reader(file)]
    with (tmp_path / "new.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(answers_only)
    second = call("apply", tmp_path / "model.xlsx", tmp_path / "new.csv", "-o", tmp_path / "scored.xlsx")
    risks = [[row["risk"] for row in report["tables"]["rows"]] for report in (first, second)]
    assert risks[0] == pytest.approx(risks[1])


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "--range 'Systolic pressure' 90 120"),
        (["--lower-is-better", "Faculty"], "neither an outcome nor a question"),
        (["--lower-is-better", "Nothing"], "no column “Nothing”"),
        (["--group", "Lonely", "--lower-is-better"], "only “Lonely”"),
        (["--group", "Again", SPORT, "--lower-is-better"], "twice"),
        (["--learn", SMOKE, "--lower-is-better", SMOKE], "more than once"),
        (["--derive", "vital", "Height, cm"], "lungs, mass"),
    ],
)
def test_wrong_calls_are_explained(call, survey, words, complaint):
    status, text = call("screen", survey, *GROUPS, *words)
    assert status == 2 and complaint in text
