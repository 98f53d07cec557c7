import numpy as np
import pytest
import statsmodels.api as sm

from algorithms.curve.admission import readings
from algorithms.curve.cutoffs import bounds_a_cell, find_cutoffs
from algorithms.curve.median_gaps import against_median
from algorithms.curve.offsets import Offsets
from algorithms.curve.sample import GradeSample
from algorithms.curve.verdicts import allowed_shares, compare_groups
from benchmarks.curve_admission import TOLD, effects_of_intake, one_effect, reports, trials, verdicts_in
from benchmarks.curve_samples import admitted

NO_EFFECTS = np.zeros(4)


def median_gaps_of(sample, admission="unknown"):
    variance = 0.1 * sample.inputs.var()
    fits = [one.fit(variance) for one in readings(sample, variance, admission)]
    return compare_groups(sample, fits, sample.counts >= 5)


def fits_of(sample):
    return [one.fit(90) for one in readings(sample, 90, "unknown")]


def test_one_groups_round_scores_do_not_pass_for_a_cut_off():
    random = np.random.default_rng(0)
    cells, scores = np.repeat([0, 1, 2], 1000), random.normal(130, 14, 3000).round(1)
    for own, is_cut in ((scores[:1000].round(-1), False), (125 + np.abs(scores[:1000] - 125), True)):
        inputs = np.r_[own, scores[1000:]]
        sample = GradeSample(inputs, inputs, cells, np.arange(3)[:, None], np.zeros((3000, 0)))
        found = find_cutoffs(sample, 0.1 * inputs.var())
        assert found.divide_cells and bounds_a_cell(found, sample) == is_cut


def test_cut_offs_are_found_where_they_are():
    found = find_cutoffs(admitted("cutoffs", 3000, NO_EFFECTS, 0).sample, 90)
    assert [own.tolist() for own in found.by_cell] == [[189.5], [189.5, 214.5], [214.5, 234.5], [234.5]]
    assert found.overall is None


@pytest.mark.parametrize("below", [0, 15])
def test_a_cut_off_for_the_whole_university_is_found_despite_a_quota(below):
    scores = np.random.default_rng(0).normal(210, 30, 8000).round()
    scores = np.r_[scores[scores >= 200], scores[scores < 200][:below]]
    assert find_cutoffs(GradeSample.of(scores, scores), 0.1 * scores.var()).overall == pytest.approx(
        199.5, abs=1
    )


@pytest.mark.parametrize("step", [1, 10])
def test_sorting_by_ability_shows_no_cut_off_however_strict_or_rounded(step):
    for seed in range(10):
        sample = admitted("strict ability", 3000, NO_EFFECTS, seed).sample
        found = find_cutoffs(
            GradeSample.of(step * (sample.inputs / step).round(), sample.outcomes, sample.cells), 90
        )
        assert found.overall is None
        assert not found.divide_cells


@pytest.mark.parametrize("rule", TOLD)
def test_only_the_faculty_that_differs_is_named_and_the_curves_are_true(rule):
    (told, untold) = np.mean([trials(rule, one_effect(seed), seed) for seed in range(8)], axis=0)
    # With no overlap in preparation, the top and bottom faculties are measured less closely.
    assert told[1] >= (5 / 8 if rule == "sharp ability" else 7 / 8)
    for false_verdicts, _, error, coverage in (told, untold):
        assert false_verdicts <= 1 / 8
        assert error < 0.2
        assert coverage > 0.9


def test_the_wrong_answer_names_faculties_and_so_the_question_matters():
    assert median_gaps_of(admitted("strict ability", 3000, NO_EFFECTS, 0).sample, "cutoffs").verdicts[
        [0, 3]
    ].tolist() == [-1, 1]


def test_under_cut_offs_the_gaps_are_those_at_equal_observed_score():
    sample = admitted("soft cutoffs", 6000, np.array([0, 3, 0, -2.0]), 1).sample
    peer = sm.OLS(sample.outcomes, np.column_stack([np.eye(4)[sample.cells], sample.inputs])).fit().params[:4]
    assert median_gaps_of(sample, "cutoffs").gaps == pytest.approx(peer - np.median(peer), abs=0.25)


def test_groups_with_equal_intakes_need_only_one_fit():
    random = np.random.default_rng(0)
    scores = random.normal(size=3000)
    assert (
        len(
            readings(
                GradeSample.of(scores, scores + random.normal(size=3000), np.arange(3000) % 3), 0.1, "unknown"
            )
        )
        == 1
    )


@pytest.mark.parametrize("count", [3, 4, 7])
def test_one_real_effect_gives_the_rest_no_verdict(count):
    offsets = Offsets(20.0 * (np.arange(count) == 0), np.eye(count))
    assert against_median([offsets], np.ones(count, bool)).verdicts.tolist() == [1] + [0] * (count - 1)


