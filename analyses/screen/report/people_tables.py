"""The table of everyone, and the columns that the lists share with it."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.screen.desirability import bands
from analyses.people.lists import carried_columns
from analyses.screen.estimate.recheck import tested_unseen
from analyses.screen.model import Model, People, Scorer
from analyses.screen.prepare.matrix import MOST_UNREAD
from analyses.screen.report.risk_definition import risk_definition
from analyses.screen.report.view import InvitationList
from messages import msg
from reports.report import Coded, ResultColumn, ResultTable, yes_or_no

BAND_IDS = ("very_bad", "bad", "satisfactory", "good", "very_good")
BAND_LABELS = (msg("Very bad"), msg("Bad"), msg("Satisfactory"), msg("Good"), msg("Very good"))


def rows_table(model: Model, listing: InvitationList) -> ResultTable:
    scorer, people = model.scorer, listing.people
    rows, scored = np.arange(len(people.names)), ~np.isnan(people.predicted)
    invited = np.where(scored, 0, -1)
    invited[listing.invited] = 1
    columns = [
        ResultColumn("name", msg("Person’s name"), people.names),
        *divisions(people, rows),
        risk_column(scorer, listing.everyone.risk),
        *predictions(scorer, people.predicted),
        *_band(scorer, people),
        *_in_own_units(scorer, people.predicted),
        ResultColumn("invited", msg("Invited"), yes_or_no(invited)),
        weakest_group(scorer, people, rows),
        unusual(people, rows),
        ResultColumn("answered", msg("Questions answered"), people.answered, ".0%"),
        *carried_columns(people.carried, rows),
    ]
    if (measured := people.measured) is not None:
        at_risk = np.nan_to_num(measured.at_risk, nan=-1).astype(np.int64)
        unseen = msg("From a model that never saw this person. Accuracy is measured on these.")
        columns += [
            ResultColumn("measured", msg("Measured score"), measured.scores, ".2f"),
            ResultColumn("at_risk", msg("Measured at risk"), yes_or_no(at_risk)),
        ]
        if tested_unseen(model):
            values = measured.unseen_predicted
            columns.append(ResultColumn("unseen", msg("Predicted unseen"), values, ".2f", help=unseen))
    for number, label in enumerate(scorer.group_labels):
        title = msg("Score: {group}", group=label)
        columns.append(ResultColumn(f"group_{number + 1}", title, people.group_scores[:, number], ".2f"))
    return ResultTable(
        "rows",
        msg("Everyone"),
        (*columns, *repeats(people, rows)),
        marked=invited == 1,
        personal=True,
        source_rows=rows,
        focus=focus(people),
        note=risk_definition(model),
        focus_row=listing.focus,
        beside_source=("risk", "invited"),
    )


def repeats(people: People, rows: Ints) -> list[ResultColumn]:
    """Where names repeat, a last column tells their rows apart, so that the names stay fit for a letter."""
    if people.labels is people.names:
        return []
    return [ResultColumn("person", msg("Name and its repeat"), [people.labels[row] for row in rows.tolist()])]


def focus(people: People) -> tuple[str, str]:
    return "person", "name" if people.labels is people.names else "person"


def withheld_rows_table(scorer: Scorer) -> ResultTable:
    """The columns that scripts expect, with nobody in them."""
    nothing = np.empty(0)
    columns = (
        ResultColumn("name", msg("Person’s name"), ()),
        risk_column(scorer, nothing),
        *_interval(nothing, nothing, nothing),
    )
    note = msg("Nobody is listed, since the answers do not show who is at risk.")
    return ResultTable("rows", msg("Everyone"), columns, personal=True, note=note)


def unread_table(people: People) -> ResultTable:
    cells, questions, texts = zip(*people.unread, strict=True)
    columns = (
        ResultColumn("cell", msg("Cell"), cells),
        ResultColumn("column", msg("Column"), questions),
        ResultColumn("text", msg("What was typed"), texts),
    )
    note = msg("These cells count as skipped. Up to {most} are listed for each column.", most=MOST_UNREAD)
    return ResultTable("unread", msg("Cells not read"), columns, personal=True, note=note)


def divisions(people: People, rows: Ints) -> list[ResultColumn]:
    return [
        ResultColumn(f"by_{number + 1}", division.column, Coded(division.codes[rows], division.names))
        for number, division in enumerate(people.divisions)
    ]


def short_of_certain(risk: Floats) -> Floats:
    """For the pages that name people: no questionnaire makes a person's risk 0% or 100%."""
    return np.clip(risk, 0.01, 0.99)


def risk_column(scorer: Scorer, risk: Floats) -> ResultColumn:
    meaning = msg("The chance of being at risk if measured.")
    return ResultColumn(
        "risk",
        msg("Risk"),
        risk,
        ".0%",
        help=msg("The chance of being a case.") if scorer.yes_or_no else meaning,
    )


def _interval(predicted: Floats, low: Floats, high: Floats) -> list[ResultColumn]:
    scale = msg("All the outcomes as one score, from 0 (worst) to 1 (best).")
    return [
        ResultColumn("predicted", msg("Predicted score"), predicted, ".2f", help=scale),
        ResultColumn("low", msg("90% from"), low, ".2f"),
        ResultColumn("high", msg("90% to"), high, ".2f"),
    ]


def predictions(scorer: Scorer, predicted: Floats) -> list[ResultColumn]:
    return _interval(predicted, *scorer.calibration.interval(predicted))


def _band(scorer: Scorer, people: People) -> list[ResultColumn]:
    """A measurement outweighs a reassuring prediction."""
    codes = bands(people.predicted)
    codes = np.where((people.at_risk == 1) & (codes >= BAND_IDS.index("satisfactory")), len(BAND_IDS), codes)
    coded = Coded(codes, (*BAND_LABELS, msg("Measured at risk")), (*BAND_IDS, "measured_at_risk"))
    return [ResultColumn("band", msg("Predicted band"), coded)] if scorer.has_norms else []


def _in_own_units(scorer: Scorer, predicted: Floats) -> list[ResultColumn]:
    """With a single outcome that rises or falls, the value that has the predicted score."""
    outcome, curve = scorer.outcomes[0], scorer.cascade.outcome_curves[0]
    if (
        len(scorer.outcomes) > 1
        or outcome.scale == "range"
        or outcome.order
        or not scorer.cascade.logarithmic
        or scorer.target != "outcomes"
    ):
        return []
    rising = np.argsort(curve.coded)
    coded = -np.log(-np.log(np.clip(predicted, 1e-9, 1 - 1e-9)))
    values = np.interp(coded, curve.coded[rising], curve.values[rising])
    return [ResultColumn("outcome", msg("Predicted “{name}”", name=outcome.column), values, ",.2f")]


def weakest_group(scorer: Scorer, people: People, rows: Ints) -> ResultColumn:
    effects = np.nan_to_num(people.explanation.group_effects[rows])
    codes = np.where(effects.min(axis=1) < -1e-4, effects.argmin(axis=1), -1)
    return ResultColumn("weakest_group", msg("Group behind it"), Coded(codes, scorer.group_labels))


def unusual(people: People, rows: Ints) -> ResultColumn:
    codes = np.where(np.isnan(people.predicted[rows]), -1, people.unusual[rows])
    explanation = msg("These answers are unlike those the model learnt from, so the prediction is less sure.")
    return ResultColumn("unusual", msg("Unusual answers"), yes_or_no(codes), help=explanation)
