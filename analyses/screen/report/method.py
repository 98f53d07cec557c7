"""The page "The method": the statistician's diagnostics."""

from collections.abc import Iterator

import numpy as np

from algorithms.screen.network import Activation
from analyses.screen.estimate.recheck import tested_unseen
from analyses.screen.model import Model, Scorer
from analyses.screen.report.desirability_chart import fitted_curve_chart
from analyses.screen.report.people_tables import unread_table, withheld_rows_table
from analyses.screen.report.risk_definition import risk_rule
from analyses.screen.report.view import Section, View
from analyses.screen.settings.scheme import SCALES
from messages import Message, msg
from reports.charts import Axis, Bars, Chart, Guide, Line, RowLink
from reports.report import Coded, Page, ResultColumn, ResultTable

_MOST_BARS = 25
_ACTIVATIONS = {"tanh": msg("tanh"), "sigmoid": msg("sigmoid"), "linear": msg("linear")}


def method_section(view: View, curve: str) -> Section:
    """`curve` is the column whose desirability is drawn."""
    model, scorer = view.model, view.model.scorer
    curves = (*scorer.cascade.outcome_curves, *scorer.cascade.aggregation.curves)
    pairs = zip((*scorer.outcomes, *scorer.items), curves, strict=True)
    charts = [fitted_curve_chart(*next(pair for pair in pairs if pair[0].column == curve)), _learning(scorer)]
    if model.evaluation.predicts_score:
        charts.insert(0, _elasticities(model))
    tables = [_groups_table(model), _items_table(scorer), _networks_table(scorer), _outcomes_table(scorer)]
    if model.people is not None and model.people.unread:
        tables.append(unread_table(model.people))
    if model.people is not None and view.listing is None:
        tables.append(withheld_rows_table(scorer))
    sentence = msg(
        "The model was tested on people that it did not learn from. Its ROC area is {area:.2f}, where 0.5 is "
        "chance and 1 is perfect.",
        area=(model.latest if tested_unseen(model) else model.evaluation).concordance,
    )
    page = Page(
        "method", msg("The method"), sentence, tuple(_details(model)), controls=("curve",), kind="method"
    )
    return Section(page, tuple(charts), tuple(tables))


def _details(model: Model) -> Iterator[Message]:
    latest = model.latest
    if model.without_trees is not None:
        yield msg(
            "Decision trees could reveal the people that they learnt from, so a shared copy of the model "
            "holds none, and its ROC area is {own:.2f}. The other figures here are the whole model’s.",
            own=model.without_trees.evaluation.concordance,
        )
    if model.evaluation.predicts_score:
        yield from _about_groups(model)
    if model.scorer.yes_or_no:
        return
    yield msg(
        "{hits:.0%} of predictions fell within {tolerance} of the measured score; one guess for everyone "
        "would manage {constant:.0%}.",
        hits=latest.accuracy.hit_share,
        tolerance=latest.tolerance,
        constant=latest.constant.hit_share,
    )
    yield msg(
        "The 90% intervals held the measured score for {share:.0%} of unseen rows.", share=latest.coverage
    )


def _about_groups(model: Model) -> Iterator[Message]:
    values, margins = model.evaluation.elasticities, model.evaluation.elasticity_margins
    labels = model.scorer.group_labels
    if (values > margins).any():
        best = int(np.argmax(np.where(values > margins, values, -np.inf)))
        yield msg(
            "The outcome goes most closely with “{group}”: a score 10% higher there is associated with an "
            "outcome score {change:.1%} higher.",
            group=labels[best],
            change=float(values[best]) / 10,
        )
    if contrary := tuple(labels[group] for group in np.flatnonzero(values < -np.maximum(margins, 0.01))):
        yield msg("Better answers are associated with a worse outcome in: {groups}.", groups=contrary)


def _groups_table(model: Model) -> ResultTable:
    scorer, values, margins = model.scorer, model.evaluation.elasticities, model.evaluation.elasticity_margins
    aggregation = scorer.cascade.aggregation
    leading = [
        scorer.items[int(np.argmax(np.where(aggregation.groups == group, aggregation.weights, -1)))].column
        for group in range(len(scorer.groups))
    ]
    meaning = msg("By how many percent the predicted score is higher where the group’s score is 1% higher.")
    columns = (
        ResultColumn("group", msg("Group of questions"), scorer.group_labels),
        ResultColumn("elasticity", msg("Elasticity"), values, "+.2f", help=meaning),
        ResultColumn("low", msg("90% from"), values - margins, "+.2f"),
        ResultColumn("high", msg("90% to"), values + margins, "+.2f"),
        ResultColumn("items", msg("Questions"), np.bincount(aggregation.groups).astype(float), ".0f"),
        ResultColumn("leading", msg("Weightiest question"), leading),
    )
    return ResultTable("groups", msg("Groups of questions"), columns)


