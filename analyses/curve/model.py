"""A fitted set of curves as plain numbers. Field names are the saved format."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.curve.admission import Admission
from algorithms.curve.forecast import Forecast
from algorithms.curve.median_gaps import MedianGaps
from algorithms.curve.spans import SpanSearch
from analyses.curve.model_parts import (
    Exams,
    Explained,
    ForecastCheck,
    HeldFactor,
    ScoreBands,
    Trend,
)
from analyses.curve.settings import Method
from analyses.people.lists import Carried
from messages import Notice

# The cell of a row that lacks something that a forecast needs.
NO_FORECAST = -2
# Half the width of a 95% band, in standard errors.
Z_95 = 1.96
# The ends of a student's likely range.
RANGE_SHARES = (0.1, 0.9)


def oriented(results: Floats, *, lower_is_better: bool) -> Floats:
    """Turned so that higher is better, in such a way that a yes or no stays one."""
    return 1 - results if lower_is_better else results


@dataclass(frozen=True, eq=False)
class Variant:
    """The corrected curves under another reliability."""

    reliability: float
    curves: Floats
    # By cell: against the median group.
    gaps: Floats | None = None


@dataclass(frozen=True, eq=False)
class Latent:
    """The default method's standard errors, gaps and other estimates."""

    reliability: float
    # (cell, grid point): standard errors of the curves.
    errors: Floats
    # (cell, 4): errors of the mean slope between the ends of `thirds`, then of the differences in slope
    # between the thirds: second less first, third less first, third less second.
    slope_errors: Floats
    # (pair of cells, knot): the error of two curves' difference over what it would be were they independent.
    # Pairs run as in the upper triangle; knots are evenly spread over the grid. None where cells are many.
    pair_factors: Floats | None
    # For one unit of each quantity, at equal preparation.
    effects: Floats
    effect_errors: Floats
    freedom: float
    outlier_share: float
    variants: tuple[Variant, ...] = ()
    # As the user gave it. None in a fit from before Merilo asked, which assumed sorting by ability.
    admission: Admission | None = None
    # (cell, grid point): where two readings of the admission are allowed for, the curves lie midway between
    # them, and this is the step from there to the second.
    reading_shift: Floats | None = None
    median_gaps: MedianGaps | None = None
    # Whether the scores show cut-offs between the groups, and the grid point at one for the whole university.
    has_cutoffs: bool = False
    overall_cutoff: float | None = None


@dataclass(frozen=True, eq=False)
class Cohort:
    """The students being forecast, by cell. A last row holds those of groups that the model has not seen."""

    students: Ints
    # (cell, mark of the forecast's scatter): those with at least one oriented result below the mark.
    expected_below: Floats
    # Their mean input. None in a fit that did not record it.
    intakes: Floats | None = None


@dataclass(frozen=True, eq=False)
class Block:
    """One outcome column."""

    name: str
    # By cell: the rows fitted, and the students that the curve rests on.
    counts: Ints
    curve_counts: Ints
    # The students with a result in the heap. None where it would give away those of hidden groups.
    heap_count: int | None
    # (cell, 2): the first and last grid points that the cell's data reach.
    reach: Ints
    # (cell, 4): grid points that cut the middle 80% of the cell's inputs into three equal intervals.
    thirds: Ints
    # (cell, grid point), NaN where nothing is drawn.
    curves: Floats
    # The link of input and outcome within cells, in standard errors.
    link_strength: float
    forecast: Forecast
    cohort: Cohort
    latent: Latent | None = None
    # (cell, grid point): for the published methods, why a point is not drawn. See `validity`.
    statuses: Ints | None = None
    # Where students have several results, or lower is better: the forecast of the lowest oriented result.
    worst: Forecast | None = None
    # (cell, 2): in a fit of format 1, the gap against the other groups and its margin, as it showed them.
    gaps_against_rest: Floats | None = None

    lower_is_better: bool = False
    has_repeats: bool = False
    # By cell: the mean of the results that the curve rests on.
    raw_means: Floats | None = None
    explained: Explained | None = None
    trend: Trend | None = None
    check: ForecastCheck | None = None
    # In a shared result, these stand in for the people when cut-offs are tried.
    bands: ScoreBands | None = None
    # The new students in the table that was fitted. `cohort` leaves them out if they are of a new year.
    entrants: Cohort | None = None
    # Set where the pass mark applies to the students' `lowest` results: what those grades are called.
    grades_name: str = ""
    # Set in a shared result, whose `curve_counts` take in a cell's heap if that is under five students.
    small_heaps_hidden: bool = False

    @property
    def fails_on_any(self) -> bool:
        return self.has_repeats or bool(self.grades_name)

    def judged(self, people: "StudentRows", index: int) -> Floats:
        """By row: the result that the pass mark applies to. `index` is this block's."""
        return (people.lowest if self.grades_name and people.lowest is not None else people.outcomes)[
            :, index
        ]

    @property
    def worst_forecast(self) -> Forecast:
        return self.worst or self.forecast

    def oriented(self, results: Floats) -> Floats:
        return oriented(results, lower_is_better=self.lower_is_better)

    def bar(self, mark: float | None) -> float | None:
        """An oriented result below this is a failure. A yes or no needs no pass mark."""
        if self.forecast.yes_no:
            return 1.0
        return None if mark is None else float(self.oriented(np.array(mark)))

    def failures(self, results: Floats, mark: float | None) -> Bools | None:
        bar = self.bar(mark)
        return None if bar is None else self.oriented(results) < bar


