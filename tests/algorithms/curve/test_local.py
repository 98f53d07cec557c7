import tracemalloc

import numpy as np
import pytest
from statsmodels.nonparametric.smoothers_lowess import lowess

from algorithms.curve.local import fit_local, paper_error_ratio
from algorithms.curve.local_lines import LocalLines, Nodes
from algorithms.curve.sample import GradeSample
from algorithms.curve.simulate import university
from algorithms.curve.spans import SPANS, search_spans
from algorithms.curve.validity import IMPOSSIBLE, UNIDENTIFIED, VALID, without_isolated_points
from algorithms.progress import Cancelled, Progress
from benchmarks.curve_printed import PRINTED
from benchmarks.curve_samples import PAPER_NODES, paper_experiment


def nodes_at(inputs, cell=0, numbers=0):
    return Nodes(np.asarray(inputs, float), np.full(len(inputs), cell), np.zeros((len(inputs), numbers)))


@pytest.mark.parametrize("span", [0.1, 0.3, 0.75, 1.0])
def test_lowess_matches_statsmodels(span):
    random = np.random.default_rng(1)
    x = random.gamma(3, size=400)
    y, at = np.sin(x) + random.normal(0, 0.3, 400), np.linspace(0.5, 8, 40)
    ours = fit_local(GradeSample.of(x, y), nodes_at(at), "lowess", np.array([span]), 0).values[0]
    assert ours == pytest.approx(lowess(y, x, frac=span, it=0, xvals=at), abs=2e-5)


@pytest.mark.parametrize("span", [0.2, 0.9])
def test_lowess_of_many_rows_in_strips_matches_statsmodels_across_a_gap_and_in_a_thin_tail(span):
    random = np.random.default_rng(1)
    x = random.gamma(3, size=6000)
    x += 3 * (x > 2)
    y, at = np.sin(x) + random.normal(0, 0.3, len(x)), np.linspace(0.2, 14, 40)
    ours = fit_local(GradeSample.of(x, y), nodes_at(at), "lowess", np.array([span]), 0).values[0]
    assert ours == pytest.approx(lowess(y, x, frac=span, it=0, xvals=at), abs=1e-3)


def test_the_shortcut_with_no_factors_agrees_with_the_general_path_on_tied_scores():
    made, at = university(700, 3).sample, np.linspace(150, 290, 29)
    plain = GradeSample.of(made.inputs.round(-1), made.outcomes)
    padded = GradeSample(plain.inputs, plain.outcomes, plain.cells, plain.levels, np.zeros((700, 1)))
    short, general = (
        fit_local(sample, nodes_at(at, 0, sample.numbers.shape[1]), "lowess", SPANS[4:], 0).lines
        for sample in (plain, padded)
    )
    for name in ("values", "margins", "leverages"):
        assert getattr(short, name) == pytest.approx(getattr(general, name), rel=1e-3)


def test_equal_weights_give_the_deming_line_of_the_creatinine_data(shared, monkeypatch):
    rows = np.genfromtxt(shared("data/grades/mcr_creatinine.csv"), delimiter=",", skip_header=1)
    serum, plasma = rows[~np.isnan(rows).any(axis=1)].T
    monkeypatch.setattr(LocalLines, "_weights", lambda self, nodes, *_: np.ones((len(nodes), len(serum))))
    fit = fit_local(GradeSample.of(serum, plasma), nodes_at([0.0]), "iterative", np.array([1.0]), 1.0)
    assert len(serum) == 108
    assert (fit.values[0, 0], fit.lines.slopes[0]) == pytest.approx((-0.058913, 1.054539), abs=1e-6)


