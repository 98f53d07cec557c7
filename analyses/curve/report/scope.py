"""Whom a sentence is about. A document lists the pages' sentences alone, so each must say so itself."""

from analyses.curve.model import Model
from analyses.curve.report.view import View
from messages import Message, Notice, msg

# A shared result carries these where its totals lack somebody. Neither tells how many.
STUDENTS_LEFT_OUT = Notice(
    "students_not_counted", msg("For privacy, the totals of students leave out the smallest groups.")
)
ENTRANTS_LEFT_OUT = Notice(
    "entrants_not_counted", msg("For privacy, the totals of new entrants leave out the smallest groups.")
)


def leaves_out(model: Model, whom: Notice = STUDENTS_LEFT_OUT) -> bool:
    return any(notice.code == whom.code for notice in model.notices)


def of_groups_shown(sentence: Message, is_partial: bool) -> Message:
    """For a sentence that states a total."""
    if not is_partial:
        return sentence
    return msg("{sentence} For privacy, the smallest groups are not counted.", sentence=sentence)


def above_heap(view: View, sentence: Message) -> Message:
    """For a sentence whose figures set the heap aside."""
    if (heap := view.block.forecast.heap) is None:
        return sentence
    return msg("{sentence} This is among results above {floor}.", floor=heap.value, sentence=sentence)


def about_everyone(view: View, sentence: Message) -> Message:
    """For a sentence that is not about the group in focus."""
    if view.focus is None or not view.model.factors:
        return sentence
    return msg("All groups together. {sentence}", sentence=sentence)