def test_a_gap_that_vanishes_between_the_readings_gets_no_verdict():
    ends = [Offsets(np.array(values), 1e-4 * np.eye(4)) for values in ([0, 1, -9, 1.0], [0, 1, 1, -9.0])]
    everyone = np.ones(4, bool)
    assert [against_median([one], everyone).verdicts[0] for one in ends] == [-1, -1]
    assert against_median(ends, everyone).verdicts[0] == 0


def test_small_groups_in_which_nobody_fails_get_no_verdict():
    named = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        true = random.normal(size=500)
        failed = 1.0 * (random.random(500) < 1 / (1 + np.exp(2.2 + true)))
        groups = np.minimum(random.geometric(0.2, 500), 12) - 1
        named += median_gaps_of(
            GradeSample.of(true + random.normal(0, 0.33, 500), failed, groups)
        ).verdicts.any()
    assert named <= 2


def test_under_cut_offs_a_numeric_factor_gets_no_credit_for_the_inputs_error():
    made, random = admitted("cutoffs", 30_000, NO_EFFECTS, 2), np.random.default_rng(9)
    related = (made.true_inputs - 210) / 30 + random.normal(0, 0.7, 30_000)
    sample = made.sample
    sample = GradeSample(
        sample.inputs, sample.outcomes + 2 * related, sample.cells, sample.levels, related[:, None]
    )
    corrected = readings(sample, 90, "cutoffs")[0].fit(90)
    assert corrected.effects[0] == pytest.approx(2, abs=0.2)
    assert np.ptp(corrected.offsets.values) < 0.8


@pytest.mark.parametrize(
    ("rule", "truth"), [("strict ability", 1), ("score and chance", 0), ("blended", 0.45)]
)
def test_slopes_tell_the_readings_apart_whatever_the_effects(rule, truth):
    found = []
    for effects in (NO_EFFECTS, np.array([-4, -1, 1, 4.0])):
        sample = admitted(rule, 20_000, effects, 3).sample
        found.append(allowed_shares(sample, *fits_of(sample)))
    for low, high in found:
        assert low <= truth <= high < low + 0.55
    assert found[0] == pytest.approx(found[1], abs=0.08)


def test_an_effect_that_only_the_wrong_reading_hides_is_found():
    made = admitted("strict ability", 12_000, np.array([0, 2.5, 0, 0]), 0)
    assert against_median([one.offsets for one in fits_of(made.sample)], np.ones(4, bool)).verdicts[1] == 0
    assert verdicts_in(reports(made, "unknown")[0]).tolist() == [0, 1, 0, 0]


def test_effects_that_follow_intake_do_not_pass_for_sorting_by_ability():
    for seed in range(6):
        made = effects_of_intake(seed)
        assert verdicts_in(reports(made, "unknown")[0])[1:3].tolist() == [0, 0]
    assert median_gaps_of(made.sample, "ability").verdicts[1:3].any()


def test_real_slopes_that_look_like_sorting_do_not_rule_out_the_smaller_gaps():
    made = admitted("score and chance", 12_000, NO_EFFECTS, 0)
    sample, fits = made.sample, fits_of(made.sample)
    pattern = sample.within_cells(fits[1].fit.parallel.fitted(sample) - fits[0].fit.parallel.fitted(sample))
    sample = sample.with_outcomes(sample.outcomes + 0.7 * pattern)
    sample = sample.with_outcomes(sample.outcomes - fits_of(sample)[0].offsets.values[sample.cells])
    fits, everyone = fits_of(sample), np.ones(4, bool)
    low = allowed_shares(sample, *fits)[0]
    cutoffs, ability = (one.offsets for one in fits)
    misled, plain = (against_median([cutoffs.towards(ability, share)], everyone) for share in (low, 0))
    found = compare_groups(sample, fits, everyone)
    assert misled.gaps[0] > plain.gaps[0] + 1
    assert (np.abs(found.gaps - plain.gaps) + plain.margins <= found.margins + 1e-9).all()


@pytest.mark.parametrize("rule", ["mixed", "blended"])
def test_a_mixed_admission_gives_no_verdict_however_many_the_students(rule):
    for seed in range(8):
        assert not median_gaps_of(admitted(rule, 60_000, NO_EFFECTS, seed).sample, "mixed").verdicts.any()


@pytest.mark.parametrize("truth", [[0, 0, 0, 0], [0, 0, 0, 50], [-50, 0, 0, 50], [0, 0, 0, 0, 0, 50]])
def test_equal_groups_get_a_verdict_in_at_most_one_table_in_twenty(truth):
    truth, random = np.array(truth), np.random.default_rng(0)
    tables = (Offsets(random.normal(truth), np.eye(len(truth))) for _ in range(600))
    named = [against_median([one], np.ones(len(truth), bool)).verdicts[truth == 0].any() for one in tables]
    assert np.mean(named) <= 0.06
