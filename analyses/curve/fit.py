"""From a table to a model: the forecasts, then the curves by the chosen method."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.curve.grids import nearest, round_grid
from algorithms.curve.sample import GradeSample
from algorithms.progress import Progress
from analyses.curve.estimate.block_gaps import block_gaps
from analyses.curve.estimate.blocks import fit_block, student_sample
from analyses.curve.estimate.cohort import (
    cohort_of,
    entrant_rows,
    mean_input,
    student_rows,
    with_student_count,
)
from analyses.curve.estimate.exams import exams_of
from analyses.curve.estimate.latent_curves import with_latent_curves, with_variants
from analyses.curve.estimate.local_curves import with_local_curves, with_span_search
from analyses.curve.estimate.trend import trend_of
from analyses.curve.model import NO_FORECAST, Model, StudentRows
from analyses.curve.prepare.checks import check_size, few_rows_notices
from analyses.curve.prepare.column_kinds import are_grade_points
from analyses.curve.prepare.new_scores import extrapolation_notices, implausible, shift_notices
from analyses.curve.prepare.students import Students, group_labels, read_students
from analyses.curve.settings import Settings
from analyses.options import options_of
from messages import Notice, msg
from tables.table import Table

_GRID_STEPS = 100
_FEWEST_IN_LAST_INTAKE = 30


def fit(table: Table, settings: Settings, progress: Progress) -> Model:
    students = read_students(table, settings)
    inputs = np.concatenate([sample.inputs for sample in students.samples])
    grid = round_grid(inputs.min(), inputs.max(), _GRID_STEPS)
    everyone, people = students.people, students.people.only(entrants=False)
    students = replace(students, people=people)
    rows = student_rows(people)
    for name in settings.exams or ():
        check_size(table.numeric(name))
    scores = table.matrix(settings.exams or ())
    exams = exams_of(settings.exams or (), scores[rows], people.inputs[rows])
    forecasting, blocks = progress.part(0, 0.3, msg("Fitting the forecasts")), []
    notices = [
        *students.notices,
        *_setting_notices(settings),
        *few_rows_notices(min(map(len, students.samples))),
    ]
    for index in range(len(students.samples)):
        stage = forecasting.part(index / len(students.samples), (index + 1) / len(students.samples))
        is_graded = are_grade_points(students.samples[index].outcomes)
        own = replace(settings, separate_floor=False) if is_graded else settings
        block, asked = fit_block(students, index, grid, own, scores if exams else None, stage)
        blocks.append(block)
        notices += asked
    if len(settings.exams or ()) > 1 and exams is None:
        text = msg(
            "Too few students have differing scores in all of these exams to compare them: {names}.",
            names=settings.exams or (),
        )
        notices.append(Notice("exams_unused", text))
    low, middle, high = nearest(grid, np.quantile(inputs, [0.1, 0.5, 0.9])).tolist()
    if low == high:
        low, high = 0, len(grid) - 1
    model = Model(
        settings.method,
        students.input,
        settings.name or "",
        students.factors,
        students.quantities,
        students.quantity_means,
        students.cells,
        grid,
        (low, middle, high),
        tuple(blocks),
        None,
        tuple(notices),
        people,
        mean_input=mean_input(people),
        held=students.held,
        cohort_column=settings.cohort or "",
        last_intake=_last_intake(table, settings, people.inputs, rows, grid),
        exams=exams,
        carry=settings.carry or (),
        lowest_columns=students.lowest_columns,
    )
    model = with_student_count(replace(model, block_gaps=block_gaps(model)))
    samples = _curve_samples(model, students)
    if model.cohorts is not None:
        model = _with_trends(model, students, model.indicator_columns(model.cohorts))
    add_curves = with_latent_curves if settings.method == "latent" else with_local_curves
    model = add_curves(model, samples, settings, progress.part(0.3, 1, msg("Fitting the curves")))
    if everyone.entrants is not None:
        model = _with_new_year(model, everyone, everyone.entrants)
    return _with_entrants(model)


def refine(table: Table, settings: Settings, model: Model, progress: Progress) -> Model:
    """Adds how the curves move with the reliability, or how the error moves with the span."""
    if model.applied:
        return model
    samples = _curve_samples(model, read_students(table, settings))
    if model.method == "latent":
        return with_variants(
            model, samples, settings.admission, progress.part(0, 1, msg("Trying other reliabilities"))
        )
    return with_span_search(model, samples, progress.part(0, 1, msg("Trying other shares of neighbours")))


def _curve_samples(model: Model, students: Students, *, above_heap: bool = False) -> list[GradeSample]:
    """The published methods do not model heaps, and take every result."""
    heaps = (
        block.forecast.heap if above_heap or model.method == "latent" else None for block in model.blocks
    )
    return [student_sample(students, index, heap.value if heap else None) for index, heap in enumerate(heaps)]


def _with_new_year(model: Model, people: StudentRows, entrants: Bools) -> Model:
    """Their scores are checked as they would be in a file of their own."""
    scored = entrants & (people.cells != NO_FORECAST)
    far = scored & implausible(model, people.inputs)
    people = replace(people, cells=np.where(far, NO_FORECAST, people.cells))
    new = people.only(entrants=True)
    rows = student_rows(new)
    notices = extrapolation_notices(model, new.inputs[rows], new.cells[rows], int(far.sum()))
    if len(rows):
        notices += shift_notices(model, new.inputs[rows])
    return replace(model, people=people, notices=(*notices, *model.notices))


def _with_entrants(model: Model) -> Model:
    if model.people is None or not len(entrant_rows(model.people)):
        return model
    new, means = model.people.only(entrants=True), model.quantity_means
    blocks = (replace(block, entrants=cohort_of(block.worst_forecast, new, means)) for block in model.blocks)
    return replace(model, blocks=tuple(blocks))


def _with_trends(model: Model, students: Students, columns: slice) -> Model:
    pairs = zip(model.blocks, _curve_samples(model, students, above_heap=True), strict=True)
    blocks = (replace(b, trend=trend_of(b.forecast, own, columns, model.quantity_means)) for b, own in pairs)
    return replace(model, blocks=tuple(blocks))


def _last_intake(
    table: Table, settings: Settings, inputs: Floats, rows: Ints, grid: Floats
) -> tuple[str, float] | None:
    if not settings.cohort:
        return None
    labels = group_labels(table.column(settings.cohort))
    last = labels.codes[rows].max()
    own = inputs[rows][labels.codes[rows] == last]
    if last < 0 or len(own) < _FEWEST_IN_LAST_INTAKE:
        return None
    return labels.names[last], round(float(own.mean()), 1 - int(np.floor(np.log10(grid[1] - grid[0]))))


def _setting_notices(settings: Settings) -> list[Notice]:
    given = {
        "reliability": settings.reliability is not None
        and (settings.method == "lowess" or settings.error_ratio is not None),
        "error_ratio": settings.error_ratio is not None and settings.method == "lowess",
        "admission": settings.admission != "unknown" and settings.method != "latent",
        "span": settings.span is not None and settings.method == "latent",
    }
    return [
        Notice("unused_option", msg("“{option}” has no effect with these settings.", option=declared.label))
        for name, declared in options_of(settings)
        if given.get(name)
    ]
