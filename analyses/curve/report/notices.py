"""The notices."""

from collections.abc import Iterator

from algorithms.curve.validity import IMPOSSIBLE, NOT_CONVERGED, UNIDENTIFIED
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.view import View
from messages import Message, Notice, Text, msg, plural


def notices(summary: CurveSummary) -> tuple[Notice, ...]:
    view = summary.view
    personal = view.model.people.notices if view.model.people else ()
    return (
        *view.notices,
        *_gap_notices(view),
        *personal,
        *view.model.notices,
        *_interpretation_notices(view),
    )


def _gap_notices(view: View) -> Iterator[Notice]:
    def levels_with(status: int) -> tuple[Text, ...]:
        return tuple(
            level.label
            for level in view.levels
            if level.block.statuses is not None and (level.block.statuses[level.cell] == status).any()
        )

    if groups := levels_with(UNIDENTIFIED):
        text = msg(
            "Where the link is too weak for this method to find a slope, no curve is drawn: {groups}. "
            "The table “Gaps” says where.",
            groups=groups,
        )
        yield Notice("slope_not_identified", text, "warning", _gaps_for_readers(groups))
    if groups := levels_with(IMPOSSIBLE):
        text = msg(
            "Where this method gives results beyond any observed, no curve is drawn: {groups}. "
            "The table “Gaps” says where.",
            groups=groups,
        )
        yield Notice("impossible_values", text, "warning", _gaps_for_readers(groups))
    if groups := levels_with(NOT_CONVERGED):
        text = msg(
            "Where the iterations did not settle, no curve is drawn: {groups}. The table “Gaps” says where.",
            groups=groups,
        )
        yield Notice("not_converged", text, "warning", _gaps_for_readers(groups))
    failed = {*levels_with(UNIDENTIFIED), *levels_with(IMPOSSIBLE), *levels_with(NOT_CONVERGED)}
    fitted = [level for level in view.levels if level.block.counts[level.cell]]
    if groups := tuple(
        level.label for level in fitted if not level.drawn.any() and level.label not in failed
    ):
        yield Notice("no_curve", msg("Too few different scores for a curve: {groups}.", groups=groups))


def _gaps_for_readers(groups: tuple[Text, ...]) -> Message:
    return msg("Where this method’s answer cannot be trusted, no curve is drawn: {groups}.", groups=groups)


def _interpretation_notices(view: View) -> Iterator[Notice]:
    model = view.model
    if view.score_tells_nothing:
        told = msg(
            "“{input}” tells next to nothing about “{outcome}”, so it cannot make groups comparable, set a "
            "cut-off or show who needs help.",
            input=model.input,
            outcome=view.block.name,
        )
        text = msg("{sentence} Check that these are the right columns.", sentence=told)
        yield Notice("score_tells_nothing", text, "warning", told)
    for block in model.blocks:
        if (heap := block.forecast.heap) is None:
            continue
        if model.method == "latent":
            text = msg(
                "Results of {floor} in “{outcome}” form a heap. The curves describe the other students; "
                "forecasts and chances include the heap.",
                floor=heap.value,
                outcome=block.name,
            )
            yield Notice("floor_heap", text)
        else:
            text = msg(
                "Results of {floor} in “{outcome}” form a heap, which pulls this method’s curves down. "
                "The recommended method treats it separately.",
                floor=heap.value,
                outcome=block.name,
            )
            yield Notice("floor_heap", text, "warning")
    if not view.one_scale:
        text = msg(
            "The results seem to be on different scales, so one pass mark cannot suit them all. Look at "
            "one at a time."
        )
        yield Notice(
            "different_scales",
            text,
            "warning",
            msg("The results seem to be on different scales, so one pass mark cannot suit them all."),
        )
    if model.quantities:
        yield Notice(
            "quantities",
            msg("Read as amounts, and held at their means in the curves: {names}.", names=model.quantities),
        )
    if view.overall_cutoff is not None:
        text = msg(
            "The scores begin abruptly at about {score}, as under a cut-off for the whole university. The "
            "applicants’ mean is then unknown, so luck in the exam cannot be removed: the curves show the "
            "mean result at each observed score.",
            score=view.overall_cutoff,
        )
        yield Notice("overall_cutoff", text)
    if model.hidden_groups:
        text = plural(
            "{count} group that rests on fewer than five students is not shown or counted.",
            "{count} groups that rest on fewer than five students are not shown or counted.",
            count=model.hidden_groups,
        )
        yield Notice("small_groups_hidden", text)
