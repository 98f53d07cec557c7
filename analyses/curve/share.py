"""The form of a result that may be handed on: curves and totals, and nothing about any student."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, compress

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.curve.forecast import ANY_CELL
from analyses.curve.estimate.block_gaps import block_gaps
from analyses.curve.estimate.cohort import cohort_of, mean_input, with_student_count
from analyses.curve.estimate.score_bands import shared_bands
from analyses.curve.model import NO_FORECAST, Block, Cohort, Latent, Model, StudentRows, Variant
from analyses.curve.model_parts import ForecastCheck, Trend
from analyses.curve.prepare.checks import few_rows_notices
from analyses.curve.report.measures import level_predictions
from analyses.curve.report.risk_curves import risk_curves
from analyses.curve.report.scope import ENTRANTS_LEFT_OUT, STUDENTS_LEFT_OUT
from analyses.curve.report.view import View
from analyses.curve.settings import Question, Settings
from analyses.curve.share_held import rare_held_values, without_rare_values
from analyses.people.columns import is_personal
from analyses.people.privacy import SMALLEST_GROUP, Headcount, PersonSettings, Rare, people_in
from messages import Notice, Problem, msg
from tables.table import Table

_UNCOUNTED = Headcount()
_UNASKED = Question()


def person_settings(settings: Settings) -> PersonSettings:
    return PersonSettings({"name": settings.name}, settings.input)


def rare_values(settings: Settings, model: Model, table: Table, persons: Ints) -> Rare:
    """The groups in which some curve rests on fewer than five students, and the like among held factors."""
    people, few = model.people, np.zeros(len(model.cells), dtype=bool)
    assert people is not None
    for block, outcomes in zip(model.blocks, people.outcomes.T, strict=True):
        heap = block.forecast.heap
        used = outcomes > (heap.value if heap and model.method == "latent" else -np.inf)
        students = people_in(np.where(used, people.cells, -1), persons, len(few))
        few |= (block.counts > 0) & (students < SMALLEST_GROUP)
    return (*compress(model.cells, few), *rare_held_values(model, persons))


def without_people(
    settings: Settings, model: Model, headcount: Headcount = _UNCOUNTED, question: Question = _UNASKED
) -> tuple[Settings, Model]:
    """Failures by entrance score are counted at the `question`'s pass mark, and forecast at any other."""
    rare = set(headcount.rare)
    kept = np.array([names not in rare and not any(map(is_personal, names)) for names in model.cells])
    for block in model.blocks:
        kept &= (block.counts == 0) | (block.curve_counts >= SMALLEST_GROUP)
    # The forecast for a partly known group mixes the cells that match it, and would give a hidden one away.
    hidden = list(compress(model.cells, ~kept))
    for cell, names in enumerate(model.cells):
        if "" in names:
            kept[cell] &= not any(
                all(a in ("", b) for a, b in zip(names, one, strict=True)) for one in hidden
            )
    if not all(block.counts[kept].any() for block in model.blocks):
        text = msg(
            "Nothing here can be shared: every curve rests on fewer than five students, or is named after a "
            "person. Compare by larger groups, or by none."
        )
        raise Problem("nothing_to_share", text)
    notices = model.notices
    if model.people is not None and model.people.notices:
        notices += (Notice("far_values", msg("Values far from all the others were left out."), "warning"),)
    sizes = _students(model, headcount, entrants=False), _students(model, headcount, entrants=True)
    overlap = model.people is not None and model.people.entrants is None
    blocks = tuple(_only(block, kept, sizes, overlap=overlap) for block in model.blocks)
    shared = replace(
        model,
        cells=tuple(names for names, keep in zip(model.cells, kept, strict=True) if keep),
        blocks=blocks,
        notices=(*notices, *_left_out(model.blocks[0], blocks[0])),
        people=None,
        hidden_groups=model.hidden_groups + int((~kept).sum()),
    )
    people = model.people and _people_in_cells(model.people, kept)
    if not kept.all():
        shared = _with_own_totals(shared, people)
    if people is not None:
        shared = _with_counts(shared, people, headcount.persons, question)
        own_persons = np.arange(len(people.cells)) if people.persons is None else people.persons
        rare |= set(() if model.applied else rare_held_values(model, own_persons))
    shared = replace(shared, blocks=tuple(map(_without_small_heaps, shared.blocks)))
    return settings, without_rare_values(shared, rare, whole=bool(kept.all()))


