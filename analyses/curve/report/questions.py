"""What the data cannot prove, and so the user is asked: how groups admit, and the pass mark."""

from collections.abc import Iterator

from analyses.curve.report.view import View
from analyses.curve.settings import ADMISSIONS, BETTER
from messages import Notice, msg
from reports.report import Answer

# Pass marks to offer on a scale with this top.
_USUAL_MARKS = {4: (1, 2), 5: (3,), 10: (4, 5, 6), 20: (10,), 100: (40, 50, 60)}


def questions(view: View) -> list[tuple[Notice, tuple[Answer, ...]]]:
    return [*_admission(view), *_pass_mark(view)]


def _admission(view: View) -> Iterator[tuple[Notice, tuple[Answer, ...]]]:
    latent = view.block.latent
    levels = [level for level in view.levels if level.block is view.block and level.drawn.any()]
    if latent is None or len(levels) < 2:
        return
    if latent.admission is None:
        text = msg(
            "An earlier version fitted these curves. It assumed that students sort into groups by ability, "
            "and finds false gaps where groups admit by cut-offs. Repeat the analysis before comparing "
            "groups."
        )
        for_readers = msg(
            "These curves assume that students sort into groups by ability. Under cut-offs, their gaps may "
            "be false."
        )
        yield Notice("admission_assumed", text, "warning", for_readers), ()
    if latent.admission != "unknown" or latent.reading_shift is None or view.model.applied:
        return
    marks = view.block.thirds
    weak, *_, strong = sorted(levels, key=lambda level: marks[level.cell].sum())
    low, high = (view.grid[marks[level.cell, [0, -1]]].tolist() for level in (weak, strong))
    text = msg(
        "How are students admitted to these groups? Most in “{weak}” entered with {weak_low} to "
        "{weak_high}, and most in “{strong}” with {strong_low} to {strong_high}. {evidence} Until you say, "
        "the intervals allow both for cut-offs and for sorting by ability, and a verdict needs both, unless "
        "the "
        "results rule one out.",
        weak=weak.group,
        weak_low=low[0],
        weak_high=low[1],
        strong=strong.group,
        strong_low=high[0],
        strong_high=high[1],
        evidence=msg("The scores show sharp cut-offs between groups.")
        if latent.has_cutoffs
        else msg("The scores show no sharp cut-offs between groups."),
    )
    answers = tuple(
        Answer(label, {"admission": way}) for way, label in ADMISSIONS.items() if way != "unknown"
    )
    for_readers = msg(
        "It was not stated how groups admit, so only differences that hold under any way of admitting are "
        "named."
    )
    yield Notice("admission_unknown", text, "warning", for_readers), answers


def _pass_mark(view: View) -> Iterator[tuple[Notice, tuple[Answer, ...]]]:
    if view.mark is not None or view.yes_no:
        return
    forecast = view.block.forecast
    low, high = forecast.heap.value if forecast.heap else forecast.bounds[0], forecast.bounds[1]
    text = msg(
        "What is the pass mark? Results in “{outcome}” run from {low} to {high}. Set the pass mark to see "
        "how many students may miss it.",
        outcome=view.block.name,
        low=low,
        high=high,
    )
    yield (
        Notice(
            "pass_mark_needed", text, "warning", msg("No pass mark was set, so failures are not counted.")
        ),
        usual_marks(view),
    )


def usual_marks(view: View) -> tuple[Answer, ...]:
    low, high = view.block.forecast.bounds
    usual = next((marks for top, marks in _USUAL_MARKS.items() if 0.6 * top < high <= top and low >= 0), ())
    if view.block.lower_is_better:
        usual = tuple(mark for mark in (0, 1, 2) if low == 0 and mark < high)
    return tuple(Answer(msg("Pass mark {mark}", mark=mark), {"pass_mark": float(mark)}) for mark in usual)


def answers(view: View) -> dict[str, tuple[Answer, ...]]:
    """To the notices of the fit, which only a whole result can repeat."""
    model, found = view.model, dict[str, tuple[Answer, ...]]()
    if model.applied or model.people is None:
        return found
    if any(notice.code == "reversed_scale" for notice in model.notices):
        found["reversed_scale"] = tuple(Answer(BETTER[way], {"better": way}) for way in ("lower", "higher"))
    return found
