"""The curve of the outcome against the unobserved true input: one global, robust fit for all levels."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.progress import SILENT, Progress
from algorithms.smoothing.likelihood import Bases, Bins, LatentLikelihood
from algorithms.smoothing.penalised import Optimum, maximise
from algorithms.smoothing.sample import Sample
from algorithms.smoothing.splines import Spline
from algorithms.smoothing.terms import Layout, Term, curve_terms, groupings

CURVE_SIZE = 20
DENSITY_SIZE = 16
DENSITY_ORDER = 3
DENSITY_GUESS = (1.0, 1.0)
NODES = 40
# An outcome with no more values than this is a scale of marks, which has no tails to stray into.
_FEW_MARKS = 12


@dataclass(frozen=True, eq=False)
class LatentFit:
    spline: Spline
    layout: Layout
    optimum: Optimum
    # (centre, scale) of each axis.
    input_units: tuple[float, float]
    outcome_units: tuple[float, float]
    true_inputs: Floats
    # (cell, true input): how each cell's students are spread over the true inputs.
    shares: Floats
    scatter_variance: float
    stray_share: float
    # The effective number of parameters in all the curves.
    freedom: float

    def basis(self, at: Floats) -> Floats:
        return self.spline((at - self.input_units[0]) / self.input_units[1])

    def curves(self, at: Floats) -> Floats:
        """(cell, point)."""
        coefficients = self.layout.coefficients(self.optimum.parameters)[:, : self.spline.size]
        return self.outcome_units[0] + self.outcome_units[1] * coefficients @ self.basis(at).T

    def covariances(self, at: Floats, cells: Ints, others: Ints) -> Floats:
        """(pair, point)."""
        standard = self.layout.covariances(self.optimum.covariance, self.basis(at), cells, others)
        return standard * self.outcome_units[1] ** 2

    def contrast_variances(self, cell: int, at: Floats, contrasts: Floats) -> Floats:
        """For each row of `contrasts`, the variance of that combination of the cell's values at `at`."""
        own = np.array([cell])
        standard = self.layout.covariances(self.optimum.covariance, contrasts @ self.basis(at), own, own)
        variances: Floats = standard[0] * self.outcome_units[1] ** 2
        return variances

    def errors(self, at: Floats) -> Floats:
        cells = np.arange(len(self.shares))
        return np.sqrt(np.abs(self.covariances(at, cells, cells)))


def fit_latent(sample: Sample, error_variance: float, progress: Progress = SILENT) -> LatentFit:
    """`error_variance` is that of the observed input around the true one. Numeric factors are not used."""
    input_units = float(sample.inputs.mean()), float(sample.inputs.std())
    outcome_units = float(sample.outcomes.mean()), float(sample.outcomes.std())
    inputs = (sample.inputs - input_units[0]) / input_units[1]
    outcomes = (sample.outcomes - outcome_units[0]) / outcome_units[1]
    error = np.sqrt(error_variance) / input_units[1]
    low, high, cells = inputs.min(), inputs.max(), len(sample.levels)

    nodes = np.linspace(low, high, int(np.clip(1.5 * (high - low) / max(error, 1e-6), NODES, 100)))
    # The grid cannot resolve a smaller error than this, which stands for a reliability of about 0.998.
    error = max(error, 0.6 * (nodes[1] - nodes[0]))
    residual = _local_scatter(inputs, outcomes, sample.cells)
    bins = _binned(inputs, outcomes, sample.cells, 0.5 * error, 0.4 * residual)
    lost_input = 1 - np.average(bins.inputs**2, weights=bins.weights)
    lost_outcome = 1 - np.average(bins.outcomes**2, weights=bins.weights)
    errors = np.exp(-0.5 * np.minimum((bins.inputs[:, None] - nodes) ** 2 / (error**2 - lost_input), 200))

    spline = Spline(low, high, CURVE_SIZE)
    density = Spline(low, high, DENSITY_SIZE, order=DENSITY_ORDER)
    bases = Bases(spline(nodes), np.vander(np.tanh(nodes / 2) * 2, 3, increasing=True), density(nodes)[:, 1:])
    values = np.unique(outcomes)
    is_marks = len(values) <= _FEW_MARKS
    least_variance = lost_outcome + (np.diff(values).min() ** 2 / 12 if is_marks else 0) + 0.02**2
    stray_density = 0.0 if is_marks else 1 / np.ptp(values)
    likelihood = LatentLikelihood(bins, bases, errors, cells, stray_density, least_variance)

    terms = curve_terms(sample.levels, spline.size)
    layout = Layout(terms + _other_terms(sample.levels, bases), cells)
    start, variances = _start(layout, len(terms), spline, bins, residual, bases)
    optimum = maximise(likelihood, layout, start, variances, progress)
    _, scatter, shares, strays = likelihood.functions(layout.coefficients(optimum.parameters))
    return LatentFit(
        spline,
        layout,
        optimum,
        input_units,
        outcome_units,
        input_units[0] + input_units[1] * nodes,
        shares,
        float(sample.counts @ (shares * scatter**2).sum(axis=1)) / len(sample) * outcome_units[1] ** 2,
        0.0 if is_marks else strays,
        float(optimum.freedom[: len(terms)].sum()),
    )


