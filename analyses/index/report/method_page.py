"""The method: how this index was built, what it cannot tell, and the statistician's diagnostics."""

from collections.abc import Iterable, Iterator

import numpy as np

from algorithms.index.sensitivity import WEIGHT_SPREAD
from algorithms.index.weights import LEAST_SPREAD
from analyses.index.model import chosen
from analyses.index.quoting import quoted
from analyses.index.report import diagnostics
from analyses.index.report.view import View
from messages import Message, msg, plural
from reports.charts import Chart
from reports.report import Page, ResultTable


def page(view: View) -> Page:
    formula = view.model.formula
    if formula.method == "fixed":
        sentence = msg("The weights are fixed beforehand, and do not depend on the data.")
    elif formula.structure.has_weights:
        sentence = msg(
            "Some weights are fixed beforehand. The rest follow from how steadily each indicator tells "
            "participants apart."
        )
    else:
        sentence = msg(
            "The weights follow from how steadily each indicator tells participants apart over the periods."
        )
    listed = (
        ("scales", "loadings", "components")
        if formula.method == "fixed"
        else ("loadings", "components", "scales")
    )
    aside = msg(
        "The loadings serve only to compare these weights with the data. The index does not use them."
    )
    return Page(
        "method",
        msg("The method"),
        sentence,
        (aside,) if formula.method == "fixed" and formula.evidence.components else (),
        ("loadings", "informativeness"),
        listed,
        ("components_of",),
        kind="method",
    )


def tables(view: View) -> tuple[ResultTable, ...]:
    if not view.model.formula.evidence.components:
        return (diagnostics.scales_table(view),)
    return (
        diagnostics.components_table(view),
        diagnostics.loadings_table(view),
        diagnostics.scales_table(view),
    )


def charts(view: View) -> tuple[Chart, ...]:
    if not view.model.formula.evidence.components:
        return ()
    return diagnostics.loadings_chart(view), diagnostics.informativeness_chart(view)


def limits(view: View) -> tuple[Message, ...]:
    formula = view.model.formula
    found = []
    if formula.method != "fixed":
        found.append(
            msg(
                "The weights say how steadily an indicator tells units apart, not how much it matters to "
                "society."
            )
        )
    if formula.scales.kind not in ("goalposts", "none"):
        found.append(
            msg(
                "The scale belongs to these participants and periods. With others, the same values would "
                "score otherwise."
            )
        )
    if view.model.resampling is not None:
        found.append(
            msg(
                "Intervals allow for passing noise and uncertain weights, but not for a lasting bias in the "
                "data."
            )
        )
    if len(view.model.data.periods) > 1:
        found.append(msg("Money should be in constant prices, or inflation will look like progress."))
    found.append(
        msg(
            "Ranges of places show what the choice of method can change. They take the data and the list of "
            "indicators as given."
        )
    )
    return tuple(found)


def method(view: View) -> tuple[Message, ...]:
    formula, resampling, found = view.model.formula, view.model.resampling, view.model.sensitivity
    notes = [*_before_scaling(view), _scale(view), _means(view)]
    if formula.evidence.components:
        notes += [
            msg(
                "For signal-to-noise weights, principal components are found for each block and period. "
                "A loading counts if its mean is over {threshold} times its spread over the periods.",
                threshold=formula.threshold,
            ),
            msg(
                "This is the signal-to-noise (SNR) algorithm of a Russian paper on the informativeness of "
                "integral indicators (Ministry of Education and Science of Russia, project 1.949.2014/K)."
            ),
        ]
    if formula.method == "stable":
        text = msg(
            "Unlike the paper, Merilo matches components across periods, combines them without signs, "
            "discounts each indicator by its noise, and limits the weight of any one block."
        )
        notes.append(text)
    if formula.method != "published" and formula.evidence.components:
        text = msg(
            "No loading is taken to be known better than ±{least}, so its spread counts as "
            "√(spread² + {least}²).",
            least=LEAST_SPREAD["stable"],
        )
        notes.append(text)
    if resampling is not None and formula.method == "fixed":
        notes.append(
            msg("Intervals hold 95% of the places that arise when each participant’s own noise is added.")
        )
    elif resampling is not None:
        text = plural(
            "Intervals hold 95% of {count:,} resample of the units, with each unit’s own noise added.",
            "Intervals hold 95% of {count:,} resamples of the units, with each unit’s own noise added.",
            count=resampling.count,
        )
        notes.append(text)
    if found is not None:
        text = msg(
            "Ranges of places hold 90% of the indices rebuilt with other scales, means, treatments of "
            "extreme "
            "values and gaps, and with these or other weights varied by up to {spread:.0%} "
            "(Saisana, Saltelli and Tarantola, 2005).",
            spread=WEIGHT_SPREAD,
        )
        notes.append(text)
    return tuple(notes)


