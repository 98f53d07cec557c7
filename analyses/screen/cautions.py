"""What the user should check: the scheme before it is used, and what fitting shows about it."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from algorithms.cascade.cascade import Cascade
from analyses.screen.answers import has_unknown_order
from analyses.screen.copies import SAMPLED_ROWS, near_copies
from analyses.screen.proposal import is_sensitive, usual_range
from analyses.screen.scheme import SchemeRow, group_numbers, with_role
from analyses.screen.study import Study
from messages import Message, Notice, msg, plural

_CONTRARY = -3.0
_SAME = 0.9


def scheme_in_words(scheme: tuple[SchemeRow, ...]) -> tuple[Message, ...]:
    items = with_role(scheme, "item")
    sentences = [_outcome_in_words(row) for row in with_role(scheme, "outcome")]
    groups = tuple(name or msg("Other answers") for name in group_numbers(items)[0])
    sentences.append(
        plural(
            "{count} question, grouped as: {groups}.",
            "{count} questions, grouped as: {groups}.",
            count=len(items),
            groups=groups,
        )
    )

    def named(*scales: str) -> tuple[str, ...]:
        return tuple(row.column for row in items if row.scale in scales)

    sentences += [
        msg("From the lowest up, the answers to “{name}” are: {answers}.", name=row.column, answers=row.order)
        for row in scheme
        if row.role != "ignore" and has_unknown_order(row)
    ]
    if names := named("lower"):
        sentences.append(msg("A lower answer is better for: {names}.", names=names))
    if names := named("higher"):
        sentences.append(msg("A higher answer is better for: {names}.", names=names))
    if names := named("range"):
        sentences.append(msg("A healthy range applies to: {names}.", names=names))
    if names := named("learn", "categories"):
        sentences.append(msg("The better answers will be learnt from the data for: {names}.", names=names))
    if names := tuple(row.column for row in with_role(scheme, "ignore")):
        sentences.append(msg("Not used as questions: {names}.", names=names))
    return tuple(sentences)


def _outcome_in_words(row: SchemeRow) -> Message:
    if row.scale == "range" and row.low is not None and row.high is not None:
        return msg(
            "Outcome “{name}”: healthy from {low} to {high}.", name=row.column, low=row.low, high=row.high
        )
    if row.order:
        best = row.order[0 if row.scale == "lower" else -1]
        return msg("Outcome “{name}”: “{answer}” is best.", name=row.column, answer=best)
    if row.scale == "lower":
        return msg("Outcome “{name}”: lower is better.", name=row.column)
    return msg("Outcome “{name}”: higher is better.", name=row.column)


def scheme_cautions(study: Study, cascade: Cascade) -> Iterator[Notice]:
    if names := tuple(row.column for row in study.items if is_sensitive(study.table.column(row.column))):
        text = msg("The scheme screens people by race, religion or sexuality: {names}.", names=names)
        yield Notice("sensitive_items", text, "warning")
    yield from _near_copies(study)
    contrary = np.flatnonzero(cascade.agreement < _CONTRARY)
    if len(contrary):
        text = msg(
            "For {names}, the answers marked as better go with worse outcomes. Check their direction.",
            names=tuple(study.items[item].column for item in contrary),
        )
        yield Notice("contrary_items", text, "warning")
    for row in study.outcomes:
        healthy = usual_range(study.table.column(row.column))
        if healthy and healthy.low and healthy.high and row.scale == "higher":
            text = msg(
                "The scheme says that a higher “{name}” is always better, but it is usually healthy "
                "from {low} to {high}.",
                name=row.column,
                low=healthy.low,
                high=healthy.high,
            )
            yield Notice("usually_a_range", text, "warning")
    yield from _opposed_outcomes(study, cascade)


def _correlations(columns: Floats) -> Floats:
    """With a gap taken as the mean."""
    known = ~np.isnan(columns)
    means = np.nansum(columns, axis=0) / np.maximum(known.sum(axis=0), 1)
    centred = np.where(known, columns - means, 0.0)
    centred /= np.maximum(np.linalg.norm(centred, axis=0), 1e-200)
    return np.asarray(centred.T @ centred)


def _near_copies(study: Study) -> Iterator[Notice]:
    for item, outcome in near_copies(study.items, study.sample.answers, study.sample.outcomes, _SAME):
        text = msg(
            "“{name}” is nearly a copy of the outcome “{outcome}”. Unless it is known before people are "
            "measured, the accuracy shown is too good.",
            name=study.items[item].column,
            outcome=study.outcomes[outcome].column,
        )
        yield Notice("near_copy", text, "warning")


def _opposed_outcomes(study: Study, cascade: Cascade) -> Iterator[Notice]:
    pairs = zip(cascade.outcome_curves, study.sample.outcomes.T, strict=True)
    coded = np.column_stack([curve.code(values) for curve, values in pairs])
    agreement = _correlations(coded[:: max(1, len(coded) // SAMPLED_ROWS)])
    if agreement.min() < -0.5:
        first, second = np.unravel_index(agreement.argmin(), agreement.shape)
        text = msg(
            "People who do well on “{name}” do badly on “{other}”, so the two cancel out. "
            "Check which way is better for each.",
            name=study.outcomes[first].column,
            other=study.outcomes[second].column,
        )
        yield Notice("opposed_outcomes", text, "warning")