def _without_small_heaps(block: Block) -> Block:
    """A group's students, less those that its curve rests on, are those with the lowest result."""
    if block.latent is None or block.forecast.heap is None or block.has_repeats or block.small_heaps_hidden:
        return block
    heaps = block.counts - block.curve_counts
    few = heaps < SMALLEST_GROUP
    return replace(
        block,
        curve_counts=np.where(few, block.counts, block.curve_counts),
        heap_count=None if 0 < heaps[few].sum() < SMALLEST_GROUP else block.heap_count,
        small_heaps_hidden=True,
    )


def _left_out(whole: Block, shared: Block) -> Iterator[Notice]:
    """Every block forecasts the same people, so one tells for all."""
    if shared.cohort.students.sum() < whole.cohort.students.sum():
        yield STUDENTS_LEFT_OUT
    if shared.entrants and whole.entrants and shared.entrants.students.sum() < whole.entrants.students.sum():
        yield ENTRANTS_LEFT_OUT


def _with_counts(shared: Model, people: StudentRows, persons: Ints | None, question: Question) -> Model:
    """Adds the counts that the cut-offs need, and drops the means that would differ by a few people."""
    view = View(shared, question)
    cutoff = risk_curves(view, level_predictions(view)[0]).cutoff if view.has_risk and view.shown else None
    persons = people.persons if persons is None else persons
    who = np.arange(len(people.cells)) if persons is None else persons
    floors = [block.forecast.heap.value if block.forecast.heap else -np.inf for block in shared.blocks]
    used = (people.outcomes > floors) & (people.cells >= 0)[:, None]
    # Two columns' means, less their difference on the same students, give the results of those with only one.
    lone = (len(np.unique(who[one != other])) for one, other in combinations(used.T, 2))
    is_exposed = any(shared.applied or 0 < count < SMALLEST_GROUP for count in lone)
    blocks = (
        replace(
            block,
            bands=shared_bands(shared, people, index, persons, question.pass_mark, cutoff),
            raw_means=None if is_exposed else block.raw_means,
            check=block.check and _check_of_enough(block.check, people, index, who),
        )
        for index, block in enumerate(shared.blocks)
    )
    return replace(shared, blocks=tuple(blocks))


def _check_of_enough(check: ForecastCheck, people: StudentRows, index: int, persons: Ints) -> ForecastCheck:
    count, known = len(check.students), (people.cells != NO_FORECAST) & ~np.isnan(people.outcomes[:, index])
    enough = people_in(np.where(known, people.cells % count, -1), persons, count) >= SMALLEST_GROUP
    means = (check.observed, check.expected, check.errors, check.within)
    return ForecastCheck(check.students * enough, *(np.where(enough, own, np.nan) for own in means))


def _students(model: Model, headcount: Headcount, *, entrants: bool) -> Ints | None:
    """How many different people are forecast in each cell, and then in the groups that have no curve."""
    if model.people is None or headcount.persons is None:
        return None
    cells, count = model.people.only(entrants=entrants).cells, len(model.cells) + 1
    return people_in(np.where(cells == NO_FORECAST, -1, cells % count), headcount.persons, count)


def _cohort_only(cohort: Cohort, rows: Bools, people: Ints | None) -> Cohort:
    students, intakes = cohort.students[rows], cohort.intakes
    enough = (students if people is None else np.minimum(students, people[rows])) >= SMALLEST_GROUP
    return Cohort(
        students * enough,
        cohort.expected_below[rows] * enough[:, None],
        None if intakes is None else np.where(enough, intakes[rows], np.nan),
    )


