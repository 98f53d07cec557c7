"""A single number as a person types it into a field, a flag or an answer."""

import math
import re

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def typed_number(text: str, *, comma_groups: bool = False) -> float | None:
    """None unless the text is a finite number. A comma or a point marks decimals, and spaces group digits.

    With `comma_groups`, as in English, "1,250" is over a thousand, while "1,25" is still a fraction.
    """
    text = "".join(text.split()).replace("−", "-")
    try:
        number = float(text.replace(",", "" if comma_groups and _GROUPED.fullmatch(text) else "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def matched_number(text: str) -> float:
    """For a number that a pattern has picked out of a longer text. NaN if it is not one after all."""
    number = typed_number(text)
    return math.nan if number is None else number