def _before_scaling(view: View) -> Iterator[Message]:
    """All that is done to the values, in its order, so that a reader can repeat the calculation."""
    formula = view.model.formula
    rows, scales = formula.indicators, formula.scales

    def names(which: Iterable[object]) -> tuple[Message, ...]:
        return quoted(chosen(view.short_names, np.array(list(map(bool, which)))))

    for deflator in dict.fromkeys(row.deflator for row in rows if row.deflator):
        deflated = names(row.deflator == deflator for row in rows)
        yield msg("Put in constant prices by “{index}”: {names}.", index=deflator, names=deflated)
    for divisor in dict.fromkeys(row.divide_by for row in rows if row.divide_by):
        divided = names(row.divide_by == divisor for row in rows)
        yield msg("Divided by “{divisor}”: {names}.", divisor=divisor, names=divided)
    if view.model.data.filled.any():
        yield msg("Each gap is filled from the same unit’s neighbouring periods.")
    if logged := names(row.logarithm for row in rows):
        yield msg("The logarithm is taken of: {names}.", names=logged)
    if lower := names(row.direction == "lower" for row in rows):
        yield msg("Lower is better: {names}.", names=lower)
    if around := names(row.direction == "optimum" for row in rows):
        yield msg("The distance from an optimum counts in: {names}.", names=around)
    if drawn_in := names((scales.low_fence > scales.worst) | (scales.high_fence < scales.best)):
        yield msg(
            "Extreme values are drawn in, keeping their order, in: {names}. With R the distance between the "
            "quartiles, a value at a distance d beyond a fence 1.5 R outside them moves to R·d / (R + d) "
            "beyond it.",
            names=drawn_in,
        )


def _scale(view: View) -> Message:
    formula = view.model.formula
    low, high = formula.points * (0.01 if formula.scales.above_zero else 0.0), formula.points
    match formula.scales.kind:
        case "minmax":
            return msg(
                "Each indicator is scaled from {low} at its worst value to {high} at its best.",
                low=low,
                high=high,
            )
        case "rank":
            return msg(
                "Each indicator is replaced by its rank over all periods, from {low} to {high}.",
                low=low,
                high=high,
            )
        case "goalposts":
            return msg(
                "Each indicator is scaled from {low} to {high} between fixed goalposts, and capped at them.",
                low=low,
                high=high,
            )
        case "zscore":
            return msg(
                "Each indicator is replaced by its z-score: its distance from the mean, in standard "
                "deviations."
            )
        case "none":
            return msg("Indicators are used as they stand, with a minus sign where lower is better.")


def _means(view: View) -> Message:
    geometric = view.tree.geometric
    whole = (
        msg("The index is their weighted geometric mean.")
        if geometric[0]
        else msg("The index is their weighted arithmetic mean.")
    )
    others = tuple(
        label for label, own in zip(view.block_labels, geometric[1:], strict=True) if own != geometric[0]
    )
    if not others:
        return whole
    if geometric[0]:
        return msg(
            "The index is a weighted geometric mean, with an arithmetic one within: {names}.",
            names=quoted(others),
        )
    return msg(
        "The index is a weighted arithmetic mean, with a geometric one within: {names}.", names=quoted(others)
    )