def _only(block: Block, kept: Bools, people: tuple[Ints | None, Ints | None], *, overlap: bool) -> Block:
    """`people` counts the earlier students and the entrants. With `overlap`, the first include the second."""
    rows, entrants = np.append(kept, True), people[1]
    if overlap and block.entrants:
        others = block.cohort.students - block.entrants.students
        few = (others > 0) & (others < SMALLEST_GROUP)
        entrants = np.where(few, 0, block.entrants.students if entrants is None else entrants)
    return replace(
        block,
        counts=block.counts[kept],
        curve_counts=block.curve_counts[kept],
        reach=block.reach[kept],
        thirds=block.thirds[kept],
        curves=block.curves[kept],
        forecast=block.forecast.only(kept),
        cohort=_cohort_only(block.cohort, rows, people[0]),
        entrants=block.entrants and _cohort_only(block.entrants, rows, entrants),
        raw_means=None if block.raw_means is None else block.raw_means[kept],
        trend=block.trend and Trend(block.trend.changes[rows], block.trend.errors[rows]),
        check=block.check and ForecastCheck(*(own[rows] for own in vars(block.check).values())),
        latent=block.latent and _latent_only(block.latent, kept),
        statuses=None if block.statuses is None else block.statuses[kept],
        worst=block.worst and block.worst.only(kept),
        gaps_against_rest=block.gaps_against_rest if kept.all() else None,
    )


def _latent_only(latent: Latent, kept: Bools) -> Latent:
    first, second = np.triu_indices(len(kept), 1)
    median_gaps = latent.median_gaps and latent.median_gaps.only(kept)

    def variant_only(one: Variant) -> Variant:
        gaps = (
            None if median_gaps is None or one.gaps is None else one.gaps[kept] - np.nanmedian(one.gaps[kept])
        )
        return Variant(one.reliability, one.curves[kept], gaps)

    return replace(
        latent,
        errors=latent.errors[kept],
        slope_errors=latent.slope_errors[kept],
        pair_factors=None if latent.pair_factors is None else latent.pair_factors[kept[first] & kept[second]],
        variants=tuple(map(variant_only, latent.variants)),
        reading_shift=None if latent.reading_shift is None else latent.reading_shift[kept],
        median_gaps=median_gaps,
    )


def _with_own_totals(shared: Model, people: StudentRows | None) -> Model:
    """A total over all the groups, less those shown, would give the hidden ones.

    `people` are those of the groups shown. After `apply` they are not the students who were fitted, so
    the totals of the fit cannot be taken again, and are dropped.
    """
    new, people = (people and people.only(entrants=side) for side in (True, False))
    fitted = None if shared.applied else people

    def mixed_anew(block: Block, cohort: Cohort, own: StudentRows | None) -> Cohort:
        if not own or not cohort.students[-1]:
            return cohort
        unseen = cohort_of(block.worst_forecast, own, shared.quantity_means).expected_below[-1]
        return replace(cohort, expected_below=np.vstack([cohort.expected_below[:-1], unseen]))

    blocks = []
    for index, block in enumerate(shared.blocks):
        heap = block.forecast.heap
        count = None if heap else 0
        if heap and fitted:
            rows = np.flatnonzero((fitted.outcomes[:, index] <= heap.value) & (fitted.cells >= 0))
            count = len(rows if fitted.persons is None else np.unique(fitted.persons[rows]))
        cohort = mixed_anew(block, block.cohort, people)
        entrants = block.entrants and mixed_anew(block, block.entrants, new)
        blocks.append(replace(block, heap_count=count, cohort=cohort, entrants=entrants))
    model = replace(shared, blocks=tuple(blocks), people=people)
    notices = [notice for notice in shared.notices if notice.code != "few_rows"]
    return replace(
        model,
        people=None,
        notices=(*notices, *few_rows_notices(min(int(block.counts.sum()) for block in blocks))),
        distinct_students=with_student_count(model).distinct_students if people else shared.distinct_students,
        block_gaps=block_gaps(model) if fitted else (),
        mean_input=mean_input(fitted) if fitted else None,
        last_intake=None,
    )


def _people_in_cells(people: StudentRows, kept: Bools) -> StudentRows:
    """With the `kept` cells numbered anew, and no forecast for those in the others."""
    numbers = np.r_[np.where(kept, np.cumsum(kept) - 1, NO_FORECAST), NO_FORECAST, ANY_CELL]
    return replace(people, cells=numbers[people.cells])
