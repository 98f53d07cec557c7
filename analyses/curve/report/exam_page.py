"""How much does the exam tell?"""

from collections.abc import Iterator

import numpy as np

from algorithms.curve.exam_value import Share
from analyses.curve.model import Z_95
from analyses.curve.model_parts import Exams, ExamWeights, Explained
from analyses.curve.report.scope import about_everyone, above_heap
from analyses.curve.report.section import Section
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.view import LEAST_SHARE, View
from messages import Message, Text, msg
from reports.charts import Axis, Bars, Chart, RowLink
from reports.report import Answer, Figure, Page, ResultColumn, ResultTable

_LEAST_RELIABILITY = 0.5


def exam_page(summary: CurveSummary) -> Section | None:
    view, explained, exams = summary.view, summary.view.block.explained, summary.view.model.exams
    if explained is None:
        return None
    details = [*_other_shares(view, explained)]
    if exams is not None:
        details = [*_weighting(exams, explained.weights), *_reliability(view, exams), *details]
    details.append(
        msg("Only admitted students have results, so among all applicants the exam may tell more.")
    )
    page = Page(
        "exam",
        msg("How much does the exam tell?"),
        about_everyone(view, above_heap(view, _sentence(view, explained.by_input))),
        tuple(details),
        ("explained",),
        ("explained",),
        ("block",),
        tuple(_actions(view, exams)),
        ticked=not view.model.applied,
    )
    figures = [Figure("explained", msg("Share of differences explained"), explained.by_input.value, ".0%")]
    if exams is not None:
        figures.append(
            Figure(
                "estimated_reliability", msg("Reliability by the exams’ agreement"), exams.reliability, ".2f"
            )
        )
    rows = list(_rows(view, explained))
    return Section(page, (_chart(view, rows),), (_table(view, explained, rows),), tuple(figures))


def _sentence(view: View, share: Share) -> Message:
    if share.value < LEAST_SHARE:
        return msg(
            "“{input}” explains next to none of the differences in “{outcome}”, on students that the model "
            "did not learn from.",
            input=view.model.input,
            outcome=view.block.name,
        )
    return msg(
        "“{input}” explains {share:.0%} of the differences in “{outcome}”, on students that the model did "
        "not learn from.",
        input=view.model.input,
        outcome=view.block.name,
        share=share.value,
    )


def _other_shares(view: View, explained: Explained) -> Iterator[Message]:
    heap = view.block.forecast.heap
    if heap is not None and explained.with_heap is not None:
        yield msg(
            "The share explained leaves out results of {floor}. With them, it is {share:.0%}.",
            floor=heap.value,
            share=max(explained.with_heap.value, 0),
        )
    if explained.with_factors is not None:
        yield msg(
            "The share is {share:.0%} once these are known too: {names}.",
            share=max(explained.with_factors.value, 0),
            names=_factors(view),
        )


def _factors(view: View) -> tuple[str, ...]:
    return (*view.model.factors, *view.model.quantities, *(factor.name for factor in view.model.held))


def _weighting(exams: Exams, found: ExamWeights | None) -> Iterator[Message]:
    if found is None:
        return
    least, *_, most = sorted(zip(found.alone, exams.names, strict=True), key=lambda pair: pair[0].value)
    yield msg(
        "Taken alone, the exams explain from {low:.0%} (“{least}”) to {high:.0%} (“{most}”).",
        least=least[1],
        low=max(least[0].value, 0),
        most=most[1],
        high=max(most[0].value, 0),
    )
    best, plain = max(found.best_sum.value, 0), max(found.plain_sum.value, 0)
    if found.gain.value > found.gain.margin:
        yield msg(
            "The best weights explain {best:.1%}, clearly more than the plain sum’s {plain:.1%}. “{exam}” "
            "deserves the most weight.",
            best=best,
            plain=plain,
            exam=exams.names[int(np.abs(found.weights).argmax())],
        )
    else:
        yield msg(
            "Weighting the exams gains nothing clear: the best weights explain {best:.1%}, and the plain "
            "sum {plain:.1%}.",
            best=best,
            plain=plain,
        )


