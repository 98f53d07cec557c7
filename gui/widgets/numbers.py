"""Numbers as people type them into the window, and as Excel takes them from it."""

import math
from dataclasses import replace
from decimal import Decimal

from PySide6.QtCore import QLocale

from gui.widgets.look import look
from messages import Language
from tables.typed_numbers import typed_number


def parse_number(text: str) -> float | None:
    return typed_number(text, comma_groups=look().language.thousands_mark == ",")


def typed_form(number: float | None) -> str:
    if number is None or math.isnan(number):
        return ""
    digits = f"{number:.12g}"
    if "e" in digits and 1e-12 < abs(number) < 1e15:
        digits = f"{Decimal(digits):f}"
    return digits.replace(".", look().language.decimal_mark)


def clipboard_language() -> Language:
    """Excel reads pasted numbers by the system's region: with another decimal mark, 12.5 becomes a date."""
    mark = QLocale.system().decimalPoint()
    return replace(look().language, decimal_mark=mark, thousands_mark="\u00a0")
