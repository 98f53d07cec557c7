"""Phrases that the index's sentences share."""

import re

import numpy as np

from algorithms.arrays import Floats
from analyses.index.report.view import View
from messages import Message, Text, msg
from messages.language import FOUR_DIGITS
from reports.report import Coded, ResultColumn

_MOST_DECIMALS = 20


def when(view: View, period: int) -> Message:
    name = view.model.data.periods[period]
    if _is_undated(view):
        return msg("in these data")
    return msg("in {year}", year=name) if _is_year(name) else msg("in the period “{period}”", period=name)


def since(view: View, period: int) -> Message:
    name = view.model.data.periods[period]
    return msg("since {year}", year=name) if _is_year(name) else msg("since “{period}”", period=name)


def points(view: View, number: float) -> Message:
    """A value of the index, with the digits that its scale calls for."""
    return msg("{points:.1f}", points=number) if view.digits == 1 else msg("{points:.3f}", points=number)


def signed_points(view: View, number: float) -> Message:
    return msg("{points:+.1f}", points=number) if view.digits == 1 else msg("{points:+.3f}", points=number)


def with_level(view: View, indicator: int, *, good: bool) -> Message:
    """An indicator as a strength or a weakness, which says which way it lies: "low crime"."""
    row, name = view.model.formula.indicators[indicator], view.short_names[indicator]
    if row.direction == "optimum":
        near = msg("“{name}” near its optimum", name=name)
        return near if good else msg("“{name}” far from its optimum", name=name)
    high = (row.direction == "higher") == (good == (view.model.formula.weights[indicator] >= 0))
    return msg("high “{name}”", name=name) if high else msg("low “{name}”", name=name)


def indicator_labels(view: View, *, short: bool = False) -> tuple[Text, ...]:
    """For wherever an indicator's values stand beside its name."""
    formula = view.model.formula
    return tuple(
        msg("{name}, per {per:,.0f}", name=name, per=per)
        if row.divide_by and (per := row.per or 1) > 1
        else name
        for row, name in zip(formula.indicators, view.short_names if short else formula.names, strict=True)
    )


def indicator_column(view: View) -> ResultColumn:
    names = view.model.formula.names
    return ResultColumn(
        "indicator", msg("Indicator"), Coded(np.arange(len(names)), indicator_labels(view), names)
    )


def value_format(values: Floats, *, mixed: bool = True) -> str:
    """For a column in the indicators' own units, `mixed` if of several. It never needs an exponent."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    least = float(sizes.min(initial=np.inf))
    if least < 1e-4 and not mixed:
        return f",.{min(2 - int(np.floor(np.log10(least))), _MOST_DECIMALS)}f"
    most = 2 if least < 100 else 1 if least < 1000 else 0
    decimals = next((each for each in range(most) if np.allclose(sizes, sizes.round(each), 1e-12, 0)), most)
    # Among values of unlike sizes, the decimals that the small ones need would pad the large ones.
    unlike = least < 0.1 or (decimals and sizes.max() >= 100 * least)
    return FOUR_DIGITS if mixed and unlike else f",.{4 if least < 0.1 else decimals}f"


def amount(number: float, *, signed: bool = False) -> Message:
    """A value in an indicator's own units, in a sentence: about four digits, and no exponent."""
    number = float(number if abs(number) >= 1000 else f"{number:.4g}")
    if 0 < abs(number) < 1e-4:
        text = msg("{millionths} millionths", millionths=number * 1e6)
    else:
        text = msg("{number:,.0f}", number=number) if abs(number) >= 1000 else msg("{number}", number=number)
    return msg("+{number}", number=text) if signed and number > 0 else text


def at_period(view: View, dated: Message, undated: Message) -> Message:
    """A label that names the period shown, or one that does not where the table has no periods."""
    return undated if _is_undated(view) else dated


def _is_undated(view: View) -> bool:
    return not view.model.period_column and len(view.model.data.periods) == 1


def _is_year(name: str) -> bool:
    return re.fullmatch(r"[12]\d{3}", name) is not None
