"""Whether the place of the unit in focus, and its change, exceed the noise."""

import numpy as np

from algorithms.places import cutoffs_among
from analyses.index.report import wording
from analyses.index.report.view import BY_PRICES, BY_ZERO, FELL, FILLED_IN, ROSE, UNMEASURED, View
from analyses.index.report.wording import points, signed_points
from messages import Message, msg
from messages.message import Value


def about_place(view: View) -> list[Message]:
    if view.model.resampling is None:
        return []
    best, worst = (int(place) for place in view.bounds[0, :, view.at, view.profiled])
    if best == worst:
        found = [msg("Noise in the data is too small to change its place.")]
    else:
        found = [
            msg("Allowing for noise, its place is between {best:,} and {worst:,}.", best=best, worst=worst)
        ]
    # A slide may have room for one sentence only, and its title states the fall.
    return [*about_fall(view), *found]


def about_fall(view: View) -> list[Message]:
    since, bounds = fell_since(view), view.bounds[0, :, :, view.profiled]
    if since is not None and bounds[1, since] >= bounds[0, view.at]:
        return [msg("Its likely places then and now overlap, so the fall may be noise.")]
    return []


def about_change(view: View) -> list[Message]:
    if view.moves is None or view.since is None:
        return []
    unit, since = view.profiled, wording.since(view, view.since)
    change, verdict = float(view.moves[unit].sum()), view.verdicts(view.since, view.at)[unit]
    if verdict == FILLED_IN:
        return [msg("Its change {since} cannot be judged: too many values were filled in.", since=since)]
    if verdict == BY_ZERO:
        return [msg("Its change {since} cannot be judged: a 0 may mean “no data”.", since=since)]
    facts: dict[str, Value] = {"since": since, "change": signed_points(view, change)}
    margin, by_prices = (
        points(view, float(view.margins[unit])),
        float(view.by_prices(view.since, view.at)[unit]),
    )
    if verdict == UNMEASURED:
        own = msg(
            "Its index changed by {change} {since}. It takes three periods to tell that from noise.", **facts
        )
    elif verdict == BY_PRICES or round(by_prices, view.digits):
        own = msg(
            "Its index changed by {change} {since}, of which {prices} may be inflation. "
            "The rest is {rest}, against noise of ±{margin}.",
            prices=signed_points(view, by_prices),
            # From the rounded figures, so that the sentence adds up.
            rest=signed_points(view, round(change, view.digits) - round(by_prices, view.digits)),
            margin=margin,
            **facts,
        )
    elif verdict in (ROSE, FELL):
        own = msg(
            "Its index changed by {change} {since}, which is more than its noise (±{margin}).",
            margin=margin,
            **facts,
        )
    else:
        own = msg(
            "Its index changed by {change} {since}, which is within its noise (±{margin}).",
            margin=margin,
            **facts,
        )
    fall = -float(view.others_mean(view.moves).sum())
    if not round(fall, view.digits):
        return [own]
    facts = {
        "before": int(view.places[0, view.since, unit]),
        "alone": cutoffs_among(np.delete(view.scores[0, view.since], unit)).place(
            view.scores[0, view.at, unit]
        ),
        "others": points(view, abs(fall)),
    }
    if facts["alone"] == facts["before"]:
        others = msg(
            "The others’ index changed by {change} on average. Had they stood still, it would have "
            "kept place {place:,}.",
            change=signed_points(view, -fall),
            place=facts["before"],
        )
    elif fall > 0:
        others = msg(
            "The others fell by {others} on average. Had they stood still, it would have gone from place "
            "{before:,} to {alone:,}.",
            **facts,
        )
    else:
        others = msg(
            "The others rose by {others} on average. Had they stood still, it would have gone from place "
            "{before:,} to {alone:,}.",
            **facts,
        )
    return [own, others] if fell_since(view) is None else [others, own]


def fell_since(view: View) -> int | None:
    """The period compared with, if the unit in focus had a better place then and the data to show it."""
    since, unit = view.since, view.focus
    if unit is None or since is None or view.zeros_of(unit):
        return None
    if view.verdicts(since, view.at)[unit] in (-1, FILLED_IN, BY_ZERO):
        return None
    return since if view.places[0, view.at, unit] > view.places[0, since, unit] else None
