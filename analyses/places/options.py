"""The rows of a question's grids: limits on a plan, and saved scenarios."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from analyses.options import Flag, Grid, Number, Words, option
from messages import msg

# A part's name may itself hold signs and semicolons, so only a signed number ends it.
CHANGE = re.compile(r"\s*(.+?)([-+−])\s*([\d.,]+)\s*(?:;\s*|$)", re.DOTALL)


def _with_parts_renamed(changes: str, new_name: Callable[[str], str]) -> str:
    return CHANGE.sub(lambda found: found[0].replace(old := found[1].strip(), new_name(old), 1), changes)


@dataclass(frozen=True)
class PartLimit:
    part: str = option("", Words(), msg("Indicator"))
    locked: bool = option(False, Flag(), msg("Leave as it is"))
    most: float | None = option(None, Number(0, unset=msg("No limit")), msg("Largest gain"))
    cost: float | None = option(None, Number(0, unset=msg("Not stated")), msg("Cost of a point"))


@dataclass(frozen=True)
class Scenario:
    name: str = option("", Words(), msg("Scenario"))
    # Changes, not values, so that a scenario still makes sense in next year's table.
    changes: str = option(
        "", Words(renamed=_with_parts_renamed), msg("Changes"), msg("Such as: Teaching +3; Research +1.5")
    )


def limits_option() -> tuple[PartLimit, ...]:
    return option(
        (),
        Grid(PartLimit, growable=True),
        msg("Limits and costs"),
        msg("Lock or cap what the plan may change. Given costs, it finds the cheapest mix."),
    )


def scenarios_option() -> tuple[Scenario, ...]:
    return option(
        (),
        Grid(Scenario, growable=True, of_columns=False),
        msg("Saved scenarios"),
        msg("Sets of changes to compare side by side."),
    )
