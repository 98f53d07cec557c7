"""Notices about the scheme: unused columns, leakage, and directions that the data contradict."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from algorithms.screen.cascade import Cascade
from analyses.screen.prepare.leakage import measured_with
from analyses.screen.prepare.near_copies import SAMPLED_ROWS, near_copies
from analyses.screen.prepare.proposal import is_sensitive, usual_range
from analyses.screen.prepare.training_data import TrainingData
from analyses.screen.settings import Settings, columns_used
from analyses.screen.settings.scheme import with_role
from messages import Message, Notice, msg

_CONTRARY = -3.0
_SAME = 0.9


def unused_columns(settings: Settings) -> Iterator[Notice]:
    """What Merilo left out by itself, a notice for each reason."""
    used, names = columns_used(settings), dict[Message, list[str]]()
    for row in with_role(settings.scheme, "ignore"):
        if row.reason and row.column not in used:
            names.setdefault(row.reason, []).append(row.column)
    for reason, columns in names.items():
        yield Notice(
            "unused_columns", msg("Not used: {names}. {reason}", names=tuple(columns), reason=reason)
        )


def scheme_notices(data: TrainingData, settings: Settings, cascade: Cascade) -> Iterator[Notice]:
    if names := tuple(row.column for row in data.items if is_sensitive(data.table.column(row.column))):
        text = msg("The scheme screens people by race, religion or sexuality: {names}.", names=names)
        yield Notice("sensitive_items", text, "warning")
    yield from _near_copies(data)
    measured = measured_with(data.table, data.outcomes, data.items, settings.derived or ())
    if names := tuple(row.column for row in data.items if row.column in measured):
        text = msg(
            "These questions look like measurements taken with the outcome: {names}. Unless they are known "
            "before people are invited, the accuracy shown is too good.",
            names=names,
        )
        yield Notice("measured_items", text, "warning")
    contrary = np.flatnonzero(cascade.agreement < _CONTRARY)
    if len(contrary):
        text = msg(
            "For {names}, the answers marked as better go with worse outcomes. Check their direction.",
            names=tuple(data.items[item].column for item in contrary),
        )
        for_readers = msg(
            "Answers that were taken to be better go with worse outcomes in: {names}.",
            names=tuple(data.items[item].column for item in contrary),
        )
        yield Notice("contrary_items", text, "warning", for_readers)
    for row in data.outcomes:
        healthy = usual_range(data.table.column(row.column))
        if healthy and healthy.low and healthy.high and row.scale == "higher" and not row.has_threshold:
            text = msg(
                "The scheme says that a higher “{name}” is always better, but it is usually healthy "
                "from {low} to {high}.",
                name=row.column,
                low=healthy.low,
                high=healthy.high,
            )
            yield Notice("usually_a_range", text, "warning")
    if data.design.target == "outcomes":
        yield from _opposed_outcomes(data, cascade)


def _correlations(columns: Floats) -> Floats:
    """With a gap taken as the mean."""
    known = ~np.isnan(columns)
    means = np.nansum(columns, axis=0) / np.maximum(known.sum(axis=0), 1)
    centred = np.where(known, columns - means, 0.0)
    centred /= np.maximum(np.linalg.norm(centred, axis=0), 1e-200)
    return np.asarray(centred.T @ centred)


def _near_copies(data: TrainingData) -> Iterator[Notice]:
    for item, outcome in near_copies(data.items, data.sample.answers, data.sample.outcomes, _SAME):
        text = msg(
            "“{name}” is nearly a copy of the outcome “{outcome}”. Unless it is known before people are "
            "measured, the accuracy shown is too good.",
            name=data.items[item].column,
            outcome=data.outcomes[outcome].column,
        )
        yield Notice("near_copy", text, "warning")


def _opposed_outcomes(data: TrainingData, cascade: Cascade) -> Iterator[Notice]:
    pairs = zip(cascade.outcome_curves, data.sample.outcomes.T, strict=True)
    coded = np.column_stack([curve.code(values) for curve, values in pairs])
    agreement = _correlations(coded[:: max(1, len(coded) // SAMPLED_ROWS)])
    if agreement.min() < -0.5:
        first, second = np.unravel_index(agreement.argmin(), agreement.shape)
        text = msg(
            "People who do well on “{name}” do badly on “{other}”, so the two cancel out. "
            "Check which way is better for each.",
            name=data.outcomes[first].column,
            other=data.outcomes[second].column,
        )
        for_readers = msg(
            "People who do well on “{name}” do badly on “{other}”, so the two cancel out.",
            name=data.outcomes[first].column,
            other=data.outcomes[second].column,
        )
        yield Notice("opposed_outcomes", text, "warning", for_readers)
