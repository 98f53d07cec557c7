"""The page "Can the list be trusted?"."""

from collections.abc import Iterator

import numpy as np

from algorithms.screen.proportions import wilson_interval
from analyses.screen.estimate.recheck import overlap_notice, tested_unseen
from analyses.screen.model import Evaluation, Model
from analyses.screen.report import people_tables
from analyses.screen.report.notices import about_copies
from analyses.screen.report.view import Section, View
from messages import Message, msg
from reports.charts import Axis, Chart, Guide, Line, Points, RowLink, Series
from reports.report import Coded, Page, ResultColumn, ResultTable


def trust_section(view: View) -> Section:
    model, latest = view.model, view.model.latest
    sentence, *details = _sentences(view)
    charts, tables = [], [_accuracy_table(model)]
    if latest.bin_risk is not None:
        charts.append(_calibration_chart(model))
        tables.insert(0 if latest.predicts_risk else 1, _calibration_table(model))
    if not (model.scorer.yes_or_no and charts):
        charts.append(_predicted_against_measured(view))
    if view.listing is not None:
        tables.append(people_tables.rows_table(model, view.listing))
    page = Page("trust", msg("Can the list be trusted?"), sentence, tuple(details))
    return Section(page, tuple(charts), tuple(tables))


def _sentences(view: View) -> Iterator[Message]:
    model, latest = view.model, view.model.latest
    if overlap := overlap_notice(model):
        yield msg(
            "Of {persons:,} people measured in this table, {at_risk:,} were at risk. Inviting the "
            "{at_risk:,} with the highest risks found {found:,} of them.",
            persons=latest.persons,
            at_risk=latest.at_risk,
            found=latest.found,
        )
        yield overlap.text
    elif not latest.predicts_risk:
        yield msg(
            "No: among {persons:,} people that the model did not learn from, it could not reliably pick out "
            "the {at_risk:,} at risk.",
            persons=latest.persons,
            at_risk=latest.at_risk,
        )
    elif latest.bin_at_risk is not None:
        ends = {"high": float(latest.bin_at_risk[0]), "low": float(latest.bin_at_risk[-1])}
        if model.scorer.yes_or_no:
            yield msg(
                "In testing, {high:.0%} of the people given the highest risks proved to be cases, against "
                "{low:.0%} of those given the lowest.",
                **ends,
            )
        else:
            yield msg(
                "In testing, {high:.0%} of the people given the highest risks proved to be at risk, against "
                "{low:.0%} of those given the lowest.",
                **ends,
            )
    if latest.predicts_risk and not overlap:
        yield _found(model, latest)
    yield from about_copies(model)
    if model.recheck is not None:
        yield msg(
            "These figures come from the new measurements. Their ROC area is {now:.2f}; it was "
            "{before:.2f} on "
            "the table that the model learnt from.",
            now=latest.concordance,
            before=model.evaluation.concordance,
        )
    elif model.applied:
        yield msg("These figures come from the table that the model learnt from, not from the new one.")
    if not model.scorer.yes_or_no:
        yield _explained(latest)


def _found(model: Model, latest: Evaluation) -> Message:
    values = {
        "persons": latest.persons,
        "at_risk": latest.at_risk,
        "found": latest.found,
        "missed": latest.at_risk - latest.found,
    }
    if model.scorer.yes_or_no:
        return msg(
            "Of {persons:,} people that the model did not learn from, {at_risk:,} were cases. Inviting the "
            "{at_risk:,} with the highest risks found {found:,} of them and missed {missed:,}.",
            **values,
        )
    return msg(
        "Of {persons:,} people that the model did not learn from, {at_risk:,} were at risk. Inviting the "
        "{at_risk:,} with the highest risks found {found:,} of them and missed {missed:,}.",
        **values,
    )


def _explained(latest: Evaluation) -> Message:
    r2 = max(latest.accuracy.r2, 0.0)
    if latest.predicts_score:
        return msg("The answers explain {r2:.0%} of the differences in what was measured.", r2=r2)
    return msg(
        "The answers explain {r2:.0%} of the differences in what was measured: too little to rely on.", r2=r2
    )


def _proved(model: Model) -> Message:
    return msg("Proved to be cases") if model.scorer.yes_or_no else msg("Proved to be at risk")


def _calibration_table(model: Model) -> ResultTable:
    risk, share = model.latest.bin_risk, model.latest.bin_at_risk
    assert risk is not None and share is not None
    columns = (
        ResultColumn("group", msg("Group by risk"), np.arange(1.0, len(risk) + 1), ".0f"),
        ResultColumn("risk", msg("Risk given"), risk, ".0%"),
        ResultColumn("at_risk", _proved(model), share, ".0%"),
    )
    note = msg("The people tested, in equal groups from the highest risk down.")
    return ResultTable("calibration", msg("Risks and results"), columns, note=note)


