"""The page about one person."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from analyses.screen.model import People, Scorer
from analyses.screen.prepare.rules import rule_in_words
from analyses.screen.report.answer_words import reason
from analyses.screen.report.people_tables import short_of_certain
from analyses.screen.report.view import InvitationList, Section, View
from messages import Message, Text, msg
from reports.charts import Axis, Bars, Chart, Guide, RowLink
from reports.report import Coded, Page, ResultColumn, ResultTable

# A gap in risk between the blend and the cascade, which gives the reasons, that the reader should know of.
_UNEXPLAINED = 0.1


def person_section(view: View) -> Section | None:
    scorer, listing, question = view.model.scorer, view.listing, msg("Why this person?")
    if listing is None:
        return None
    if (row := listing.focus) is None:
        text = msg("Choose a person, or double-click one in the list, to see the answers behind their risk.")
        return Section(Page("person", question, text, controls=("person",), kind="prompt", personal=True))
    sentence, *details = _sentences(scorer, listing, row)
    page = Page(
        "person", question, sentence, tuple(details), controls=("person",), ticked=False, personal=True
    )
    if np.isnan(listing.people.predicted[row]):
        return Section(page)
    return Section(page, (_chart(scorer, listing, row),), (_table(scorer, listing.people, row),))


def _sentences(scorer: Scorer, listing: InvitationList, row: int) -> Iterator[Message]:
    people, name, risk = listing.people, listing.people.labels[row], listing.everyone.risk
    if np.isnan(people.predicted[row]):
        yield msg("{name} answered too few questions to be scored.", name=name)
    else:
        yield msg(
            "{name}: by the answers, the risk is {risk:.0%}, against {mean:.0%} on average.",
            name=name,
            risk=float(short_of_certain(risk)[row]),
            mean=float(risk[listing.everyone.rows].mean()),
        )
    if people.rule is not None and people.rule[row] >= 0:
        yield msg("Always invited, for {rule}.", rule=rule_in_words(scorer.rules[people.rule[row]]))
    pairs = zip(people.explanation.items[row, :3].tolist(), people.reason_values[row].tolist(), strict=False)
    if answers := tuple(reason(scorer, item, value) for item, value in pairs if item >= 0):
        yield msg("The answers that raise the risk most: {answers}.", answers=answers)
    if scorer.blend is not None and not np.isnan(risk[row]):
        with np.errstate(divide="ignore"):
            by_cascade = scorer.cascade.predict(np.log(people.group_scores[[row]]))
        if abs((own := float(scorer.calibration.risk(by_cascade)[0])) - risk[row]) > _UNEXPLAINED:
            yield msg(
                "The groups of questions shown here give a risk of {risk:.0%}. The difference comes from the "
                "blend’s other models, which weigh single answers and their combinations.",
                risk=own,
            )
    if people.at_risk[row] == 1:
        yield msg("This person was measured and is at risk, whatever the answers suggest.")
    elif people.at_risk[row] == 0:
        yield msg("This person was measured and is not at risk.")
    if people.unusual[row]:
        yield msg("These answers are unlike those the model learnt from, so the prediction is less sure.")


def _risk_changes(scorer: Scorer, people: People, row: int) -> Floats:
    """By group, in percentage points: the risk, less what it would be with typical answers there."""
    predicted, risk = people.predicted[[row]], scorer.calibration.risk
    return 100 * (risk(predicted) - risk(predicted - people.explanation.group_effects[row]))


def _table(scorer: Scorer, people: People, row: int) -> ResultTable:
    """The groups from the most harmful down, each with its answers among the person's worst."""
    why, aggregation = people.explanation, scorer.cascade.aggregation
    order = np.argsort(why.group_effects[row].round(11), kind="stable")
    worst = [(item, rank) for rank, item in enumerate(why.items[row].tolist()) if item >= 0]
    answers: list[Text] = []
    for group in order.tolist():
        own = [
            reason(scorer, item, people.reason_values[row, rank])
            for item, rank in worst
            if aggregation.groups[item] == group
        ]
        answers.append(msg("{answers}", answers=tuple(own)) if own else "")
    columns = (
        ResultColumn("group", msg("Group of questions"), Coded(order, scorer.group_labels)),
        ResultColumn("risk_change", msg("Risk, points"), _risk_changes(scorer, people, row)[order], "+.0f"),
        ResultColumn("answers", msg("Answers behind it"), answers),
        ResultColumn("score", msg("Their score"), people.group_scores[row, order], ".2f"),
        ResultColumn("typical", msg("Typical score"), np.exp(aggregation.typical_logs())[order], ".2f"),
        ResultColumn("effect", msg("Change in predicted score"), why.group_effects[row, order], "+.3f"),
    )
    return ResultTable("person", msg("Person in focus"), columns, personal=True)


def _chart(scorer: Scorer, listing: InvitationList, row: int) -> Chart:
    effects = listing.people.explanation.group_effects[row]
    order = np.argsort(effects.round(11), kind="stable")
    bars = Bars(
        _risk_changes(scorer, listing.people, row)[order],
        link=RowLink("person", np.arange(len(order))),
        personal=True,
    )
    return Chart(
        "person",
        msg("Person in focus"),
        Axis(msg("Difference in risk, percentage points"), format=".0f"),
        Axis(msg("Group of questions"), tuple(scorer.group_labels[group] for group in order)),
        (bars, Guide(x=0.0, tone="muted")),
        msg("Bars to the right are groups in which this person’s answers raise the risk."),
        table="person",
    )
