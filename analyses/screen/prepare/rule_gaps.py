"""Warns wherever an always-invite rule may miss people: for lack of answers, or for their wording."""

from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.arrays import Bools
from analyses.screen.ordinal_scales import answer_key, is_no_answer
from analyses.screen.prepare.answers import FEW_ANSWERS, common_answers
from analyses.screen.prepare.rules import answer_steps, rows_meeting, rule_in_words
from analyses.screen.settings.rules import RuleRow
from analyses.screen.settings.scheme import SchemeRow
from messages import Message, Notice, msg
from tables.table import Column, Table

RULE_WARNINGS = (
    "rule_without_answers",
    "rule_unknown_answers",
    "rule_stops_midway",
    "idle_rule",
    "rule_without_earlier_forms",
)
# Some people skip any question.
_USUAL_SKIPS = 0.1
# So many rows of one file with no match are more than chance, where the other files lead one to expect them.
_EXPECTED_MATCHES = 5


def rule_warnings(table: Table, rules: Sequence[RuleRow], items: Sequence[SchemeRow]) -> Iterator[Notice]:
    if any(_hides_answers(notice, table, rules) for notice in table.notices):
        text = msg(
            "Of repeated forms only the latest were kept, so the always-invite rules do not see earlier "
            "answers. To have them read every form, remove that step on the Data page."
        )
        told = msg("Of a person’s several forms, the always-invite rules read only the latest.")
        yield Notice("rule_without_earlier_forms", text, "warning", told)
    for name in dict.fromkeys(rule.column or "" for rule in rules):
        column, own = table.column(name), [rule for rule in rules if rule.column == name]
        row = next((row for row in items if row.column == column.name), SchemeRow(column.name))
        met = [rows_meeting(column, rule, items) for rule in own]
        unjudged = ~np.any(met, axis=0)
        yield from _about_blanks(column, row, unjudged)
        if column.present.any():
            yield from _about_wording(column, row, own, unjudged)
            for rule, rows in zip(own, met, strict=True):
                yield from _about_matches(table, column, rule, rows)
                yield from _about_neighbours(column, row, rule, unjudged)


def _hides_answers(notice: Notice, table: Table, rules: Sequence[RuleRow]) -> bool:
    """Whether a step left out other answers to a rule's question, or to one that was renamed since."""
    names = dict(notice.text.values).get("names") if notice.code == "earlier_values_left_out" else None
    asked = tuple(table.column(rule.column or "").name for rule in rules)
    return isinstance(names, tuple) and any(
        table.find(str(name)) is None or own.startswith(str(name)) for name in names for own in asked
    )


def _may_miss() -> Message:
    return msg("An always-invite rule could not be applied to everyone, so the list may lack some people.")


def _about_blanks(column: Column, row: SchemeRow, unjudged: Bools) -> Iterator[Notice]:
    labels = column.labels
    count = int(np.sum(unjudged & (labels.codes < 0)))
    if not labels.names:
        text = msg(
            "The always-invite rule on “{name}” invites nobody: this table has no answers to that question.",
            name=column.name,
        )
        told = msg("An always-invite rule invited nobody, since the data has no answers to its question.")
        yield Notice("rule_without_answers", text, "warning", told)
    # Beside a tick box's one answer, a blank is an answer too.
    elif count > _USUAL_SKIPS * len(unjudged) and len(labels.names) > 1 and not row.blank:
        text = msg(
            "The always-invite rule on “{name}” cannot judge the rows with no answer there: {count:,} of "
            "{rows:,}.",
            name=column.name,
            count=count,
            rows=len(unjudged),
        )
        yield Notice("rule_without_answers", text, "warning", _may_miss())


def _about_wording(
    column: Column, row: SchemeRow, rules: Sequence[RuleRow], unjudged: Bools
) -> Iterator[Notice]:
    labels, listed = column.labels, set(map(answer_key, row.order))
    steps = [answer_steps(column, rule, (row,)) for rule in rules]
    placed = np.array([any(one[answer] is not None for one in steps) for answer in labels.names])
    given = labels.codes[labels.codes >= 0]
    if all(rule.reach == "exact" for rule in rules):
        placed |= np.array([answer_key(answer) in listed for answer in labels.names])
        # Among answers in no order and on no list, such as faculties, none is stranger than another.
        if not listed and placed[given].mean() < 0.5:
            return
    placed |= np.array([is_no_answer(answer) for answer in labels.names])
    counts = np.bincount(labels.codes[unjudged] + 1, minlength=len(placed) + 1)[1:] * ~placed
    if counts.any():
        commonest = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), FEW_ANSWERS)]
        text = msg(
            "The always-invite rule on “{name}” does not know these answers, and invites nobody for them: "
            "{answers}. If one calls for a talk, add a rule for it, or replace it with the earlier wording.",
            name=column.name,
            answers=tuple(
                msg("“{answer}” ({count:,})", answer=labels.names[code], count=int(counts[code]))
                for code in commonest.tolist()
            ),
        )
        yield Notice("rule_unknown_answers", text, "warning", _may_miss())


def _about_neighbours(column: Column, row: SchemeRow, rule: RuleRow, unjudged: Bools) -> Iterator[Notice]:
    """With people left out on both sides of the answer, one side gave a graver one."""
    if rule.reach != "exact" or row.scale == "categories":
        return
    steps, labels = answer_steps(column, rule, (row,)), column.labels
    left = [labels.names[code] for code in np.unique(labels.codes[unjudged]).tolist() if code >= 0]
    left.sort(key=lambda answer: steps[answer] or 0)
    if left and (steps[left[0]] or 0) < 0 < (steps[left[-1]] or 0):
        text = msg(
            "The rule invites for {rule}, but neither for “{lowest}” nor for “{highest}”. To include the "
            "graver of them, change “Invite for” in the rule.",
            rule=rule_in_words(rule),
            lowest=left[0],
            highest=left[-1],
        )
        told = msg(
            "An always-invite rule covers an answer in the middle of a scale, but not those beyond it."
        )
        yield Notice("rule_stops_midway", text, "warning", told)


def _about_matches(table: Table, column: Column, rule: RuleRow, met: Bools) -> Iterator[Notice]:
    if not met.any():
        text = msg(
            "Nobody meets the rule to invite for {rule}. Check its wording against the answers given: "
            "{answers}.",
            rule=rule_in_words(rule),
            answers=common_answers(column, 1)[:FEW_ANSWERS],
        )
        yield Notice("idle_rule", text, "warning", msg("Nobody meets one of the always-invite rules."))
        return
    # Of two years' files, one may word the answer otherwise.
    sizes, matches = (np.bincount(table.sheets.codes + 1, weights) for weights in (None, met * 1.0))
    silent = matches == 0
    silent &= sizes * matches.sum() / sizes[~silent].sum() >= _EXPECTED_MATCHES
    if names := tuple(table.sheets.names[code] for code in np.flatnonzero(silent[1:]).tolist()):
        text = msg(
            "Nobody in {names} meets the rule to invite for {rule}. Check how that answer is worded there.",
            names=names,
            rule=rule_in_words(rule),
        )
        yield Notice("idle_rule", text, "warning", _may_miss())
