"""The stages of the latent fit: the density of true inputs, the mean curve, and the joint likelihood."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.curve.bins import Bins, binned, rough_scatter
from algorithms.curve.cutoffs import Cutoffs
from algorithms.curve.error_mixture import ScatterModel, gaussian_kernel
from algorithms.curve.joint_likelihood import JointLikelihood
from algorithms.curve.mean_likelihood import MeanLikelihood
from algorithms.curve.offsets import Offsets, ParallelFit, fit_offsets
from algorithms.curve.penalised import Optimum, maximise, quadratic
from algorithms.curve.sample import GradeSample
from algorithms.curve.splines import Spline
from algorithms.curve.terms import CoefficientLayout, density_terms, latent_terms, scatter_terms
from algorithms.curve.true_inputs import TINY, InputLikelihood, binned_between, shares_from
from algorithms.progress import SILENT, Progress

_CURVE_SIZE = 20
_DENSITY_SIZE = 16
_FEWEST_NODES = 44
_MOST_NODES = 100
# Beyond this many, bins are twice as wide and high. With an exact input, they are this many deviations wide.
_MOST_FINE_BINS = 12_000
_EXACT_WIDTH = 0.25
# An outcome with no more values than this is a scale of marks, which has no outliers.
_FEW_MARKS = 12
# So is one with this share of its rows on one value, such as a count of failed exams.
_COUNT_TIES = 0.4
# The joint fit needs the input's error to cause this share of the scatter, few ties, little skew, and
# cells that are not too thin on average.
_LEAST_ERROR_SHARE = 0.2
_MOST_TIED = 0.05
_MOST_SKEW = 0.15
_FEWEST_A_CELL = 25
# Outliers are spread over this many times the outcome's range, so that a skewed scatter's tail is not one.
_OUTLIER_RANGES = 3


class LatentStages:
    """The three fits, each of which starts the next.

    Both axes of the `sample` are standardised, as are the `cutoffs` and `error`, a standard deviation.
    `ties` counts the rows with each different outcome, as it was recorded.
    """

    def __init__(
        self, sample: GradeSample, error: float, ability_share: float, cutoffs: Cutoffs, ties: Ints
    ) -> None:
        self.sample, cells = sample, len(sample.levels)
        low, high = sample.inputs.min(), sample.inputs.max()
        self.ability_share, self.cutoffs = ability_share if cells > 1 else 0.0, cutoffs
        if cutoffs.overall is not None:
            low = min(low, cutoffs.overall - 2.5 * error)
        count = np.clip(1.5 * (high - low) / max(error, 1e-6), _FEWEST_NODES, _MOST_NODES)
        self.nodes = np.linspace(low, high, int(count))
        # The grid cannot resolve a smaller error than this, which stands for a reliability of about 0.998.
        self.error = max(error, 0.6 * (self.nodes[1] - low))
        self.rough_scatter = rough_scatter(sample)
        rows = sample.inputs, sample.outcomes, sample.cells, cells
        self.bins = binned(*rows, 0.5 * self.error, 0.4 * self.rough_scatter)
        if len(self.bins.weights) > _MOST_FINE_BINS:
            self.bins = binned(*rows, self.error if error else _EXACT_WIDTH, 0.8 * self.rough_scatter)

        self.spline = Spline(low, high, _CURVE_SIZE)
        self.curve_basis = self.spline(self.nodes)
        self.scatter_basis = _scatter_basis(self.nodes)
        self.density_basis = Spline(low, high, _DENSITY_SIZE, order=3)(self.nodes)[:, 1:]

        self.tied = ties.max() > max(_MOST_TIED * len(sample), 4)
        is_count = ties.max() > _COUNT_TIES * len(sample)
        self.is_marks = bool(len(ties) <= min(_FEW_MARKS, len(sample) / 3) or is_count)
        self.binned_away = 1 - np.average(self.bins.outcomes**2, weights=self.bins.weights)
        outlier = _CURVE_SIZE + self.scatter_basis.shape[1]
        outlier_density = (
            0.0 if self.is_marks else np.sqrt(2 * np.pi) / (_OUTLIER_RANGES * np.ptp(sample.outcomes))
        )
        self.model = ScatterModel(
            slice(0, _CURVE_SIZE), slice(_CURVE_SIZE, outlier), outlier, outlier_density, 0.02**2
        )

        terms = latent_terms(sample.levels, self.spline)
        self.curve_layout = CoefficientLayout(terms, cells)
        terms += scatter_terms(sample.levels, range(_CURVE_SIZE, outlier))
        width = self.density_basis.shape[1]
        self.mean_layout = CoefficientLayout(terms, cells)
        self.pooled_layout = CoefficientLayout(density_terms(sample.levels[:1, :0], range(width)), 1)
        levels = sample.levels if self.ability_share else sample.levels[:, :0]
        self.density_layout = (
            CoefficientLayout(density_terms(levels, range(width)), cells)
            if self.ability_share
            else self.pooled_layout
        )
        self.joint_terms = terms + density_terms(levels, range(outlier + 1, outlier + 1 + width))

    @cached_property
    def joint_layout(self) -> CoefficientLayout:
        return CoefficientLayout(self.joint_terms, len(self.sample.levels))

    def _errors(self, bins: Bins) -> Floats:
        # Moving rows to their bin's mean takes a little of the error out of them.
        lost = 1 - np.average(bins.inputs**2, weights=bins.weights)
        width = np.sqrt(self.error**2 - lost)
        distances = bins.inputs[:, None] / width - self.nodes / width
        return gaussian_kernel(np.square(distances, out=distances))

    def fit_density(self, progress: Progress, *, pooled: bool = False) -> Optimum:
        """The log density of true inputs, from the inputs alone: by cell, or `pooled` over all."""
        sample, cutoffs, layout = self.sample, self.cutoffs, self.density_layout
        if pooled or not self.ability_share:
            sample, layout = GradeSample.of(sample.inputs, sample.outcomes), self.pooled_layout
            cutoffs = Cutoffs(cutoffs.overall, ())
        bins, intervals = binned_between(sample, cutoffs, self.nodes, self.error)
        start = np.zeros(layout.size)
        start[1] = -0.5
        likelihood = InputLikelihood(bins, self._errors(bins), self.density_basis, intervals)
        return maximise(likelihood, layout, start, progress=progress)

    def _posterior(self, layout: CoefficientLayout, density: Optimum) -> Floats:
        """(bin, true input)."""
        shares = shares_from(layout.coefficients(density.parameters), self.density_basis)
        posterior: Floats = self._errors(self.bins)
        posterior *= shares[self.bins.cells] if len(shares) > 1 else shares
        posterior += TINY
        posterior *= 1 / (posterior @ np.ones((len(self.nodes), 1)))
        return posterior

    def _expected_bases(self, density: Optimum) -> tuple[Floats, Floats]:
        """For each bin: the chance of each true input, and the mean of the curve's basis over those."""
        own = pooled = self._posterior(self.density_layout, density)
        is_cut = self.cutoffs.overall is not None
        if self.ability_share and (is_cut or self.ability_share < 1):
            pooled = self._posterior(self.pooled_layout, self.fit_density(SILENT, pooled=True))
            own = pooled + self.ability_share * (own - pooled)
        if is_cut:
            # Only a cell's departure from the whole intake is corrected.
            return own, self.spline(self.bins.inputs) + (own - pooled) @ self.curve_basis
        return own, own @ self.curve_basis

    def _least_squares(self, basis: Floats) -> Optimum:
        """A start for the means at which no group is far enough off to pass for outliers."""
        bins, curves, layout = self.bins, self.curve_layout, self.mean_layout
        sums = bins.normal_equations(basis, bins.weights / self.rough_scatter**2)
        rough = maximise(quadratic(*sums), curves, np.zeros(curves.size), rough=True)
        parameters, variances = np.zeros(layout.size), layout.guesses.copy()
        parameters[: curves.size], variances[: len(curves.guesses)] = rough.parameters, rough.variances
        parameters[curves.size] = np.log(self.rough_scatter)
        return replace(rough, parameters=parameters, variances=variances)

    def fit_means(
        self, density: Optimum | None, start: Optimum | None, progress: Progress
    ) -> tuple[Optimum, float, bool, ParallelFit]:
        """Returns the curves, the scatter's variance, whether the joint fit suits, and parallel curves.

        An exact input needs no `density`. `start` is an earlier result for the same rows.
        """
        bins, layout = self.bins, self.mean_layout
        if density is None:
            posterior, basis, scatter_basis = None, self.spline(bins.inputs), _scatter_basis(bins.inputs)
        else:
            posterior, basis = self._expected_bases(density)
            scatter_basis = posterior @ self.scatter_basis
        likelihood = MeanLikelihood(bins, self.model, basis, scatter_basis)

        start = start or self._least_squares(basis)
        optimum = maximise(likelihood, layout, start.parameters, start.variances, progress, start.profiles)

        coefficients = layout.coefficients(optimum.parameters)
        residuals, scatter, _, regular = likelihood.residuals(coefficients)
        rows = bins.weights * regular + TINY
        error_variances = np.zeros(len(rows))
        if posterior is not None:
            curve = coefficients[:, self.model.curve] @ self.curve_basis.T
            error_variances = bins.fitted(posterior, curve**2) - bins.fitted(posterior, curve) ** 2
        total = (
            float(np.average((residuals * scatter) ** 2, weights=rows))
            + self.binned_away
            + self.model.least_variance
        )
        error_share = float(np.average(error_variances, weights=rows)) / total
        skew = abs(np.average(residuals**3, weights=rows))
        symmetric = skew < _MOST_SKEW + 2.5 * np.sqrt(6 / len(self.sample))
        suits = error_share > _LEAST_ERROR_SHARE and symmetric and not self.tied
        suits = suits and len(self.sample) >= _FEWEST_A_CELL * bins.cell_count
        # The joint likelihood knows only the two pure ways of admitting.
        is_pure = self.ability_share == 0 or (self.ability_share == 1 and not self.cutoffs.divide_cells)
        suits = suits and is_pure and self.cutoffs.overall is None

        offsets, means = Offsets(np.zeros(1), np.zeros((1, 1))), bins.outcomes - residuals * scatter
        if bins.cell_count > 1:
            if self.is_marks:
                scatter = self._scatter_of_marks(likelihood, coefficients)
            unused = max(1 - optimum.freedom[: len(self.curve_layout.guesses)].sum() / len(self.sample), 0.1)
            offsets, means = fit_offsets(bins, basis, unused * rows / (scatter**2 + self.binned_away))
        parallel = ParallelFit(offsets, replace(bins, outcomes=means))
        return optimum, total * max(1 - error_share, 0.01), bool(suits), parallel

    def _scatter_of_marks(self, likelihood: MeanLikelihood, coefficients: Floats) -> Floats:
        """By bin: the larger of the cell's own and the usual one.

        On a short scale the scatter goes with the mean, so a small cell's sampling error shows in both.
        One in which nobody fails has no scatter at all, which is no proof of its mean.
        """
        bins = self.bins
        residuals, scatter, *_ = likelihood.residuals(coefficients)
        excess = bins.by_cell(bins.weights * residuals**2) / np.maximum(bins.counts - 1, 1)
        usual = np.tile(np.average(coefficients, axis=0, weights=bins.counts), (bins.cell_count, 1))
        own = scatter * np.sqrt(np.maximum(excess, 1))[bins.cells]
        larger: Floats = np.maximum(own, likelihood.residuals(usual)[1])
        return larger

    def fit_jointly(self, density: Optimum, means: Optimum, progress: Progress) -> tuple[Optimum, float]:
        """Starts from the two earlier fits. Returns the joint optimum and the scatter's variance."""
        bases = self.curve_basis, self.scatter_basis, self.density_basis
        likelihood = JointLikelihood(self.bins, self.model, self._errors(self.bins), *bases)
        start, variances = (
            np.r_[means.parameters, density.parameters],
            np.r_[means.variances, density.variances],
        )
        optimum = maximise(likelihood, self.joint_layout, start, variances, progress, means.profiles)
        _, scatter, shares = likelihood.functions(self.joint_layout.coefficients(optimum.parameters))
        return optimum, float(self.bins.counts @ (shares * scatter**2).sum(axis=1)) / len(
            self.sample
        ) + self.binned_away


def _scatter_basis(inputs: Floats) -> Floats:
    return np.vander(2 * np.tanh(inputs / 2), 3, increasing=True).astype(float)
