"""Which subjects go better? The outcome columns are compared on the same students."""

from collections.abc import Iterator

import numpy as np

from analyses.curve.report.scope import about_everyone
from analyses.curve.report.section import Section
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.view import View
from messages import Message, msg
from reports.charts import Axis, Bars, Chart, RowLink
from reports.report import Coded, Page, ResultColumn, ResultTable

_MOST_TOLD = 3


def blocks_page(summary: CurveSummary) -> Section | None:
    view = summary.view
    if not view.model.block_gaps or not view.one_scale:
        return None
    sentence, *details = _sentences(view)
    details.append(msg("The data cannot say if teaching or marking is the cause."))
    page = Page(
        "blocks",
        msg("Which subjects go better?"),
        about_everyone(view, sentence),
        tuple(details),
        ("blocks",),
        ("blocks",),
        ticked=not view.model.applied,
    )
    return Section(page, (_chart(view),), (_table(view),))


def _sentences(view: View) -> Iterator[Message]:
    clear = [one for one in view.model.block_gaps if one.gap > one.margin]
    if not clear:
        names = tuple(block.name for block in view.model.blocks)
        yield msg("The same students’ results do not clearly differ between {names}.", names=names)
    for one in clear[:_MOST_TOLD]:
        yield msg(
            "The same students get {gap} more in “{higher}” than in “{lower}” (95% interval {low} to "
            "{high}).",
            higher=view.model.blocks[one.higher].name,
            lower=view.model.blocks[one.lower].name,
            gap=view.size(one.gap),
            low=view.size(one.gap - one.margin),
            high=view.size(one.gap + one.margin),
        )


def _chart(view: View) -> Chart:
    found, blocks = view.model.block_gaps, view.model.blocks
    pairs = tuple(
        msg("“{first}” less “{second}”", first=blocks[one.higher].name, second=blocks[one.lower].name)
        for one in found
    )
    gaps, margins = np.array([(one.gap, one.margin) for one in found]).T
    bars = Bars(gaps, gaps - margins, gaps + margins, RowLink("blocks", np.arange(len(gaps))))
    caption = msg("The mean difference between each student’s own two results, with its 95% interval.")
    return Chart(
        "blocks",
        msg("Results compared"),
        Axis(msg("Difference in result")),
        Axis("", pairs),
        (bars,),
        caption,
        "blocks",
    )


def _table(view: View) -> ResultTable:
    gaps, names, style = (
        view.model.block_gaps,
        [block.name for block in view.model.blocks],
        view.result_format,
    )
    columns = (
        ResultColumn("higher", msg("Higher result"), Coded(np.array([one.higher for one in gaps]), names)),
        ResultColumn("lower", msg("Lower result"), Coded(np.array([one.lower for one in gaps]), names)),
        ResultColumn("gap", msg("Difference"), np.array([one.gap for one in gaps]), style),
        ResultColumn("gap_margin", msg("± (95%)"), np.array([one.margin for one in gaps]), style),
    )
    return ResultTable("blocks", msg("Results compared"), columns)
