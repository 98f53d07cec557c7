"""The lists that are sent: invitations, follow-ups, and the faculties' own sheets."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Ints
from analyses.people.lists import carried_columns, each_person_once, handouts
from analyses.screen.model import Model, People, Scorer
from analyses.screen.prepare.rules import rule_in_words
from analyses.screen.report import people_tables as columns_of
from analyses.screen.report.answer_words import answer_at, reason, short_questions
from analyses.screen.report.view import InvitationList
from analyses.screen.settings.rules import RuleRow
from messages import msg
from reports.report import Coded, Excerpt, ResultColumn, ResultTable
from tables.table import Labels

_REASONS_LISTED = 3


def lists(model: Model, listing: InvitationList) -> Iterator[ResultTable]:
    yield _invitations_table(model.scorer, listing)
    if len(rows := follow_up_rows(listing)):
        yield _follow_up_table(model.scorer, listing.people, rows)


def by_rule_alone(people: People | None) -> Ints:
    """A row for each person who meets a rule, from the most pressing answer down."""
    if people is None or people.rule is None:
        return np.empty(0, dtype=np.int64)
    return each_person_once(np.where(people.urgency > 0, people.urgency, np.nan), people.persons)


def follow_up_rows(listing: InvitationList) -> Ints:
    """Those measured at risk, from the worst result up."""
    if (measured := listing.people.measured) is None:
        return np.empty(0, dtype=np.int64)
    worst = np.where(
        (measured.at_risk == 1) & listing.among, -np.nan_to_num(measured.scores).round(11), np.nan
    )
    return each_person_once(worst, listing.people.persons)


def faculty_sheets(scorer: Scorer, people: People, rows: Ints) -> tuple[ResultTable, ...]:
    faculty = Labels(people.divisions[0].codes, people.divisions[0].names) if people.divisions else None
    # Where IDs stand in for names, the header must not call them names.
    title = scorer.id_column if scorer.id_column == scorer.name_column else ""
    return handouts(rows, people.names, people.carried, faculty, scorer.unsent_columns, title)


def _invitations_table(scorer: Scorer, listing: InvitationList) -> ResultTable:
    people, rows = listing.people, listing.invited
    reasons = [
        ResultColumn(
            f"reason_{rank + 1}", msg("Reason {rank}", rank=rank + 1), _reasons(scorer, people, rows, rank)
        )
        for rank in range(_REASONS_LISTED)
    ]
    rules = _rules(scorer, people, rows)
    columns = (
        *_place_and_name(people, rows),
        columns_of.risk_column(scorer, columns_of.short_of_certain(listing.everyone.risk[rows])),
        _answer_or_reason(scorer, people, rows, reasons[0]) if rules else reasons[0],
        *columns_of.divisions(people, rows),
        *carried_columns(people.carried, rows),
        *rules,
        *reasons[0 if rules else 1 :],
        columns_of.weakest_group(scorer, people, rows),
        *(() if scorer.yes_or_no else columns_of.predictions(scorer, people.predicted[rows])),
        columns_of.unusual(people, rows),
        *columns_of.repeats(people, rows),
    )
    return ResultTable(
        "invitations",
        msg("Whom to invite"),
        columns,
        marked=people.rule[rows] >= 0 if rules and people.rule is not None else people.unusual[rows],
        personal=True,
        focus=columns_of.focus(people),
        note=msg("A place in this list is a reason to talk, not a diagnosis."),
        focus_row=rows.tolist().index(listing.focus) if listing.focus in rows.tolist() else None,
        excerpt=Excerpt(tuple(one.id for one in columns[:6])),
    )


def rules_table(scorer: Scorer, people: People, rows: Ints) -> ResultTable:
    """The invitations where the model predicts nothing."""
    columns = (
        *_place_and_name(people, rows),
        *_rules(scorer, people, rows),
        *columns_of.divisions(people, rows),
        *carried_columns(people.carried, rows),
    )
    note = msg("A place in this list is a reason to talk, not a diagnosis.")
    return ResultTable("invitations", msg("Whom to invite"), columns, personal=True, note=note)


def _follow_up_table(scorer: Scorer, people: People, rows: Ints) -> ResultTable:
    assert people.measured is not None
    results = []
    for number, values in enumerate(() if people.measured.values is None else people.measured.values[rows].T):
        row = scorer.outcomes[number]
        answers = (
            ["" if np.isnan(one) else str(answer_at(row, one)) for one in values] if row.order else values
        )
        digits = "" if row.order else ",.1f" if np.nanmax(np.abs(values), initial=0) > 20 else ",.2f"
        whole = not row.order and not np.nansum(values % 1)
        results.append(
            ResultColumn(f"outcome_{number + 1}", row.column, answers, ",.0f" if whole else digits)
        )
    columns = (
        *_place_and_name(people, rows),
        *results,
        *columns_of.divisions(people, rows),
        *carried_columns(people.carried, rows),
        *columns_of.repeats(people, rows),
    )
    note = msg("People already measured and found to be at risk, from the worst result up.")
    return ResultTable(
        "follow_up", msg("Follow-up"), columns, personal=True, focus=columns_of.focus(people), note=note
    )


def _place_and_name(people: People, rows: Ints) -> tuple[ResultColumn, ...]:
    return (
        ResultColumn("place", msg("In turn"), np.arange(1.0, len(rows) + 1), ".0f"),
        ResultColumn("name", msg("Person’s name"), [people.names[row] for row in rows.tolist()]),
    )


def _rules(scorer: Scorer, people: People, rows: Ints) -> list[ResultColumn]:
    if people.rule is None or not (people.rule[rows] >= 0).any():
        return []
    labels = [rule_in_words(rule, short_questions(scorer)[rule.column or ""]) for rule in scorer.rules]
    return [ResultColumn("rule", msg("Invited by rule"), Coded(people.rule[rows], labels))]


def _answer_or_reason(scorer: Scorer, people: People, rows: Ints, first: ResultColumn) -> ResultColumn:
    """Both are long and only one matters for each person, so the front of the list has them in one column."""
    answers, reasons, short = people.rule_answers, first.values, short_questions(scorer)
    assert answers is not None and people.rule is not None and isinstance(reasons, Coded)
    rules = np.zeros(len(answers.names) + 1, dtype=np.int64)
    rules[answers.codes] = people.rule
    given = (
        rule_in_words(RuleRow(answer=answer), short[scorer.rules[rule].column or ""])
        for answer, rule in zip(answers.names, rules[:-1].tolist(), strict=True)
    )
    codes = np.where(answers.codes[rows] >= 0, answers.codes[rows] + len(reasons.labels), reasons.codes)
    labels = (*reasons.labels, *(msg("Rule: {rule}", rule=one) for one in given))
    return ResultColumn("why", msg("Main reason"), Coded(codes, labels))


def _reasons(scorer: Scorer, people: People, rows: Ints, rank: int) -> Coded:
    items, codes = people.explanation.items[rows, rank], np.full(len(rows), -1)
    given = items >= 0
    # One complex number for each pair of question and answer.
    pairs, codes[given] = np.unique(
        items[given] + 1j * people.reason_values[rows, rank][given], return_inverse=True
    )
    return Coded(codes, [reason(scorer, int(pair.real), pair.imag) for pair in pairs.tolist()])
