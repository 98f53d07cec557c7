"""The notices, limits and method of a screening report."""

from collections.abc import Iterator

from algorithms.screen.validation import FOLDS
from analyses.screen.model import Model
from analyses.screen.prepare.rule_gaps import RULE_WARNINGS
from analyses.screen.prepare.training_data import COPIED_ROWS
from analyses.screen.report.list_tables import by_rule_alone
from analyses.screen.report.view import View
from analyses.screen.settings import Question
from messages import Message, Notice, msg, plural

# A baseline further ahead than this in R² is worth a warning.
CLEARLY_BEHIND = 0.03


def notices(view: View, question: Question, curve: str) -> tuple[Notice, ...]:
    """Warnings first. `curve` is the column whose desirability is drawn."""
    model = view.model
    found = [*view.notices, *_accuracy_notices(model), *model.model_notices, *model.table_notices]
    if question.curve and question.curve != curve:
        text = msg("The model has no column “{name}”, so another curve is drawn.", name=question.curve)
        found.append(Notice("unknown_name", text, "warning"))
    found += model.people.notices if model.people else ()
    if model.people and (unsent := model.scorer.unsent_columns):
        text = msg("The faculties’ lists leave out {names}, which may hold answers or results.", names=unsent)
        found.append(Notice("unsent_columns", text))
    found += _revealing_list(view)
    return tuple(sorted(found, key=lambda one: (one.severity != "warning", one.code not in RULE_WARNINGS)))


def _revealing_list(view: View) -> Iterator[Notice]:
    ruled = by_rule_alone(view.people)
    invited = view.listing.invited if view.listing else ruled
    count = view.totals.by_rule if view.listing and view.totals else len(ruled)
    if 2 * count > len(invited):
        text = msg(
            "Most of the list is there by an always-invite rule: {count:,} of {places:,}. Whoever sees the "
            "faculties’ lists may guess what these people answered, so it is safer to write to them "
            "yourself.",
            count=count,
            places=len(invited),
        )
        yield Notice("revealing_list", text)


def rule_notices(model: Model) -> list[Notice]:
    """The warnings that an always-invite rule may have missed people."""
    every = model.people.notices if model.people else model.table_notices
    return [notice for notice in every if notice.code in RULE_WARNINGS]


def about_copies(model: Model) -> list[Message]:
    """Why fewer people were tested than measured."""
    return [notice.text for notice in model.table_notices if notice.code == COPIED_ROWS]


def limits(model: Model) -> Iterator[Message]:
    yield msg(
        "A questionnaire is no diagnosis: some people at risk are missed, and some who are invited are well."
    )
    yield msg("The links found are associations, and need not be causes.")
    yield plural(
        "The accuracy was measured on {count:,} person, and holds for others only if they are alike and "
        "answer as frankly.",
        "The accuracy was measured on {count:,} people, and holds for others only if they are alike and "
        "answer as frankly.",
        count=model.latest.persons,
    )
    yield from about_copies(model)
    if not model.scorer.yes_or_no and not all(row.has_norms for row in model.scorer.outcomes):
        yield msg(
            "Not every outcome has norms, so scores only compare people with this sample, and words such "
            "as “good” or “bad” are not used."
        )


def method(model: Model) -> Iterator[Message]:
    yield msg(
        "Cascade aggregation, after S. A. Gorbatkov, S. A. Farkhieva and E. Yu. Gorbatkova "
        "(The Eurasian Scientific Journal, 2018, vol. 10, no. 1)."
    )
    yield msg(
        "Each answer and measurement becomes a Harrington desirability. Geometric means join the answers "
        "into group scores, and the measurements into one outcome score."
    )
    if model.scorer.target == "margin":
        yield msg(
            "Here the outcome score is the desirability of the measurement nearest to its threshold, or "
            "furthest past it. Under 0.37, a threshold is passed."
        )
    elif model.scorer.target == "event":
        yield msg("Here the outcome score is 0.2 for a person at risk, and 0.8 for anyone else.")
    yield msg(
        "Ten small neural networks learn the outcome score from the group scores. Those near the best on "
        "rows set aside ({kept} here) are averaged.",
        kept=len(model.scorer.cascade.ensemble.networks),
    )
    if model.scorer.cascade.line_share >= 0.005:
        yield msg(
            "The weights of the questions come from a regression, which also has {share:.0%} of the say in "
            "the cascade’s prediction: on few people it is steadier than the networks.",
            share=model.scorer.cascade.line_share,
        )
    if (weights := model.evaluation.weights) is not None:
        yield msg(
            "The prediction is a weighted average, after L. Breiman’s stacked regressions: this cascade has "
            "{cascade:.0%} of the weight, a penalised linear model {linear:.0%}, a random forest "
            "{forest:.0%} and boosted trees {boosting:.0%}. Elasticities and each person’s reasons come from "
            "the cascade.",
            **dict(zip(("cascade", "linear", "forest", "boosting"), weights.tolist(), strict=True)),
        )
    yield msg(
        "All of this was repeated {folds} times, each time without some of the people. Accuracy, intervals "
        "and risks come from the predictions for those left out.",
        folds=FOLDS,
    )
    yield msg("The range in brackets after the number of people reached is a 90% interval.")


def _accuracy_notices(model: Model) -> Iterator[Notice]:
    ours, theirs = model.evaluation.accuracy.r2, model.evaluation.baseline_r2
    if model.evaluation.weights is None and theirs > max(ours, CLEARLY_BEHIND) + CLEARLY_BEHIND:
        text = msg(
            "A plain method on the raw answers explains more than the cascade: {theirs:.0%} against "
            "{ours:.0%}. Choose the blend of models, which includes that method.",
            theirs=theirs,
            ours=max(ours, 0.0),
        )
        for_readers = msg(
            "A plain method explains more than the model used here: {theirs:.0%} against {ours:.0%}.",
            theirs=theirs,
            ours=max(ours, 0.0),
        )
        yield Notice("baseline_better", text, "warning", for_readers)
