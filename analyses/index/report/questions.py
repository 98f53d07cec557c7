"""The questions that the report asks: those of the fit, and whether money is in current prices."""

from analyses.index.model import Model, chosen
from analyses.index.prepare.yes_or_no import YesOrNo
from analyses.index.quoting import quoted
from analyses.index.report.view import View
from messages import Notice, msg
from reports.report import Answer

_QUESTION = YesOrNo(
    "current_prices",
    "real_growth",
    lambda names: (
        msg("In current prices: {names}", names=names)
        if len(names) == 1
        else msg("All are in current prices")
    ),
    lambda names: (
        msg("Not money, or in constant prices") if len(names) == 1 else msg("None is money in current prices")
    ),
)


def price_notices(view: View) -> list[Notice]:
    names, notices = view.model.formula.names, []
    if view.open_prices:
        growth = tuple(
            msg("{name} ({rate:+.1%})", name=name, rate=float(view.model.growth[names.index(name)]))
            for name in view.open_prices
        )
        text = msg(
            "These grow in nearly every unit, typically by this much a period: {growth}. Is any of them "
            "money in current prices? Merilo cannot tell, and until you say, calls no change real on their "
            "account.",
            growth=growth,
        )
        for_readers = msg(
            "The growth of these may be inflation, so no change is called real on their account: {names}.",
            names=quoted(view.open_prices),
        )
        notices.append(Notice("prices_unknown", text, "warning", for_readers))
    if told := chosen(names, view.in_current_prices):
        text = msg(
            "In current prices: {names}. Inflation moves the index, so no change is called real on their "
            "account. Give them in constant prices to have their growth judged.",
            names=quoted(told),
        )
        notices.append(Notice("current_prices", text))
    return notices


def questions(view: View) -> dict[str, tuple[Answer, ...]]:
    """The answers on offer, by the code of the notice that asks."""
    return _offered_answers(view.model) | _price_answers(view)


def _price_answers(view: View) -> dict[str, tuple[Answer, ...]]:
    answers = _QUESTION.answers(view.open_prices, view.question)
    found = tuple(Answer(label, {field: names}) for label, field, names in answers)
    return {"prices_unknown": found} if found else {}


def _offered_answers(model: Model) -> dict[str, tuple[Answer, ...]]:
    codes = dict.fromkeys(offer.code for offer in model.answers)
    return {
        code: tuple(Answer(offer.label, dict(offer.changes)) for offer in model.answers if offer.code == code)
        for code in codes
    }
