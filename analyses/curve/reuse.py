"""A saved model's later life: forecasts for new students, and the form that can be shared."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.progress import SILENT, Progress
from algorithms.smoothing.forecast import ANY_CELL
from analyses.curve.checks import check_size
from analyses.curve.cohort import cohort_of
from analyses.curve.model import NO_FORECAST, Block, Cohort, Latent, Model, People, Variant
from analyses.curve.settings import Settings
from analyses.curve.students import complete_rows, group_key, group_labels
from analyses.privacy import SMALLEST_GROUP
from messages import Notice, Problem, msg, plural
from sheets.table import Labels, Table

# How far beyond the fitted scores a forecast is still given, as a share of their range.
_FARTHEST = 0.1
_ABOUT_THE_FIT = ("reliability_raised", "not_converged", "few_rows")


def apply(model: Model, table: Table, progress: Progress = SILENT) -> Model:
    inputs, quantities = table.numeric(model.input).numbers, table.matrix(model.quantities)
    for name in model.quantities:
        check_size(table.column(name))
    groups = {name: group_labels(table.column(name)) for name in model.factors}
    usable, notices = complete_rows(table, (model.input, *model.quantities), groups)
    low, high = float(model.grid[0]), float(model.grid[-1])
    beyond = np.maximum(low - inputs, inputs - high) / (high - low)
    far = usable & (beyond > _FARTHEST)
    if far.sum() >= usable.sum() / 2:
        text = msg(
            "The curves were fitted to values of “{name}” from {low} to {high}, but few or none of this "
            "table’s complete rows lie there. Check that the column is on the same scale.",
            name=model.input,
            low=low,
            high=high,
        )
        raise Problem("other_scale", text)
    usable &= ~far
    cells = np.where(usable, _known_cells(model, list(groups.values()), len(table)), NO_FORECAST)
    notices += _stretch_notices(
        int(far.sum()), int((usable & (beyond > 0)).sum()), int((cells == ANY_CELL).sum())
    )
    outcomes = np.column_stack([
        table.numeric(block.name).numbers if table.find(block.name) else np.full(len(table), np.nan)
        for block in model.blocks
    ])  # fmt: skip
    progress(0.3)
    named = table.find(model.name_column) if model.name_column else None
    people = People(
        named.labels.texts() if named else None, table.source_rows, inputs, outcomes, quantities, cells, ()
    )
    blocks = tuple(
        replace(b, cohort=cohort_of(b.forecast, people, model.quantity_means)) for b in model.blocks
    )
    kept = tuple(notice for notice in model.notices if notice.code in _ABOUT_THE_FIT)
    return replace(model, blocks=blocks, people=people, notices=(*notices, *kept), applied=True)


def _known_cells(model: Model, groups: list[Labels], rows: int) -> Ints:
    if not groups:
        return np.zeros(rows, dtype=np.int64)
    known = {tuple(map(group_key, names)): cell for cell, names in enumerate(model.cells)}
    kinds, kind_of = np.unique(
        np.column_stack([labels.codes for labels in groups]), axis=0, return_inverse=True
    )
    keys = [[*map(group_key, labels.names), ""] for labels in groups]
    found = [
        known.get(tuple(own[code] for own, code in zip(keys, kind, strict=True)), ANY_CELL) for kind in kinds
    ]
    return np.array(found)[kind_of]


def _stretch_notices(far: int, beyond: int, unseen: int) -> list[Notice]:
    far_text = plural(
        "{count:,} student has an entrance score far outside the fitted range and gets no forecast.",
        "{count:,} students have an entrance score far outside the fitted range and get no forecast.",
        count=far,
    )
    beyond_text = plural(
        "{count:,} student has an entrance score just outside the fitted range and gets the forecast "
        "at its edge.",
        "{count:,} students have an entrance score just outside the fitted range and get the forecast "
        "at its edge.",
        count=beyond,
    )
    unseen_text = plural(
        "{count:,} student is in a group that has no curve, and gets the forecast for an average group.",
        "{count:,} students are in groups that have no curve, and get the forecast for an average group.",
        count=unseen,
    )
    notices = (
        (far, Notice("far_values", far_text, "warning")),
        (beyond, Notice("beyond_range", beyond_text)),
        (unseen, Notice("unseen_groups", unseen_text, "warning")),
    )
    return [notice for count, notice in notices if count]


def without_people(settings: Settings, model: Model) -> tuple[Settings, Model]:
    kept = np.ones(len(model.cells), dtype=bool)
    for block in model.blocks:
        kept &= (block.counts == 0) | (block.curve_counts >= SMALLEST_GROUP)
    notices = model.notices
    if model.people is not None and model.people.notices:
        notices += (Notice("far_values", msg("Values far from all the others were left out."), "warning"),)
    shared = replace(
        model,
        cells=tuple(names for names, keep in zip(model.cells, kept, strict=True) if keep),
        blocks=tuple(_only(block, kept) for block in model.blocks),
        notices=notices,
        people=None,
        hidden_groups=model.hidden_groups + int((~kept).sum()),
    )
    return settings, shared


def _only(block: Block, kept: Bools) -> Block:
    rows = np.append(kept, True)
    students, expected = block.cohort.students[rows], block.cohort.expected_below[rows]
    enough = students >= SMALLEST_GROUP
    return replace(
        block,
        counts=block.counts[kept],
        curve_counts=block.curve_counts[kept],
        reach=block.reach[kept],
        landmarks=block.landmarks[kept],
        curves=block.curves[kept],
        forecast=block.forecast.only(kept),
        cohort=Cohort(students * enough, expected * enough[:, None]),
        latent=block.latent and _latent_only(block.latent, kept),
        statuses=None if block.statuses is None else block.statuses[kept],
    )


def _latent_only(latent: Latent, kept: Bools) -> Latent:
    first, second = np.triu_indices(len(kept), 1)
    return replace(
        latent,
        errors=latent.errors[kept],
        slope_errors=latent.slope_errors[kept],
        pair_factors=None if latent.pair_factors is None else latent.pair_factors[kept[first] & kept[second]],
        variants=tuple(Variant(variant.reliability, variant.curves[kept]) for variant in latent.variants),
    )