@dataclass(frozen=True)
class BlockGap:
    """How much more the same students get in one block than in another."""

    higher: int
    lower: int
    gap: float
    margin: float


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """How a published method was run."""

    span: float
    error_ratio: float
    # The error at each of the paper's spans, once computed.
    search: SpanSearch | None


@dataclass(frozen=True, eq=False)
class StudentRows:
    """A value for each row of the table, NaN where it has none."""

    names: tuple[str, ...] | None
    source_rows: Ints
    inputs: Floats
    # (row, block) and (row, quantity or indicator).
    outcomes: Floats
    quantities: Floats
    # The row's cell; -1 for a group that the model has not seen, and -2 for a row with no forecast.
    cells: Ints
    # These name cells of the sheet or quote their values.
    notices: tuple[Notice, ...]
    # A number that the rows of one student share. None where each row is a student.
    persons: Ints | None = None
    carried: tuple[Carried, ...] = ()
    # The rows of the years of entry that have no result yet. None where there are no such years.
    entrants: Bools | None = None
    # (row, block), for each result: the student's lowest in that cell, where a column of its own gives it.
    lowest: Floats | None = None

    def only(self, *, entrants: bool) -> "StudentRows":
        """With no forecast for the earlier students, or else none for the entrants.

        Without a new year, the entrants are those who have no result, and are among the earlier students too.
        """
        if self.entrants is not None:
            return replace(self, cells=np.where(self.entrants == entrants, self.cells, NO_FORECAST))
        if not entrants:
            return self
        has_result = np.isfinite(self.outcomes).sum(axis=1) > 0
        if self.persons is not None:
            has_result = np.isin(self.persons, self.persons[has_result])
        return replace(self, cells=np.where(has_result, NO_FORECAST, self.cells))


@dataclass(frozen=True, eq=False)
class Model:
    method: Method
    input: str
    name_column: str
    factors: tuple[str, ...]
    quantities: tuple[str, ...]
    # Those of the quantities, then of the held factors' indicators.
    quantity_means: Floats
    # Each cell's value of each factor; "" in a cell for new students whose value the fit has not seen.
    cells: tuple[tuple[str, ...], ...]
    grid: Floats
    # The grid points nearest to the 10th, 50th and 90th percentiles of the input.
    typical: tuple[int, int, int]
    blocks: tuple[Block, ...]
    neighbourhood: Neighbourhood | None
    notices: tuple[Notice, ...]
    people: StudentRows | None
    # True where the cohort is new students, forecast by curves fitted to others.
    applied: bool = False
    hidden_groups: int = 0
    # Set where students are in several cells each, so that the cohort's counts cannot be added up.
    distinct_students: int | None = None
    block_gaps: tuple[BlockGap, ...] = ()
    # The fitted students' mean input. None in a fit that did not record it.
    mean_input: float | None = None
    held: tuple[HeldFactor, ...] = ()
    # The column of the year of entry, and the last year with its students' mean input.
    cohort_column: str = ""
    last_intake: tuple[str, float] | None = None
    exams: Exams | None = None
    carry: tuple[str, ...] = ()
    # By block: the column of lowest grades, or "". Empty where no block has one.
    lowest_columns: tuple[str, ...] = ()

    def indicator_columns(self, factor: HeldFactor) -> slice:
        """Where the factor's indicators stand among the quantities."""
        widths = [len(one.levels) - 1 for one in self.held[: self.held.index(factor) + 1]]
        end = len(self.quantities) + sum(widths)
        return slice(end - widths[-1], end)

    @property
    def cohorts(self) -> HeldFactor | None:
        return next((one for one in self.held if one.name == self.cohort_column), None)
