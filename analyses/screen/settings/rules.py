"""Always-invite rules: answers that put a person first in the list, whatever the model says."""

from dataclasses import dataclass
from typing import Any, Literal

from analyses.options import Choice, OneColumn, Words, option
from analyses.screen.ordinal_scales import usual_order
from messages import msg
from tables.table import Table

_MOST_ANSWERS = 30


def _answers(table: Table, settings: Any) -> tuple[str, ...]:
    """The answers to the rules' questions, each from the lowest up, as "or a higher one" reads them."""
    orders = {row.column: row.order for row in settings.scheme or ()}
    answers: list[str] = []
    for rule in settings.rules or ():
        column = table.find(rule.column or "")
        if column is not None and len(column.labels.names) <= _MOST_ANSWERS:
            names = column.labels.names
            answers += (*(orders.get(column.name) or usual_order(names)), *names)
    return tuple(dict.fromkeys(answers))


@dataclass(frozen=True)
class RuleRow:
    column: str | None = option(None, OneColumn(), msg("Question"))
    answer: str = option("", Words(_answers), msg("Answer"))
    reach: Literal["exact", "higher", "lower"] = option(
        "exact",
        Choice(
            {
                "exact": msg("This answer only"),
                "higher": msg("This answer or a higher one"),
                "lower": msg("This answer or a lower one"),
            }
        ),
        msg("Invite for"),
        msg("Among ordered text answers, a later answer counts as higher."),
    )
