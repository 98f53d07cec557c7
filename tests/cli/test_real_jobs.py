"""Whole jobs on raw exports. The files are not part of the project, so these tests skip without them."""

import shlex

import numpy as np
import pytest

from tests.conftest import SHARED
from tests.workbooks import reopened


def files(*patterns):
    paths = [str(path) for pattern in patterns for path in sorted(SHARED.glob(pattern))]
    if not paths:
        pytest.skip("There is no 'shared' folder beside the project")
    return paths


def test_admissions_and_a_gradebook_give_the_faculties_effects(merilo):
    sources = files("cases/curve/admissions.xlsx", "cases/curve/gradebook.xlsx")
    total = ["--compute", "Total = [Maths] + [Russian] + [Profile subject]"]
    [report] = merilo(["curve", *sources, *total, "-o", "out.xlsx", "--json"])
    gaps = {row["level"]: row["gap"] for row in report["tables"]["value_added"]}
    assert (gaps["Law"], gaps["Physics"]) == pytest.approx((0.3, -0.3), abs=0.05)
    assert "“Law” (+" in report["headline"] and "“Physics” (−" in report["headline"]
    assert len(reopened("out.xlsx").table) == len(report["tables"]["rows"]) == 1440
    # 228 have a 2, and 21 more failed only a pass/fail subject.
    assert "249 of 1,440 students" in merilo(["curve", *sources, *total, "--pass-mark", "3"])


def test_a_form_and_lab_results_give_a_list_and_score_next_years_form(merilo):
    sources = files("cases/screen/google_ru_2026.csv", "cases/screen/lab_2026.xlsx")
    outcome = ["--outcomes", "Глюкоза, ммоль/л", "--risk-high", "Глюкоза, ммоль/л"]
    [report] = merilo(["screen", *sources, *outcome, "-o", "out.xlsx", "--named-list", "list.xlsx", "--json"])
    assert len(report["tables"]["rows"]) == 725
    merilo("show out.xlsx --share -o shared.xlsx")
    new = files("cases/screen/google_ru_2027.csv")
    own, shared = (merilo(["apply", name, *new, "--json"])[0] for name in ("out.xlsx", "shared.xlsx"))
    risks = [[row["risk"] for row in each["tables"]["rows"]] for each in (own, shared)]
    assert len(risks[0]) == 625 and None not in risks[0]
    # The shared copy scores without the trees, and says so.
    assert np.corrcoef(risks)[0, 1] > 0.9
    assert [any(one["code"] == "without_trees" for one in each["notices"]) for each in (own, shared)] == [
        False,
        True,
    ]


def test_five_regional_files_give_an_index(merilo):
    call = ["index", *files("data/regions/*"), "--at", "2018"]
    proposal = shlex.split(merilo(call, 2).splitlines()[-1])
    [report] = merilo([*call, *proposal, "-o", "out.xlsx", "--json"])
    placed = [row for row in report["tables"]["rows"] if str(row["period"]) == "2018" and row["place"]]
    assert len(placed) >= 85
    assert len(reopened("out.xlsx").project.sources) == 5


def test_five_years_of_a_ranking_give_one_audit(merilo):
    reports = merilo(["audit", *files("data/rankings/the_202?.csv"), "-o", "out.xlsx", "--json"])
    assert [report["group"] for report in reports] == ["2021", "2022", "2023", "2024", "2025"]
    assert reopened("out.xlsx").table.address(0, "Teaching") == "the_2021.csv!E2"


def test_a_renamed_total_is_mapped(merilo):
    merilo(["curve", *files("cases/curve/wide.xlsx"), "-o", "out.xlsx"])
    call = ["apply", "out.xlsx", *files("cases/curve/entrants_renamed.xlsx")]
    assert "--map Total 'Sum of scores'" in merilo(call, 2)
    assert len(merilo([*call, "--map", "Total", "Sum of scores", "--json"])[0]["tables"]["rows"]) == 480
