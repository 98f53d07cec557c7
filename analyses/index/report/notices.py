"""Notices about the formula and the data."""

import numpy as np

from analyses.index.model import chosen
from analyses.index.prepare.unit_names import unit_positions
from analyses.index.quoting import quoted
from analyses.index.report import suspect_values
from analyses.index.report.missing import provisional_place
from analyses.index.report.questions import price_notices, questions
from analyses.index.report.view import MOSTLY_FILLED, View, position_of
from messages import Notice, msg, plural

# Compressing the tails is worth a mention once it has shortened a range this many times.
_NOTABLE_SHRINKAGE = 1.25
_LITTLE_IN_COMMON = 0.2


def notices(view: View) -> tuple[Notice, ...]:
    """Warnings first, and among them those that ask a question."""
    found = (
        *_unknown_name_notices(view),
        *price_notices(view),
        *_formula_notices(view),
        *(Notice("focus_suspect", t, "warning") for t in suspect_values.about_focus(view, since_too=True)),
        *view.model.notices,
        *_data_notices(view),
    )
    asking = questions(view)
    return tuple(sorted(found, key=lambda notice: (notice.severity != "warning", notice.code not in asking)))


def _unknown_name_notices(view: View) -> list[Notice]:
    data, question = view.model.data, view.question
    asked = [(question.at, data.periods), (question.since, data.periods)]
    asked += [(question.components_of, view.group_names)]
    asked += [(name, view.model.formula.names) for name in (*question.current_prices, *question.real_growth)]
    unknown = [
        name for name in (question.focus, *question.highlight) if name and name not in view.named_units
    ]
    unknown += [name for name, among in asked if name and position_of(name, among) is None]
    aside = view.model.set_aside
    found = (unit_positions([name], [item.name for item in aside])[0] for name in unknown)
    texts = [
        msg("“{name}” was set aside. {reason}", name=name, reason=aside[item].reason)
        if item >= 0
        else msg("“{name}” is not in this index.", name=name)
        for name, item in zip(unknown, found, strict=True)
    ]
    texts += filter(None, (provisional_place(view, name) for name in unknown))
    period = data.periods[view.at]
    placeless = view.focus is None and question.focus in view.named_units
    if placeless and view.model.formula.has_signal:
        texts.append(msg("“{name}” has no place in {period}.", name=question.focus or "", period=period))
    if position_of(question.since, data.periods) not in (None, view.since):
        texts.append(msg("A change can only be counted from a period before {period}.", period=period))
    return [Notice("not_in_index", text, "warning") for text in texts]


def _formula_notices(view: View) -> list[Notice]:
    formula = view.model.formula
    if not formula.has_signal:
        return [Notice("no_signal", msg("No index can be published from these data."), "warning")]
    notices = []
    evidence, weights = formula.evidence, formula.weights
    if names := chosen(formula.names, weights < 0):
        text = msg(
            "The published rule gives these a negative weight, so improving them lowers the index: {names}.",
            names=quoted(names),
        )
        notices.append(Notice("negative_weight", text, "warning"))
    if names := chosen(formula.names, evidence.opposed):
        text = msg(
            "Check the direction of: {names}. Units that do well there do worse on the rest.",
            names=quoted(names),
        )
        for_readers = msg(
            "Participants that do well on these do worse on the rest: {names}.", names=quoted(names)
        )
        notices.append(Notice("against_direction", text, "warning", for_readers))
    if formula.method == "fixed":
        return notices
    if formula.method == "published" and (
        names := chosen(formula.names, (evidence.reliability == 0) & (weights != 0))
    ):
        text = msg(
            "The published rule gives weight to these, though they are only noise: {names}.",
            names=quoted(names),
        )
        notices.append(Notice("noise_weighted", text, "warning"))
    if formula.structure.has_weights:
        return notices
    if names := chosen(formula.names, (evidence.reliability > 0) & (weights == 0)):
        text = msg(
            "These get no weight, because none of their loadings is steady enough: {names}.", names=names
        )
        notices.append(Notice("no_active_loading", text, "warning"))
    totals = np.bincount(view.groups, np.abs(weights))
    for block in np.flatnonzero(totals > 2 * np.bincount(view.groups) / len(weights) + 1e-9):
        text = msg(
            "Block “{block}” takes {weight:.0%} of the weight, over twice its share of the indicators.",
            block=view.group_labels[block],
            weight=float(totals[block]),
        )
        notices.append(Notice("heavy_block", text, "warning"))
    if (weights != 0).sum() > 1 and evidence.fit_with_others[weights != 0].max() < _LITTLE_IN_COMMON:
        text = msg("The indicators have little in common, so places depend heavily on the choice of weights.")
        notices.append(Notice("little_in_common", text, "warning"))
    return notices


def _data_notices(view: View) -> list[Notice]:
    formula, data = view.model.formula, view.model.data
    notices = []
    if names := chosen(formula.names, 2 * data.filled[view.at].sum(axis=0) > len(data.units)):
        text = msg(
            "For {period}, most values of these were filled in from other periods: {names}.",
            period=data.periods[view.at],
            names=quoted(names),
        )
        notices.append(Notice("mostly_filled", text, "warning"))
    if names := chosen(data.units, view.filled_share[view.at] >= MOSTLY_FILLED):
        text = msg(
            "With little or no data for {period}, these units are placed by their other periods: {names}.",
            period=data.periods[view.at],
            names=names,
        )
        notices.append(Notice("places_filled", text, "warning"))
    if data.filled.any():
        text = plural(
            "{count:,} missing value ({share:.1%}) was filled in from the same unit’s other periods.",
            "{count:,} missing values ({share:.1%}) were filled in from the same units’ other periods.",
            count=int(data.filled.sum()),
            share=float(data.filled.mean()),
        )
        notices.append(Notice("gaps_filled", text))
    if formula.compress_tails and (
        names := chosen(formula.names, formula.scales.shrinkage() > _NOTABLE_SHRINKAGE)
    ):
        text = msg(
            "Extreme values were drawn in, keeping their order, so as not to flatten the rest: {names}.",
            names=quoted(names),
        )
        notices.append(Notice("extremes_drawn_in", text))
    return notices
