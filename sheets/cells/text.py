"""What the text of one cell says, before its column is taken into account."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Final, NamedTuple

from sheets.cells.periods import MONTH_NAME, period_of
from tables.name_keys import single_spaced, without_marks

# A cell's form. The order matters: ranges of forms are tested with comparisons.
EMPTY: Final = 0
MISSING: Final = 1  # "-", "n/a", an Excel error
EXACT: Final = 2  # a numeric cell, or a whole number as text
POINT: Final = 3  # "1.5", "1,234.5": shows that the point is the decimal mark
COMMA: Final = 4
UNSURE_POINT: Final = 5  # "1.234": the value is held as 1.234 until the column decides
UNSURE_COMMA: Final = 6
CODE: Final = 7  # "007", or more digits than a float holds
BAND: Final = 8
PERIOD: Final = 9  # "2019/20", a date
NO_VALUE: Final = 10  # "Reporter", "нет": missing among numbers, but an answer among words
WORD: Final = 11

FLOAT_DIGITS = 15
_LONGEST_VALUE, _LONGEST_MARK = 60, 16

_MISSING = re.compile(
    r"[-–—‒―.…_?:]+|n/?a|\(n/a\)|n\.a\.?|n/d|n\.d\.?|nan|null|<na>|\\n|\[[a-z]{1,3}\]|no data|not available"
    # Stata's ".a", and Eurostat's colon with its flags.
    r"|\.[a-z]|: ?(?:[a-z]{1,4}|[a-z]{0,4}@c)"
    r"|н[/.\\] ?д\.?|нет данных|нет сведений"
    r"|#(?:n/a|н/д|nv|div/0!|дел/0!|(?:value|ref|num|null|spill|calc|знач|ссылка|число|пусто|wert)!"
    r"|(?:name|имя)\?|#+)"
)
_NO_VALUE = re.compile(
    r"none|нет|нд|x|х|×|\*+|nr|n/r|reporter|unranked|not ranked|not applicable|missing|unknown|tbd"
    r"|abs|absent|неявка|не явил(?:ся|ась)|н|н/б|н/я|н/а|вне рейтинга|не участвовал[аи]?"
)
_PLAIN_CHARACTERS = str.maketrans({"−": "-", "‑": "-", "’": "'", "\u200b": None, "\ufeff": None})
# Full-width digits and signs, which East Asian keyboards type.
_PLAIN_CHARACTERS |= {0xFEE0 + code: chr(code) for code in range(0x21, 0x7F)}
_UNUSUAL = re.compile(f"[{''.join(map(chr, _PLAIN_CHARACTERS))}]")
_CURRENCY = r"(?:us ?)?\$|[€£¥₽₸₴]|usd|eur|rub"
_DIGITS = r"[0-9](?:[0-9.,']| (?=[0-9]{3}))*|[.,][0-9]+"
# A digit set apart after a fraction, as in "96,9 2", is a footnote's number.
_NUMBER = re.compile(
    rf"(?:[=#№~≈'] ?)?(?P<sign>[-–+]?) ?(?P<currency>{_CURRENCY})? ?(?P<late_sign>-?)"
    rf"(?P<digits>{_DIGITS})(?P<power>e[-+]?[0-9]{{1,3}})?"
    rf"(?: ?=|(?:(?<=[.,]\d)|(?<=[.,]\d\d)) \d|st|nd|rd|th|-?(?:й|е|я|ое|ый|ой|ий)"
    rf"|(?P<unit> ?(?:[%‰°]|{_CURRENCY}|k|m|bn|kg|cm|km|pts|кг|см|км|г\.|р\.|б\.|руб\.?|тыс\.?|млн\.?)"
    r"|(?: [^\W\d_][^\s\d]{0,19}){1,3}(?: [$€₽])?))?"
)
_GROUPED = re.compile(r"([1-9][0-9]{0,2}(?:([ ',.])[0-9]{3})(?:\2[0-9]{3})*)(?:(?!\2)([.,])([0-9]+))?")
_UNGROUPED = re.compile(r"([0-9]*)(?:([.,])([0-9]*))?")
_END = rf"-?(?:{_DIGITS})"
_BETWEEN = re.compile(rf"(?:=|от )?({_END})%? ?(?:[-–—‒]|to|до) ?({_END})(?: ?%| [^\W\d_]+\.?)?")
_ABOVE = re.compile(
    rf"({_END}) ?(?:\+|or more|and over|and above|и более|и выше|и старше)"
    rf"|(?:>=?|≥|over|above|more(?: than)?|более|свыше) ?({_END})%?"
)
_BELOW = re.compile(
    rf"({_END}) (?:or less|or fewer|и менее)|(?:<=?|≤|under|below|less than|менее|до|top|топ)[- ]?({_END})%?"
)
_FIGURES = "0123456789"
# Most texts are names, which their first letters give away.
_MAY_BE_VALUE = re.compile(
    r"[^a-zа-яё]|us|eur|rub|от |до|over|above|more|under|below|less|top|топ|более|свыше|менее"
    r"|fy|ay|yr|year|год|за|в |на |q\d|i[iv ]"
    rf"|(?:{MONTH_NAME})\.? (?:\d\d?, )?(?:19|20)\d\d\b"
)
# Joins texts that are handled as one. It is rarely typed, and printable, so spacing is quick to check.
_JOINT = "}"
# What can follow a word such as "n/a" is a footnote mark, which starts with no letter.
_MAY_SAY_MORE = re.compile(
    rf"{_JOINT}(?={_MAY_BE_VALUE.pattern}|(?:{_MISSING.pattern}|{_NO_VALUE.pattern})(?![a-zа-яё]))"
)


class ParsedText(NamedTuple):
    form: int
    value: float = math.nan
    # What follows or precedes the number: "%", "баллов", "$".
    unit: str = ""


_A_WORD = ParsedText(WORD)


def read_text(text: str) -> ParsedText:
    return _read_plain(_plain(text))


def read_texts(texts: Sequence[str]) -> Iterator[ParsedText]:
    return map(_read_plain, in_bulk(_plain, texts))


def may_say_more(texts: Sequence[str]) -> list[int]:
    """The positions of the texts that are worth reading. All others are words."""
    whole = _plain(_JOINT.join(["", *texts, ""]))
    if whole.count(_JOINT) > len(texts) + 1:
        return list(range(len(texts)))
    runs = _MAY_SAY_MORE.split(whole)[:-1]
    return list(accumulate((run.count(_JOINT) + 1 for run in runs), initial=-1))[1:]


def in_bulk(tidy: Callable[[str], str], texts: Sequence[str]) -> list[str]:
    """One call for many texts, of a function that changes only characters and spacing, and trims the ends."""
    parts = tidy(_JOINT.join(texts)).split(_JOINT)
    return list(map(str.strip, parts) if len(parts) == len(texts) else map(tidy, texts))


def _read_plain(text: str) -> ParsedText:
    if not text:
        return ParsedText(EMPTY)
    if len(text) > _LONGEST_VALUE:
        return _A_WORD
    if text[0] in _FIGURES and text[-1] in _FIGURES and (digits := _digits(text)):
        return ParsedText(digits[0], float(digits[1]))
    if not _MAY_BE_VALUE.match(text):
        is_name = len(text) > _LONGEST_MARK or text[-1] in _FIGURES
        return _A_WORD if is_name else _without_value(without_marks(text))
    text = without_marks(text)
    number = _number(text)
    # "5 or more" would pass for a number with a unit.
    if number and " " not in number.unit:
        return number
    if period_of(text) or period_of(text, month_first=True):
        return ParsedText(PERIOD)
    return ParsedText(BAND) if band_ends(text) else number or _without_value(text)


def band_ends(text: str) -> tuple[ParsedText, ParsedText] | None:
    """The two ends of "201–250", "601+" or "<5". An open end is infinite."""
    text = without_marks(_plain(text))
    if found := _BETWEEN.fullmatch(text):
        low, high = _number(found[1]), _number(found[2])
        if not low or not high or CODE in (low.form, high.form):
            return None
        ordered = low.value <= high.value * (1000 if high.form >= UNSURE_POINT else 1)
        return (low, high) if ordered else None
    if (found := _ABOVE.fullmatch(text)) and (end := _number(found[1] or found[2])):
        return end, ParsedText(EXACT, math.inf)
    if (found := _BELOW.fullmatch(text)) and (end := _number(found[1] or found[2])):
        return ParsedText(EXACT, -math.inf), end
    return None


def _plain(text: str) -> str:
    if not text.isascii() and _UNUSUAL.search(text):
        text = text.translate(_PLAIN_CHARACTERS)
    return single_spaced(text.lower())


def _without_value(text: str) -> ParsedText:
    if _MISSING.fullmatch(text):
        return ParsedText(MISSING)
    return ParsedText(NO_VALUE) if _NO_VALUE.fullmatch(text) else _A_WORD


def _number(text: str) -> ParsedText | None:
    # Accountants write a negative number in brackets.
    bracketed = text.startswith("(") and text.endswith(")") and not any(map(str.isalpha, text))
    found = _NUMBER.fullmatch(text[1:-1] if bracketed else text)
    digits = _digits(found["digits"]) if found else None
    if not found or not digits:
        return None
    form, plain = digits
    value = float(plain + (found["power"] or ""))
    if not math.isfinite(value):
        return None
    if found["power"] and form in (UNSURE_POINT, UNSURE_COMMA):
        form = POINT if form == UNSURE_POINT else COMMA
    negative = bracketed or found["sign"] in ("-", "–") or bool(found["late_sign"])
    unit = f"{found['unit'] or ''} {found['currency'] or ''}".strip()
    return ParsedText(form, -value if negative else value, unit)


def _digits(digits: str) -> tuple[int, str] | None:
    """The form of a run of digits and marks, and the run as Python writes it."""
    if found := _GROUPED.fullmatch(digits):
        whole, group, mark, fraction = found.groups()
        if group in ".," and not mark and whole.count(group) == 1:
            return (UNSURE_POINT if group == "." else UNSURE_COMMA), whole.replace(group, ".")
        mark = mark or {",": ".", ".": ","}.get(group)
        return {".": POINT, ",": COMMA, None: EXACT}[mark], f"{whole.replace(group, '')}.{fraction or 0}"
    if found := _UNGROUPED.fullmatch(digits):
        whole, mark, fraction = found.groups()
        if fraction:
            return (POINT if mark == "." else COMMA), f"{whole}.{fraction}"
        code = len(whole) > FLOAT_DIGITS or (len(whole) > 1 and whole[0] == "0")
        return (CODE if code else EXACT), whole
    return None
