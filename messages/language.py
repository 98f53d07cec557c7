"""Turns messages and numbers into English or Russian text."""

import ctypes
import gettext
import os
import re
import string
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from numbers import Integral, Real
from typing import Any, cast

from messages.message import LONGEST_LIST, OMITTED, Message, Text, plural
from resources import FOLDER

# A format for numbers of unlike sizes. Unlike Python's, it keeps every whole digit and has no exponent.
FOUR_DIGITS = ",.4g"
_MOST_DECIMALS = 20
_WINDOWS_RUSSIAN = 0x19
_SIGN_OF_ZERO = re.compile(r"^[-+](?=[0.%]+$)", re.MULTILINE)
# Follows a value such as «руб.», whose full stop can end the sentence too. No text holds this character.
_AFTER_STOP = "\uffff"


@dataclass(frozen=True)
class Language:
    """Call it on a `Text` to get a string."""

    code: str
    name: str
    plural_rule: str
    decimal_mark: str
    thousands_mark: str
    longest_list: int = 8

    @property
    def unabridged(self) -> "Language":
        """For a page with room, where a list is cut short only if it runs to hundreds."""
        return replace(self, longest_list=LONGEST_LIST)

    def __call__(self, text: Text) -> str:
        if isinstance(text, str):
            return text
        filled = _Formatter(self).vformat(self._template(text), (), dict(text.values))
        return filled.replace(f"{_AFTER_STOP}.", "").replace(_AFTER_STOP, "")

    def number(self, value: float, spec: str = "") -> str:
        """Format by a Python format spec. With none, a fraction shows up to six significant digits."""
        if isinstance(value, Integral) and spec in ("", ","):
            return self._localised(format(int(value), spec))
        return self.numbers([float(value)], spec)[0]

    def numbers(self, values: Iterable[float], spec: str) -> list[str]:
        """Many at once, which is several times quicker than one by one."""
        if spec.endswith(FOUR_DIGITS):
            sign = spec.removesuffix(FOUR_DIGITS)
            digits = (format(value, f"{sign},.{decimals_for_four_digits(value)}f") for value in values)
        else:
            digits = (format(value, spec) if spec else _plain_digits(value) for value in values)
        return self._localised("\n".join(digits)).splitlines()

    def _localised(self, digits: str) -> str:
        marks = {ord("."): self.decimal_mark, ord(","): self.thousands_mark, ord("-"): "−"}
        return _SIGN_OF_ZERO.sub("", digits).translate(marks)

    def _template(self, message: Message) -> str:
        english = (message.text, message.plural_text) if message.plural_text else (message.text,)
        translated = _catalogue(self.code).get(message.text)
        forms = translated if translated and (len(translated) > 1) == (len(english) > 1) else english
        if len(forms) == 1:
            return forms[0]
        rule = self.plural_rule if forms is translated else LANGUAGES["en"].plural_rule
        count: Any = dict(message.values)["count"]
        return forms[_plural_function(rule)(int(count))]


LANGUAGES = {
    "en": Language("en", "English", "n != 1", ".", ","),
    "ru": Language(
        "ru",
        "Русский",
        "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2",
        ",",
        "\u00a0",
    ),
}


def decimals_for_four_digits(value: float) -> int:
    """Without zeros at the end."""
    return min(len(f"{Decimal(f'{value:.4g}'):f}".partition(".")[2]), _MOST_DECIMALS)


def _plain_digits(value: float) -> str:
    """Readers do not know 6.4e−05, so an exponent is left for numbers that no table should hold."""
    if 1e-12 < abs(value) < 1e-4:
        return f"{Decimal(f'{value:.3g}'):f}"
    return format(value, ".6g" if abs(value) < 1e5 else ",.0f")


def system_language() -> Language:
    if sys.platform == "win32":
        russian = ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == _WINDOWS_RUSSIAN
    else:
        names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
        russian = next(filter(None, names), "").startswith("ru")
    return LANGUAGES["ru" if russian else "en"]


class _Formatter(string.Formatter):
    def __init__(self, language: Language) -> None:
        self.language = language

    def get_field(self, field_name: str, args: Any, kwargs: Any) -> tuple[Any, str]:
        # Templates also come from saved workbooks, so a field is a name and never an attribute path.
        return kwargs[field_name], field_name

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, tuple):
            return self._listing(value, format_spec)
        if isinstance(value, Real):
            return self.language.number(value, format_spec)  # type: ignore[arg-type]
        text = self.language(value)
        return text + _AFTER_STOP if text.endswith(".") else text

    def _listing(self, items: tuple[Any, ...], format_spec: str) -> str:
        longest = self.language.longest_list
        count = len(items)
        if items and isinstance(items[-1], Message) and items[-1].text == OMITTED:
            count, items = count - 1 + cast(int, dict(items[-1].values)["count"]), items[:-1]
        shown = items if count <= longest else items[: longest - 2]
        texts = [self.format_field(item, format_spec) for item in shown]
        text = ("; " if any("," in each for each in texts) else ", ").join(texts)
        if len(shown) == count:
            return text
        rest = count - len(shown)
        return self.language(
            plural("{items} and {count:,} other", "{items} and {count:,} others", count=rest, items=text)
        )


@cache
def _plural_function(rule: str) -> Callable[[int], int]:
    return gettext.c2py(rule)


@cache
def _catalogue(code: str) -> dict[str, tuple[str, ...]]:
    """Obsolete entries count too: they are sentences that a workbook of an earlier release may hold."""
    paths = sorted((FOLDER / "translations" / code).glob("*.po"))
    if not paths:
        return {}
    import polib

    return {
        entry.msgid: tuple(text for _, text in sorted(entry.msgstr_plural.items())) or (entry.msgstr,)
        for path in paths
        for entry in polib.pofile(str(path), encoding="utf-8")
    }
