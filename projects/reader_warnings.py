"""Which of a result's notices a document's reader is told."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from messages import Notice, msg, plural
from projects.open_questions import QUESTION_CODES, assumptions

# They ask the operator to look at a file, and leave the numbers as they are.
_ABOUT_HANDLING = frozenset(
    ("added_rows", "edited_sheet", "guessed_encoding", "no_header", "source_not_used", "unused_grid_columns")
)
_NOT_USED = msg("Some rows of the source data were not used.")
_MISREAD = msg("Some values of the source data could not be read with certainty.")
_ADDRESSES = ("cell", "cells", "row")
# Format 1 stored these with cells and advice for the operator, and with no text for readers.
_IN_FORMAT_1 = {
    **dict.fromkeys(("other_table", "table_beside", "rows_above_header", "unlabelled_rows"), _NOT_USED),
    **dict.fromkeys(("ambiguous_number", "short_rows", "uncalculated_formulas"), _MISREAD),
    "cut_off": msg("The source data end in the middle of a row, so they may be incomplete."),
    "false_zeros": msg("Zeros that fill a whole row or period are counted as missing values."),
    "far_values": msg("Values far from all the others were left out."),
    "suspect_values": msg("Some values are many times off their other periods, and may be typos."),
    "unlisted_answers": msg("Some answers could not be read, and count as skipped."),
}


def for_readers(notices: Sequence[Notice], *, quoting: bool = True) -> tuple[Notice, ...]:
    """Without `quoting`, the open questions are told with no name from the data."""
    told = (_reworded(each) for each in notices if each.code not in (*_ABOUT_HANDLING, *QUESTION_CODES))
    assumed = (Notice("assumed", text, "warning", text) for text in assumptions(notices, quoting=quoting))
    return (*assumed, *(each for each in told if each.severity == "warning"))


def _reworded(notice: Notice) -> Notice:
    if notice.code == "edited_cells":
        text = plural(
            "{count:,} value was changed by the report’s author, and differs from the source data.",
            "{count:,} values were changed by the report’s author, and differ from the source data.",
            count=cast(int, dict(notice.text.values)["count"]),
        )
        return replace(notice, for_readers=text)
    if notice.for_readers is None and any(name in _ADDRESSES for name, _ in notice.text.values):
        return replace(notice, for_readers=_IN_FORMAT_1.get(notice.code))
    return notice
