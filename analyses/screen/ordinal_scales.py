"""Recognises the usual English and Russian answer scales, and answers that state an amount."""

import re
from collections.abc import Sequence
from functools import cache

from tables.name_keys import folded
from tables.typed_numbers import matched_number

_NONE = "never|none|no|not at all|никогда|нет|ни разу|не курю|не пью|не употребляю|не занимаюсь"
# Each scale runs from least to most. "/" parts its steps, and "|" the wordings of one step.
_SCALES = (
    """no|n|false|нет|ложь / rather no|probably not|скорее нет|скорее нет чем да
    / maybe|partly|sometimes|иногда|частично|отчасти|возможно|не всегда
    / rather yes|probably yes|скорее да|скорее да чем нет / yes|y|true|да|истина|есть""",
    _NONE
    + """ / almost never|hardly ever|very rarely|почти никогда|очень редко|крайне редко
    / rarely|seldom|редко / occasionally|изредка
    / sometimes|several|several days|some of the time|иногда|время от времени|периодически|несколько дней
    / often|frequently|fairly often|more than half the days|часто|довольно часто
    / usually|regularly|most|most days|most of the time|обычно|регулярно / very often|очень часто
    / almost always|nearly every day|almost every day|почти всегда|почти каждый день
    / always|all the time|constantly|daily|every day|всегда|постоянно|ежедневно|каждый день""",
    """strongly disagree|completely disagree|полностью не согласен|совершенно не согласен
    |совсем не согласен|категорически не согласен|абсолютно не согласен / disagree|не согласен
    / somewhat disagree|slightly disagree|скорее не согласен
    / neutral|neither|neither agree nor disagree|undecided|нейтрально|ни то ни другое
    / somewhat agree|slightly agree|скорее согласен / agree|согласен
    / strongly agree|completely agree|полностью согласен|совершенно согласен|абсолютно согласен""",
    """very poor|very bad|terrible|очень плохо|очень плохое|очень плохие
    / poor|bad|unsatisfactory|плохо|плохое|плохие|неудовлетворительно|неудовлетворительное|неуд
    / fair|average|satisfactory|ok|удовлетворительно|удовлетворительное|удовлетворительные|удовл|средне
    |среднее|нормально / good|хорошо|хорошее|хорошие|хор / very good|vgood|очень хорошо|очень хорошее
    / excellent|отлично|отличное|отличные|отл""",
    """very dissatisfied|совсем не удовлетворен|полностью не удовлетворен
    / dissatisfied|не удовлетворен|недоволен / somewhat dissatisfied|скорее не удовлетворен
    / neutral|нейтрально / somewhat satisfied|скорее удовлетворен / satisfied|удовлетворен|доволен
    / very satisfied|полностью удовлетворен|очень доволен""",
    """none|not at all|нет|отсутствует|совсем нет / very low|очень низкий|очень низкая
    / low|mild|slightly|a little|низкий|низкая|низкое|слабо|немного / below average|ниже среднего
    / medium|moderate|moderately|average|средний|средняя|среднее|умеренно|умеренный|умеренная
    / above average|выше среднего / high|severe|very|a lot|высокий|высокая|высокое|сильно
    / very high|extremely|очень высокий|очень высокая|очень сильно""",
    """none|нет / primary|начальное / 8th grade / 9 11th grade|some high school|неполное среднее
    |основное общее
    / high school|secondary|среднее|среднее общее / vocational|среднее специальное
    |среднее профессиональное
    / some college|неполное высшее|незаконченное высшее|неоконченное высшее
    / college grad|college|bachelor|higher|university|высшее|бакалавриат / master|магистратура
    / doctorate|phd|ученая степень""",
    "fail|failed|незачет|не зачтено|не сдал / pass|passed|зачет|зачтено|сдал",
)
_NO_ANSWER = frozenset(
    """don t know|dont know|do not know|not sure|no answer|refused|prefer not to say|not applicable|n a|na
    |не знаю|затрудняюсь|затрудняюсь ответить|нет ответа|без ответа|отказ|отказ от ответа|не помню""".replace(
        "\n    ", ""
    ).split("|")
)
_NUMBER = re.compile(r"\d+(?:[ \u00a0]\d{3}\b)*(?:[.,]\d+)?")
_CODE = re.compile(r"^\s*\w[).:]\s+|^\s*\d+\s*[-–—=]\s*(?=[^\W\d])")
_MORE = re.compile(r"\+|>|≥|\b(?:more|over|above|более|больше|свыше|старше|чаще)\b")
_LESS = re.compile(r"<|≤|\b(?:less|under|below|fewer|менее|меньше|младше|реже)\b|^(?:до|up to)\b")
_COUNTS = (
    (r"\b(?:several|few|несколько)\b", 3.0),
    (r"\btwice\b", 2.0),
    (r"\b(?:once|every|daily|weekly|monthly|раз|кажд\w+|еже\w+)\b", 1.0),
)
_RATE = r"(?:\b(?:a|per|every|each|в|кажд\w+) |/)"
# Answers in different units of one family are brought to a common unit: times a year, then hours.
_UNITS = (
    (
        (_RATE + "(?:day|день|сутки)|daily|ежедневно", 365.0),
        (_RATE + "(?:week|недел)|weekly|еженедельно", 52.0),
        (_RATE + "(?:month|месяц)|monthly|ежемесячно", 12.0),
        (_RATE + "(?:year|год)|ежегодно", 1.0),
    ),
    (
        (r"\d ?(?:min|мин)", 1 / 60),
        (r"\d ?(?:h|ч)", 1.0),
        (r"\d ?(?:day|дн|день|сут)", 24.0),
        (r"\d ?(?:week|нед)", 168.0),
        (r"\d ?(?:month|мес)", 730.0),
        (r"\d ?(?:year|год|лет)", 8760.0),
    ),
)
# Two numbers must be the ends of a band: "23:30" and "once in 2 weeks" state no plain amount.
_BAND = re.compile(r"\d ?(?:[-–—]|to|or|до|или) ?\d")
_INTERVAL = re.compile(r"\b(?:in|every|в|кажд\w+) \d")