def _local_scatter(inputs: Floats, outcomes: Floats, cells: Ints) -> float:
    """The outcome's scatter at a given observed input, from the steps between neighbouring rows."""
    order = np.argsort(inputs + cells * (np.ptp(inputs) + 1), kind="stable")
    return max(float(np.abs(np.diff(outcomes[order])).mean()) * np.sqrt(np.pi) / 2, 0.03)


def _binned(inputs: Floats, outcomes: Floats, cells: Ints, width: float, height: float) -> Bins:
    columns = ((inputs - inputs.min()) / width).astype(np.int64)
    rows = ((outcomes - outcomes.min()) / height).astype(np.int64)
    keys = (cells * (columns.max() + 1) + columns) * (rows.max() + 1) + rows
    occupied, which = np.unique(keys, return_inverse=True)
    weights = np.bincount(which).astype(float)
    cell_of = occupied // ((columns.max() + 1) * (rows.max() + 1))
    return Bins(
        np.bincount(which, inputs) / weights, np.bincount(which, outcomes) / weights, weights, cell_of
    )


def _other_terms(levels: Ints, bases: Bases) -> list[Term]:
    _, scatter, density = (range(part.start, part.stop) for part in bases.slices())
    terms = [
        Term(scatter[:1], 25.0),
        Term(scatter[1:], 0.005, 1.0),
        Term(density[: DENSITY_ORDER - 1], 25.0),
        Term(density[DENSITY_ORDER - 1 :], *DENSITY_GUESS),
        Term(range(density.stop, density.stop + 1), 2.0),
    ]
    # A level that admits stronger students has stronger ones at any observed score too. Without a
    # distribution of its own, that would pass for a difference in its results.
    for factor in groupings(levels):
        terms += [
            Term(scatter[:1], 0.02, 1.0, factor),
            Term(density[:1], 0.05, 0.5, factor),
            Term(density[1:2], 0.01, 0.5, factor),
        ]
    return terms


def _start(
    layout: Layout, curve_count: int, spline: Spline, bins: Bins, residual: float, bases: Bases
) -> tuple[Floats, Floats]:
    """Begin at the curve that ignores the input's error, with normally distributed true inputs."""
    curves = Layout(layout.terms[:curve_count], len(layout._places))
    basis = spline(bins.inputs)
    from algorithms.smoothing.penalised import Slopes
    from algorithms.smoothing.sample import cell_slices

    sl = cell_slices(np.bincount(bins.cells, minlength=len(layout._places)))
    w = basis * (bins.weights / residual**2)[:, None]
    products = np.stack([w[r].T @ basis[r] for r in sl])
    sums = np.stack([bins.outcomes[r] @ w[r] for r in sl])

    def lik(c):
        un = sums - np.einsum("cij,cj->ci", products, c)
        return (c * (sums + un)).sum() / 2, lambda: Slopes(un, products, products)

    o = maximise(lik, curves, np.zeros(curves.size))
    start = np.zeros(layout.size)
    start[: curves.size] = o.parameters
    start[layout.term_of == curve_count] = np.log(residual)
    start[np.flatnonzero(layout.term_of == curve_count + 2)[-1]] = -0.4 if DENSITY_ORDER == 3 else 0
    variances = np.array([t.variance for t in layout.terms])
    variances[:curve_count] = o.variances
    return start, variances