def _items_table(scorer: Scorer) -> ResultTable:
    aggregation = scorer.cascade.aggregation
    scales = list(SCALES)
    codes = np.array([scales.index(row.scale) for row in scorer.items])
    columns = (
        ResultColumn("item", msg("Question"), [row.column for row in scorer.items]),
        ResultColumn("group", msg("Group of questions"), Coded(aggregation.groups, scorer.group_labels)),
        ResultColumn("scale", msg("Scale"), Coded(codes, list(SCALES.values()), scales)),
        ResultColumn("weight", msg("Weight in its group"), aggregation.weights, ".1%"),
        ResultColumn("typical", msg("Typical desirability"), np.exp(aggregation.typical), ".2f"),
    )
    return ResultTable("items", msg("Questions"), columns, focus=("curve", "item"))


def _outcomes_table(scorer: Scorer) -> ResultTable:
    scales = list(SCALES)
    codes = np.array([scales.index(row.scale) for row in scorer.outcomes])
    columns = (
        ResultColumn("outcome", msg("Measured outcome"), [row.column for row in scorer.outcomes]),
        ResultColumn("scale", msg("Scale"), Coded(codes, list(SCALES.values()), scales)),
        ResultColumn("risk", msg("What the risk is"), [risk_rule(row) for row in scorer.outcomes]),
    )
    return ResultTable("outcomes", msg("Outcomes"), columns)


def _network_label(number: int, activations: tuple[Activation, ...]) -> Message:
    return msg(
        "{number}: {layers}", number=number + 1, layers=tuple(_ACTIVATIONS[one] for one in activations)
    )


def _networks_table(scorer: Scorer) -> ResultTable:
    trials = scorer.cascade.ensemble.trials
    labels = [_network_label(number, trial.activations) for number, trial in enumerate(trials)]
    ids = ["-".join(trial.activations) for trial in trials]
    kept = np.array([int(trial.kept) for trial in trials])
    errors = np.sqrt([trial.set_aside_errors[-1] for trial in trials])
    columns = (
        ResultColumn(
            "network", msg("Network and its hidden layers"), Coded(np.arange(len(trials)), labels, ids)
        ),
        ResultColumn(
            "hit_rate", msg("Hits on rows set aside"), np.array([one.hit_share for one in trials]), ".0%"
        ),
        ResultColumn("error", msg("Root mean square error"), errors, ".4f"),
        ResultColumn(
            "epochs", msg("Epochs"), np.array([len(one.training_errors) - 1.0 for one in trials]), ".0f"
        ),
        ResultColumn(
            "kept", msg("Kept in the ensemble"), Coded(kept, (msg("No"), msg("Yes")), (False, True))
        ),
    )
    note = msg("These rows served to choose the networks, so the accuracy reported does not come from them.")
    return ResultTable("networks", msg("Networks"), columns, note=note)


def _elasticities(model: Model) -> Chart:
    order = np.argsort(-model.evaluation.elasticities.round(11), kind="stable")[:_MOST_BARS]
    values, margins = model.evaluation.elasticities[order], model.evaluation.elasticity_margins[order]
    return Chart(
        "elasticities",
        msg("Elasticities"),
        Axis(msg("Elasticity"), format=".2f"),
        Axis(msg("Group of questions"), tuple(model.scorer.group_labels[group] for group in order)),
        (
            Bars(values, values - margins, values + margins, RowLink("groups", order)),
            Guide(x=0.0, tone="muted"),
        ),
        msg("A longer bar means a closer association with the outcome. Whiskers are 90% intervals."),
        table="groups",
    )


def _learning(scorer: Scorer) -> Chart:
    series = []
    for number, trial in enumerate(scorer.cascade.ensemble.trials):
        epochs = np.arange(float(len(trial.training_errors)))
        names = (_network_label(number, trial.activations),) * len(epochs)
        link = RowLink("networks", np.full(len(epochs), number))
        for tone, errors in enumerate((trial.training_errors, trial.set_aside_errors)):
            label = msg("Rows set aside") if tone else msg("Training rows")
            series.append(
                Line(epochs, errors, names=names, link=link, label=label, tone=tone)
                if trial.kept
                else Line(epochs, errors, names=names, link=link, label=msg("Dropped networks"), tone="muted")
            )
    return Chart(
        "learning",
        msg("Learning curves"),
        Axis(msg("Epoch"), format=".0f"),
        Axis(msg("Mean squared error")),
        tuple(series),
        msg("Each network’s error as it trains. A rise on the rows set aside would mean overfitting."),
        table="networks",
    )