def answer_key(answer: str) -> str:
    """As `folded`, and also without underscores, repeated spaces or a closing full stop."""
    return " ".join(folded(answer).replace("_", " ").split()).rstrip(".")


def is_no_answer(answer: str) -> bool:
    return _wording(answer) in _NO_ANSWER


def is_open_ended(answer: str) -> bool:
    """Such as "5 or more", which can stand among plain numbers."""
    key = answer_key(answer)
    return bool(_NUMBER.search(key) and (_MORE.search(key) or _LESS.search(key)))


def answer_ranks(answers: Sequence[str]) -> list[float] | None:
    """A number for each answer that puts them in order, if all belong to one known scale."""
    return stock_ranks(answers) or amounts(answers)


def stock_ranks(answers: Sequence[str]) -> list[float] | None:
    """The same, if all are stock phrases such as "never" or "agree"."""
    wordings = [_wording(answer) for answer in answers]
    for scale in _steps():
        if all(wording in scale for wording in wordings):
            return [scale[wording] for wording in wordings]
    return None


def usual_order(answers: Sequence[str]) -> tuple[str, ...]:
    """One answer for each step, from least to most; empty if the scale is not known."""
    given = [answer for answer in answers if not is_no_answer(answer)]
    ranks = answer_ranks(given)
    if ranks is None:
        return ()
    steps = dict(zip(reversed(ranks), reversed(given), strict=True))
    return tuple(steps[rank] for rank in sorted(steps))


def amounts(answers: Sequence[str]) -> list[float] | None:
    """The amount that each answer states, such as 1.5 for "1–2 hours", if every one states some."""
    keys = [answer_key(answer) for answer in answers]
    values = []
    for key in keys:
        value = _amount(key)
        if value is None:
            return None
        values.append(value)
    for family in _UNITS:
        units = [next((size for words, size in family if re.search(words, key)), 0.0) for key in keys]
        if len(set(units) - {0.0}) > 1:
            if any(value and not unit for value, unit in zip(values, units, strict=True)):
                return None
            values = [value * unit for value, unit in zip(values, units, strict=True)]
    return values


def _amount(key: str) -> float | None:
    if key in _NONE.split("|"):
        return 0.0
    numbers = list(map(matched_number, _NUMBER.findall(key)))
    if numbers and key[0] in "-−":
        numbers[0] *= -1
    numbers = numbers or [count for words, count in _COUNTS if re.search(words, key)][:1]
    if len(numbers) != (2 if _BAND.search(key) else 1) or _INTERVAL.search(key) or max(numbers) > 1e15:
        return None
    side = bool(_MORE.search(key)) - bool(_LESS.search(key)) if len(numbers) == 1 else 0
    if re.search(r"\b(?:не|no|not) (?:более|больше|менее|меньше|more|less)\b", key):
        side = -side
    return sum(numbers) / len(numbers) + side * min(0.5, abs(numbers[0]) / 4 or 0.5)


def _wording(answer: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", answer_key(_CODE.sub("", answer))))
    return re.sub(r"\b(согласен|удовлетворен)(?: а| на|а)\b", r"\1", words.replace("согласна", "согласен"))


@cache
def _steps() -> tuple[dict[str, float], ...]:
    return tuple(
        {
            " ".join(wording.split()): float(rank)
            for rank, step in enumerate(scale.split("/"))
            for wording in step.split("|")
        }
        for scale in _SCALES
    )