def line_by_the_paper(x, y, factors, node, k, ratio, true_inputs):
    """The paper's steps at one node, written out plainly. Its last factor is a dummy."""
    spreads = np.column_stack([x, factors]).std(axis=0)
    distances = np.linalg.norm((np.column_stack([true_inputs, factors]) - node) / spreads, axis=1)
    weights = np.clip(1 - (distances / np.sort(distances)[k - 1]) ** 3, 0, None) ** 3
    design, root = np.column_stack([np.ones(len(x)), factors]), np.sqrt(weights)
    on_y, on_x = (np.linalg.lstsq(design * root[:, None], values * root)[0] for values in (y, x))
    (pp, py), (_, yy) = np.cov(x - design @ on_x, y - design @ on_y, aweights=weights)
    t = yy - pp / ratio
    slope = (t + np.sqrt(t**2 + 4 * py**2 / ratio)) / (2 * py)
    effects = on_y - slope * on_x
    implied = (x + ratio * slope * (y - design @ effects)) / (1 + ratio * slope**2)
    return slope * node[0] + effects @ np.r_[1, node[1:]], implied


@pytest.mark.parametrize("span", [0.3, 0.9])
@pytest.mark.parametrize("method", ["iterative", "adaptive"])
def test_both_methods_follow_the_papers_formulas_with_factors(method, span):
    random = np.random.default_rng(2)
    true, group, age = random.uniform(0, 10, 300), random.integers(2, size=300), random.normal(size=300)
    x, y = true + random.normal(0, 0.5, 300), true**2 / 5 + 3 * group + age + random.normal(0, 0.7, 300)
    sample, at = GradeSample(x, y, group, np.array([[0], [1]]), age[:, None]), [2.0, 4.0, 6.0, 8.0]
    fit = fit_local(sample, nodes_at(at, 1, 1), method, np.array([span]), 0.5)
    implied = x
    for node, ours, iterations in zip(at, fit.values[0], fit.iterations[0], strict=True):
        implied = x if method == "iterative" else implied
        for _ in range(iterations):
            value, implied = line_by_the_paper(
                x, y, np.column_stack([age, group]), np.array([node, 0, 1]), round(span * 300), 0.5, implied
            )
        assert ours == pytest.approx(value, abs=1e-3)
    assert (fit.iterations > 1).all() == (method == "iterative")


@pytest.mark.parametrize("method", ["iterative", "adaptive"])
def test_errors_are_within_those_printed_in_the_paper(method):
    for power, noise in [(2, 1), (4, 5), (8, 10)]:
        printed, errors = PRINTED[power, noise, method], []
        for seed in range(5):
            made = paper_experiment(power, noise, seed)
            sample = made.sample
            nodes = Nodes(
                made.true_inputs[PAPER_NODES], sample.cells[PAPER_NODES], sample.numbers[PAPER_NODES]
            )
            fit = fit_local(sample, nodes, method, SPANS[:9], paper_error_ratio(sample))
            errors.append(np.sqrt(((fit.values - made.true_outcomes[PAPER_NODES]) ** 2).mean(axis=1)).min())
        assert 100 * np.median(errors) <= printed["rmse_star"] + printed["rmse_star_iqr"]


@pytest.mark.parametrize("method", ["iterative", "adaptive", "lowess"])
def test_a_bending_curve_gets_fewer_neighbours_than_a_line(method):
    random = np.random.default_rng(3)
    x, noise = random.uniform(0, 10, 600), random.normal(0, 0.3, 600)
    wavy, straight = (search_spans(GradeSample.of(x, y + noise), method, 0.01) for y in (np.sin(x), x / 3))
    assert wavy.best <= 0.2
    assert wavy.errors[-1] > 2 * wavy.errors[0]
    assert straight.errors.max() < 1.1 * straight.errors.min()


def test_many_rows_take_bounded_memory_and_can_be_cancelled():
    sample, shares = university(100_000, 0).sample, []

    def listener(share, _):
        shares.append(share)
        if len(shares) > 100:
            raise Cancelled

    tracemalloc.start()
    with pytest.raises(Cancelled):
        fit_local(
            sample, nodes_at(np.linspace(160, 260, 80)), "iterative", np.array([0.5]), 1.0, Progress(listener)
        )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6
    assert shares == sorted(shares)


def test_a_lone_point_among_failures_is_not_drawn():
    s, x, u = VALID, IMPOSSIBLE, UNIDENTIFIED
    found = without_isolated_points(
        np.array([[s, x, s, s, x, s, s, s], [s] * 8]), np.array([[True] * 8, [True] * 2 + [False] * 6])
    )
    assert found.tolist() == [[u, x, u, u, x, s, s, s], [s] * 8]
