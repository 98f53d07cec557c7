"""All of a model that belongs to one outcome column, but for its curves."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.curve.correction import Correction
from algorithms.curve.extent import extent
from algorithms.curve.forecast import Forecast, fit_forecast
from algorithms.curve.outliers import find_floor
from algorithms.curve.sample import GradeSample
from algorithms.progress import Progress
from analyses.curve.estimate.cohort import cohort_of
from analyses.curve.estimate.exams import explained_of
from analyses.curve.model import Block, oriented
from analyses.curve.prepare.checks import FEWEST_ROWS, check_sample
from analyses.curve.prepare.column_kinds import are_grade_points
from analyses.curve.prepare.direction import direction_notice, lower_is_better
from analyses.curve.prepare.students import Students
from analyses.curve.settings import Settings
from messages import Notice
from tables.proposals.failures import grades_name


def student_sample(
    students: Students, index: int, floor: float | None, numbers: Floats | None = None
) -> GradeSample:
    """A row for each student, with their mean result above the `floor`, and any (table row, …) `numbers`."""
    sample, persons = students.samples[index], students.persons[index]
    if numbers is not None:
        sample = replace(sample, numbers=numbers[students.fitted[:, index]])
    if floor is None:
        return sample.averaged(persons)
    return sample.rows(sample.outcomes > floor).averaged(persons[sample.outcomes > floor])


def fit_block(
    students: Students, index: int, grid: Floats, settings: Settings, exams: Floats | None, progress: Progress
) -> tuple[Block, list[Notice]]:
    """`exams` are (table row, exam) scores. The notices are questions for the user."""
    sample, persons, name = students.samples[index], students.persons[index], students.outcomes[index]
    floor = find_floor(sample.outcomes) if settings.separate_floor else None
    everyone = student_sample(students, index, None)
    link = Correction(everyone).link_strength
    yes_no = bool(((sample.outcomes == 0) | (sample.outcomes == 1)).all())
    lower, is_doubtful = lower_is_better(settings.better, name, link, yes_no=yes_no)
    # Where lower is better, those with the lowest result are the best students, and no no-shows.
    floor = None if lower else floor
    above = everyone if floor is None else student_sample(students, index, floor)
    if len(above) < len(sample):
        amounts = replace(above, numbers=above.numbers[:, : len(students.quantities)])
        check_sample(amounts, students.input, name, students.factors, students.quantities)
    forecast, worst = fit_forecast(sample, grid, floor, progress.part(0, 0.6)), None
    has_repeats = len(everyone) < len(sample)
    lowest_name = students.lowest_columns[index] if students.lowest_columns and not lower else ""
    lowest = students.people.lowest if lowest_name else None
    if lowest is not None:
        each = sample.with_outcomes(lowest[students.fitted[:, index], index]).lowest(persons)
        has_floor = settings.separate_floor and not are_grade_points(each.outcomes)
        own_floor = find_floor(each.outcomes) if has_floor else None
        worst = _worst_forecast(each, grid, own_floor, progress.part(0.6, 1))
    elif lower or has_repeats:
        each = sample.with_outcomes(oriented(sample.outcomes, lower_is_better=lower)).lowest(persons)
        worst = _worst_forecast(each, grid, floor, progress.part(0.6, 1))
    for_curves = above if settings.method == "latent" else everyone
    own_exams = None if exams is None else student_sample(students, index, floor, exams).numbers
    block = Block(
        name,
        sample.counts,
        for_curves.counts,
        0 if floor is None else len(np.unique(persons[sample.outcomes <= floor])),
        extent(sample, grid)[0],
        extent(for_curves, grid)[1],
        np.empty((0, 0)),
        link,
        forecast,
        cohort_of(worst or forecast, students.people, students.quantity_means),
        worst=worst,
        lower_is_better=lower,
        has_repeats=has_repeats,
        raw_means=for_curves.cell_means(for_curves.outcomes),
        explained=explained_of(above, everyone, own_exams) if np.ptp(above.outcomes) else None,
        grades_name="" if lowest is None else grades_name(lowest_name, name),
    )
    return block, [direction_notice(name, students.input, link, lower=lower)] if is_doubtful else []


def _worst_forecast(sample: GradeSample, grid: Floats, floor: float | None, progress: Progress) -> Forecast:
    above = sample.rows(sample.outcomes > (-np.inf if floor is None else floor))
    if len(above) < FEWEST_ROWS or not np.ptp(above.outcomes) or not np.ptp(above.inputs):
        floor = None
    if not np.ptp(sample.outcomes):
        # A forecast needs two values. The second is too near the first to move any count.
        sample = sample.with_outcomes(sample.outcomes + 1e-6 * (np.arange(len(sample)) % 2) * np.ptp(grid))
    return fit_forecast(sample, grid, floor, progress)
