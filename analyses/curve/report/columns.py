"""Columns and titles that several tables and charts share."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from algorithms.arrays import Floats, Ints
from analyses.curve.report.group_curve import GroupCurve
from analyses.curve.report.measures import Predictions
from analyses.curve.report.view import View
from messages import Message, Text, msg
from reports.report import Coded, ResultColumn


def joined(parts: Iterable[Floats]) -> Floats:
    return np.concatenate([np.empty(0), *parts])


def curve_axis_title(view: View) -> Text:
    if not view.is_corrected:
        return view.model.input
    return msg("True preparation, on the scale of “{input}”", input=view.model.input)


def level_column(view: View, levels: Ints) -> ResultColumn:
    labels, ids = [level.label for level in view.levels], [level.id or "all" for level in view.levels]
    return ResultColumn("level", _group_title(view), Coded(levels, labels, ids))


def cell_column(view: View, cells: Ints, *, unseen: bool = False) -> ResultColumn:
    """For cells of the block shown, and -1 for all students, or for those of `unseen` groups."""
    places = np.zeros(len(view.model.cells) + 1, dtype=np.int64)
    places[[level.cell for level in view.shown]] = np.arange(1, len(view.shown) + 1)
    labels = [msg("Other groups") if unseen else msg("All students"), *(level.group for level in view.shown)]
    ids = ["other" if unseen else "all", *(level.id or "all" for level in view.shown)]
    return ResultColumn("level", _group_title(view), Coded(places[cells], labels, ids))


def _group_title(view: View) -> Text:
    return view.model.factors[0] if len(view.model.factors) == 1 else msg("Group")


def gap_columns(view: View, levels: Sequence[GroupCurve]) -> tuple[ResultColumn, ...]:
    gaps, margins = np.array([level.gap for level in levels]).reshape(-1, 2).T
    meaning = msg("The group’s results less those of the median group, at equal preparation.")
    labels = (msg("clearly worse"), msg("no clear difference"), msg("clearly better"))
    # The ids say which way the gap goes, and the labels whether that is good.
    verdicts = Coded(
        np.array([level.verdict + 1 + 3 * level.block.lower_is_better for level in levels], dtype=np.int64),
        (*labels, *labels[::-1]),
        ("below", "unclear", "above") * 2,
    )
    return (
        ResultColumn("gap", msg("Against the median"), gaps, view.gap_format, help=meaning),
        ResultColumn("gap_margin", msg("± (95%)"), margins, view.result_format),
        ResultColumn("verdict", msg("Verdict"), verdicts),
    )


def mean_columns(view: View, levels: Sequence[GroupCurve]) -> Iterator[ResultColumn]:
    """The plain averages of the students that were fitted, where the model has them."""
    means = [level.block.raw_means[level.cell] for level in levels if level.block.raw_means is not None]
    intakes = [
        level.block.cohort.intakes[level.cell] for level in levels if level.block.cohort.intakes is not None
    ]
    if len(means) == len(levels):
        yield ResultColumn("mean", msg("Plain average"), np.array(means), view.result_format)
    if len(intakes) == len(levels) and not view.model.applied:
        meaning = msg("The mean entrance score of the group’s students.")
        yield ResultColumn("intake", msg("Intake"), np.array(intakes), view.score_format, help=meaning)


def shows_risk(view: View) -> bool:
    """The chance of an unwanted yes is the expected result already."""
    if view.yes_no and view.block.lower_is_better:
        return view.block.has_repeats
    return view.has_risk


def risk_id(view: View, start: str = "chance") -> str:
    return f"{start}_above" if view.block.lower_is_better else f"{start}_below"


def risk_title(view: View) -> Message:
    if view.mark is None or view.yes_no or len({block.lower_is_better for block in view.model.blocks}) > 1:
        return msg("Risk of failure")
    if view.block.lower_is_better:
        return msg("Chance above {mark}", mark=view.mark)
    return msg("Chance below {mark}", mark=view.mark)


def curve_score_column(view: View, scores: Floats) -> ResultColumn:
    return ResultColumn("input", msg("True preparation") if view.is_corrected else view.model.input, scores)


def score_column(view: View, scores: Floats) -> ResultColumn:
    return ResultColumn("input", view.model.input, scores)


def prediction_columns(view: View, parts: Sequence[Predictions]) -> tuple[ResultColumn, ...]:
    style, usual = view.result_format, msg("8 in 10 students with this score get a result in this range.")
    expected = joined(part.expected for part in parts)
    columns: tuple[ResultColumn, ...] = (ResultColumn("expected", expected_title(view), expected, style),)
    if not view.all_yes_no:
        columns += (
            ResultColumn("low", msg("Likely from"), joined(part.low for part in parts), style, help=usual),
            ResultColumn("high", msg("Likely to"), joined(part.high for part in parts), style, help=usual),
        )
    if shows_risk(view):
        columns += (
            ResultColumn(risk_id(view), risk_title(view), joined(part.risk for part in parts), ".0%"),
        )
    if all(block.forecast.heap is None for block in view.model.blocks):
        return columns
    return (
        *columns,
        ResultColumn(
            "floor_chance",
            msg("Chance of the lowest result"),
            joined(part.heap_chance for part in parts),
            ".0%",
        ),
        ResultColumn(
            "expected_above_floor",
            msg("Expected otherwise"),
            joined(part.above_heap for part in parts),
            style,
        ),
    )


def expected_title(view: View) -> Message:
    if view.yes_no and len(view.model.blocks) == 1:
        return msg("Chance of “{outcome}”", outcome=view.block.name)
    if (heap := view.block.forecast.heap) and len(view.model.blocks) == 1:
        return msg("Expected, with results of {floor}", floor=heap.value)
    return msg("Expected result")


def outcome_title(view: View) -> Text:
    return view.block.name if len(view.model.blocks) == 1 else msg("Result")
