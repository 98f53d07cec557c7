"""Finds the rows that meet always-invite rules."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Bools, Ints
from analyses.screen.ordinal_scales import amounts, answer_key, answer_ranks, stock_ranks
from analyses.screen.prepare.answers import common_answers, is_text, known_order
from analyses.screen.settings.rules import RuleRow
from analyses.screen.settings.scheme import SchemeRow
from messages import Message, Problem, msg
from tables.table import Column, Table
from tables.typed_numbers import typed_number

_SIGNS = {"exact": 0, "higher": 1, "lower": -1}


def check_rules(table: Table, rules: Sequence[RuleRow], items: Sequence[SchemeRow]) -> None:
    for rule in rules:
        if not rule.column or not rule.answer.strip():
            raise Problem("bad_rule", msg("An always-invite rule needs both a question and an answer."))
        column = table.column(rule.column)
        ordered = not is_text(column) or _order(column, items)
        if rule.reach != "exact" and (not ordered or answer_steps(column, rule, items)[rule.answer] is None):
            text = msg(
                "Merilo cannot tell which answers to “{name}” are higher or lower than “{answer}”. "
                "Add a rule for each answer that you mean: {answers}.",
                name=column.name,
                answer=rule.answer,
                answers=common_answers(column, 1),
            )
            raise Problem("bad_rule", text)


def rules_met(
    table: Table, rules: Sequence[RuleRow], items: Sequence[SchemeRow]
) -> tuple[Ints, Ints, tuple[str, ...]]:
    """For each row, the first rule that it meets and its answer's turn, or −1; and the answer of each turn.

    Turns follow the rules, and within a rule start from the answer furthest beyond it.
    """
    met, turns, answers = np.full(len(table), -1), np.full(len(table), -1), list[str]()
    for number, rule in enumerate(rules):
        column = table.column(rule.column or "")
        rows = rows_meeting(column, rule, items) & (met < 0)
        steps, names = answer_steps(column, rule, items), (*column.labels.names, rule.answer)
        beyond = np.array([abs(steps[name] or 0) for name in names])[column.labels.codes[rows]]
        _, first, turn = np.unique(-beyond, return_index=True, return_inverse=True)
        met[rows], turns[rows] = number, len(answers) + turn
        answers += [names[code] for code in column.labels.codes[rows][first].tolist()]
    return met, turns, tuple(answers)


def rows_meeting(column: Column, rule: RuleRow, items: Sequence[SchemeRow]) -> Bools:
    labels, key = column.labels, answer_key(rule.answer)
    steps, sign = answer_steps(column, rule, items), _SIGNS[rule.reach]
    blank = next((row.blank for row in items if row.column == column.name), "")

    def meets(answer: str) -> bool:
        step = steps.get(answer)
        return answer_key(answer) == key or (step is not None and (step == 0 or step * sign > 0))

    return np.array([*map(meets, labels.names), bool(blank) and answer_key(blank) == key])[labels.codes]


def answer_steps(column: Column, rule: RuleRow, items: Sequence[SchemeRow]) -> dict[str, float | None]:
    """How far above the rule's answer each answer lies; None where their order is not known."""
    answers = (*column.labels.names, rule.answer)
    if not is_text(column) and (limit := typed_number(rule.answer)) is not None:
        values = {one: _amount(one) for one in answers} | {rule.answer: limit}
        return {one: None if value is None else value - limit for one, value in values.items()}
    order = _order(column, items)
    # The scheme may list a usual scale backwards, and its order decides which way is higher.
    ends = answer_ranks([order[0], order[-1]]) if order else None
    way = -1 if ends and ends[0] > ends[1] else 1

    def step(answer: str) -> float | None:
        if answer_key(answer) in order and answer_key(rule.answer) in order:
            return order.index(answer_key(answer)) - order.index(answer_key(rule.answer))
        compared = [answer, rule.answer, *order[:1]]
        if not (ranks := answer_ranks(compared)):
            return None
        above = way * (ranks[0] - ranks[1])
        # "Several days" reads as an amount too, which would put a bare 2 or "almost daily" below it.
        # So a stock phrase read as an amount may invite someone, but never clears them.
        if stock_ranks([rule.answer]) and not stock_ranks(compared):
            return above if above * _SIGNS[rule.reach] > 0 and typed_number(answer) is None else None
        return above

    return {answer: step(answer) for answer in answers}


def _order(column: Column, items: Sequence[SchemeRow]) -> list[str]:
    listed = (row.order for row in items if row.column == column.name and row.scale != "categories")
    return [answer_key(one) for one in next(listed, ()) or known_order(column)]


def _amount(label: str) -> float | None:
    if label.lstrip("-").replace(".", "", 1).isdecimal():
        return float(label)
    stated = amounts([label])
    return stated[0] if stated else None


def rule_in_words(rule: RuleRow, question: str | None = None) -> Message:
    answer, name = rule.answer, question or rule.column or ""
    if rule.reach == "higher":
        return msg("“{answer}” or higher in “{name}”", answer=answer, name=name)
    if rule.reach == "lower":
        return msg("“{answer}” or lower in “{name}”", answer=answer, name=name)
    return msg("“{answer}” in “{name}”", answer=answer, name=name)