def _calibration_chart(model: Model) -> Chart:
    risk, share = model.latest.bin_risk, model.latest.bin_at_risk
    assert risk is not None and share is not None
    low, high = wilson_interval(share, model.latest.persons / len(risk))
    limits = (0.0, min(1.0, 1.1 * float(max(risk.max(), high.max()))))
    series = (
        Guide(label=msg("Perfect prediction"), tone="muted"),
        Points(risk, share, link=RowLink("calibration", np.arange(len(risk))), low=low, high=high),
    )
    return Chart(
        "calibration",
        msg("Risks and results"),
        Axis(msg("Risk given"), format=".0%", limits=limits),
        Axis(_proved(model), format=".0%", limits=limits),
        series,
        msg(
            "Points on the diagonal mean that the risks can be taken at face value. Whiskers are "
            "90% intervals."
        ),
        table="calibration",
    )


def _accuracy_table(model: Model) -> ResultTable:
    evaluation, plain = model.evaluation, model.without_trees
    methods = {
        "new": (msg("Merilo on the new measurements"), model.recheck and model.recheck.accuracy),
        "blend": (msg("Merilo’s blend"), None if evaluation.weights is None else evaluation.accuracy),
        "without_trees": (msg("The blend without trees"), plain and plain.evaluation.accuracy),
        "cascade": (msg("Merilo’s cascade"), evaluation.cascade),
        "ridge": (msg("Ridge regression on the raw answers"), evaluation.ridge),
        "forest": (msg("Random forest on the raw answers"), evaluation.forest),
        "boosting": (msg("Boosted trees on the raw answers"), evaluation.boosting),
        "constant": (msg("The same guess for everyone"), evaluation.constant),
    }
    labels, results = zip(*methods.values(), strict=True)
    ran = [result for result in results if result is not None]
    codes = np.flatnonzero([result is not None for result in results])
    hits = msg("Within {tolerance} of the measured score", tolerance=evaluation.tolerance)
    areas = np.array([one.area for one in ran], dtype=float)
    columns = (
        ResultColumn("method", msg("Method"), Coded(codes, labels, list(methods))),
        ResultColumn("r2", msg("Variation explained (R²)"), np.array([one.r2 for one in ran]), ".3f"),
        *([] if np.isnan(areas).all() else [ResultColumn("auc", msg("ROC area"), areas, ".3f")]),
        ResultColumn("hit_rate", hits, np.array([one.hit_share for one in ran]), ".0%"),
        ResultColumn("mean_error", msg("Mean error"), np.array([one.mean_error for one in ran]), ".3f"),
    )
    note = msg("Each person was predicted by a model that had not seen them.")
    note = overlap.text if (overlap := overlap_notice(model)) else note
    return ResultTable(
        "accuracy", msg("Accuracy"), columns[:-2] if model.scorer.yes_or_no else columns, note=note
    )


def _predicted_against_measured(view: View) -> Chart:
    evaluation, people = view.model.latest, view.model.people
    series: list[Series] = [Guide(label=msg("Perfect prediction"), tone="muted")]
    if people is not None and (measured := people.measured) is not None:
        for state, label in ((0, msg("Not at risk")), (1, msg("At risk"))):
            rows = np.flatnonzero(((measured.at_risk == 1) == state) & ~np.isnan(measured.unseen_predicted))
            points = Points(
                measured.unseen_predicted[rows],
                measured.scores[rows],
                names=[people.labels[row] for row in rows.tolist()] if view.listing else (),
                link=RowLink("rows", rows) if view.listing else None,
                label=label,
                tone="alert" if state else "muted",
                personal=True,
            )
            series.append(points)
    low, high = view.model.scorer.calibration.interval(evaluation.bin_predicted)
    label = msg("Average measured, and where nine in ten fall")
    series.append(Line(evaluation.bin_predicted, evaluation.bin_measured, low, high, label=label))
    unseen = tested_unseen(view.model)
    title = msg("Score predicted without seeing the person") if unseen else msg("Predicted score")
    return Chart(
        "predictions",
        msg("Predicted and measured"),
        Axis(title, format=".2f"),
        Axis(msg("Measured score"), format=".2f"),
        tuple(series),
        msg("The narrower the spread around the diagonal, the better the answers predict the measurements."),
        table="rows" if view.listing else "accuracy",
    )
