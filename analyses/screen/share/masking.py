"""Finds and masks what a model holds of fewer than five people: their answers and extreme values."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Ints
from algorithms.screen.coding import Curve
from analyses.people.columns import is_personal
from analyses.people.privacy import SMALLEST_GROUP, Rare
from analyses.screen.model import Model, Scorer
from analyses.screen.ordinal_scales import answer_key, stock_ranks
from analyses.screen.prepare.answers import FEW_ANSWERS, rare_answers
from analyses.screen.prepare.computed_columns import with_derived
from analyses.screen.prepare.encoding import levels_of, read_answers
from analyses.screen.prepare.rules import rows_meeting
from analyses.screen.settings import Settings
from analyses.screen.settings.rules import RuleRow
from analyses.screen.settings.scheme import SchemeRow
from messages import Notice, msg
from tables.table import Table


def masked(row: SchemeRow, rare: Rare) -> SchemeRow:
    """Each rare answer keeps its place in the order, so that the others keep their levels."""
    hidden = [answer for column, answer in rare if column == row.column]
    order = tuple("•" * (hidden.index(one) + 1) if one in hidden else one for one in row.order)
    if not _same_levels(row, order):
        # Amounts would lose their meaning among dots, so each keeps only the words that state it.
        order = row.order
        for place in (place for place, one in enumerate(row.order) if one in hidden):
            for word in reversed(row.order[place].split()):
                shorter = " ".join(one for one in order[place].split() if one != word)
                trial = (*order[:place], shorter, *order[place + 1 :])
                order = trial if shorter and _same_levels(row, trial) else order
    # The reason for a proposal may quote the answers.
    blanks = (
        new for old, new in zip(row.order, order, strict=True) if answer_key(old) == answer_key(row.blank)
    )
    return replace(row, order=order, blank=row.blank and next(blanks, row.blank), reason=None)


def _same_levels(row: SchemeRow, order: tuple[str, ...]) -> bool:
    return np.array_equal(levels_of(replace(row, order=order)), levels_of(row))


def shared_rules(rules: tuple[RuleRow, ...], rare: Rare) -> tuple[RuleRow, ...]:
    return tuple(rule for rule in rules if (rule.column, rule.answer) not in rare)


def masked_model(model: Model, rare: Rare) -> Model:
    scorer = model.scorer
    scorer = replace(
        scorer,
        items=tuple(masked(row, rare) for row in scorer.items),
        outcomes=tuple(masked(row, rare) for row in scorer.outcomes),
        rules=shared_rules(scorer.rules, rare),
    )
    notices = model.model_notices
    if lost := tuple(rule.column or "" for rule in model.scorer.rules if rule not in scorer.rules):
        text = msg(
            "This copy lacks the always-invite rules on {names}, since their answers could point "
            "to a person. "
            "To apply those rules to new questionnaires, use the whole project.",
            names=tuple(dict.fromkeys(lost)),
        )
        for_readers = msg("The list also follows rules whose answers are too rare to be printed here.")
        notices += (Notice("withheld_rules", text, "warning", for_readers),)
    if not scorer.cascade.logarithmic:
        scorer, changed = _with_round_ends(scorer)
        text = msg(
            "The published coding rests on each column’s lowest and highest value, which may be one "
            "person’s. They are rounded in this copy, so it scores people a little differently: {names}.",
            names=changed,
        )
        notices += (Notice("rounded_ends", text, "warning"),) if changed else ()
    evaluation = model.evaluation
    evaluation = replace(
        evaluation,
        # It lies halfway between two people's scores.
        risk_cut=evaluation.risk_cut and round(evaluation.risk_cut, 2),
        risk_limit=None if _limit_entry(model) in rare else evaluation.risk_limit,
    )
    recheck = model.recheck and replace(
        model.recheck, risk_cut=evaluation.risk_cut, risk_limit=evaluation.risk_limit
    )
    if (plain := model.without_trees) is not None:
        own = replace(plain.evaluation, risk_cut=evaluation.risk_cut, risk_limit=evaluation.risk_limit)
        scorer, plain = replace(scorer, blend=None), replace(plain, evaluation=own)
    return replace(
        model,
        scorer=scorer,
        evaluation=evaluation,
        recheck=recheck,
        model_notices=notices,
        without_trees=plain,
    )


def _limit_entry(model: Model) -> tuple[str, str] | None:
    limit = model.evaluation.risk_limit
    return None if limit is None else (model.scorer.outcomes[0].column, f"{limit:.15g}")


def _with_round_ends(scorer: Scorer) -> tuple[Scorer, tuple[str, ...]]:
    cascade, rows = scorer.cascade, (*scorer.items, *scorer.outcomes)
    exact = (*cascade.aggregation.curves, *cascade.outcome_curves)
    curves = tuple(_rounded(row, curve) for row, curve in zip(rows, exact, strict=True))
    aggregation = replace(cascade.aggregation, curves=curves[: len(scorer.items)])
    cascade = replace(cascade, aggregation=aggregation, outcome_curves=curves[len(scorer.items) :])
    changed = tuple(
        row.column
        for row, new, old in zip(rows, curves, exact, strict=True)
        if not np.allclose(new.values, old.values, rtol=1e-9, atol=0)
    )
    return replace(scorer, cascade=cascade), changed


def _rounded(row: SchemeRow, curve: Curve) -> Curve:
    """To a step of 1, 2 or 5 times a power of ten, at most a fifth of the range. A scale of 1 to 5 stays."""
    values = curve.values.copy()
    if row.order or len(values) < 2 or (row.has_norms and row.scale != "range"):
        return curve
    # A healthy range's curve falls over the distance of the farthest person.
    span = values[1] - values[0]
    power = 10.0 ** np.floor(np.log10(span / 5))
    step = power * max(size for size in (1, 2, 5) if size == 1 or size * power <= span / 5)
    if row.scale == "range":
        reach = np.round(span / step) * step
        values[[0, -1]] = values[1] - reach, values[-2] + reach
        return replace(curve, values=values)
    return replace(curve, values=np.round(values / step) * step)


def rare_values(settings: Settings, model: Model, table: Table, persons: Ints) -> Rare:
    """Pairs of a column and what one to four people gave: a listed answer, a rule's, or the risk limit."""
    rare = []
    for row in settings.scheme or ():
        if row.role != "ignore" and row.order and (column := table.find(row.column)):
            few = rare_answers(column, row, persons)
            rare += [(row.column, answer) for answer in row.order if answer in few or is_personal(answer)]
    for rule in model.scorer.rules:
        column = table.column(rule.column or "")
        exact = rows_meeting(column, replace(rule, reach="exact"), model.scorer.items)
        # A step of a numbered scale, or a limit, is the form's or the user's own, as stock phrases are.
        step = column.kind == "number" and (rule.reach != "exact" or len(column.labels.names) <= FEW_ANSWERS)
        few_gave = len(np.unique(persons[exact])) < SMALLEST_GROUP and not (
            step or stock_ranks([rule.answer])
        )
        rare += [(column.name, rule.answer)] if few_gave or is_personal(rule.answer) else []
    outcome = model.scorer.outcomes[0]
    if (entry := _limit_entry(model)) and not outcome.order:
        values = read_answers(with_derived(table, model.scorer.derived, (outcome,)), outcome).values
        if 0 < len(np.unique(persons[values == model.evaluation.risk_limit])) < SMALLEST_GROUP:
            rare.append(entry)
    return tuple(rare)