def _reliability(view: View, exams: Exams) -> Iterator[Message]:
    sentence = msg(
        "By the exams’ agreement, their sum has a reliability of {value:.2f} (95% interval {low:.2f} to "
        "{high:.2f}), or more if they test different things.",
        value=max(exams.reliability, 0),
        low=max(exams.low, 0),
        high=max(exams.high, 0),
    )
    if view.block.latent is None or not exams.is_sum:
        yield sentence
    else:
        yield msg(
            "{sentence} The curves use {used:.2f}.", sentence=sentence, used=view.block.latent.reliability
        )


def _actions(view: View, exams: Exams | None) -> Iterator[Answer]:
    """Only a whole result can be fitted again."""
    latent, model = view.block.latent, view.model
    if exams is None or not exams.is_sum or latent is None or model.applied or model.people is None:
        return
    value = round(exams.reliability, 2)
    if value >= _LEAST_RELIABILITY and abs(value - latent.reliability) > 0.005:
        label = msg("Use the estimated reliability, {value:.2f}", value=value)
        yield Answer(label, {"reliability": value, "error_ratio": None})


def _rows(view: View, explained: Explained) -> Iterator[tuple[Text, Share]]:
    yield view.model.input, explained.by_input
    if explained.weights is not None and view.model.exams is not None:
        yield from zip(view.model.exams.names, explained.weights.alone, strict=True)
        if not view.model.exams.is_sum:
            yield msg("Plain sum of the exams"), explained.weights.plain_sum
        yield msg("Exams with the best weights"), explained.weights.best_sum
    if explained.with_factors is not None:
        yield msg("{input} + {names}", input=view.model.input, names=_factors(view)), explained.with_factors


def _chart(view: View, rows: list[tuple[Text, Share]]) -> Chart:
    shares = np.maximum([share.value for _, share in rows], 0)
    texts = [msg("{share:.0%}", share=share) for share in shares.tolist()]
    return Chart(
        "explained",
        msg("What explains results"),
        Axis(
            msg("Share of the differences in “{outcome}”", outcome=view.block.name),
            format=".0%",
            limits=(0, 1),
        ),
        Axis("", tuple(label for label, _ in rows)),
        (Bars(shares, link=RowLink("explained", np.arange(len(rows))), texts=texts),),
        msg(
            "Each student’s result is forecast from the other students. A perfect forecast would explain "
            "100%."
        ),
        "explained",
    )


def _table(view: View, explained: Explained, rows: list[tuple[Text, Share]]) -> ResultTable:
    shares, margins = np.array([(share.value, share.margin) for _, share in rows]).T
    columns: tuple[ResultColumn, ...] = (
        ResultColumn("source", msg("What is known"), [label for label, _ in rows]),
        ResultColumn("share", msg("Explains"), shares, ".1%"),
        ResultColumn("share_margin", msg("± (95%)"), margins, ".1%"),
    )
    found = explained.weights
    # Weights that cancel out have no scale.
    if found is not None and abs(found.weights.sum()) > Z_95 * np.linalg.norm(found.errors) / 2:
        weights, spreads = np.full((2, len(rows)), np.nan)
        own, unit = slice(1, 1 + len(found.weights)), found.weights.mean()
        weights[own], spreads[own] = found.weights / unit, Z_95 * found.errors / abs(unit)
        meaning = msg("What to multiply the exam’s score by. In the plain sum, every weight is 1.")
        columns += (
            ResultColumn("weight", msg("Best weight"), weights, ".2f", help=meaning),
            ResultColumn("weight_margin", msg("± (95%)"), spreads, ".2f"),
        )
    return ResultTable("explained", msg("What explains results"), columns)
