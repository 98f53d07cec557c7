"""The findings, in words that are safe to send to the publisher."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Ints
from algorithms.ranking.formula import Formula
from algorithms.ranking.verdict import Reason, deviating
from algorithms.ranking.weights import is_plain
from analyses.audit.display import names_of, percentages, published_places, shown, two_digits
from analyses.audit.exclusions import exclusion_findings
from analyses.audit.model import AuditedTable
from messages import Message, msg, plural

_ROWS_IN_WORDS = 3


def findings(table: AuditedTable) -> Iterator[Message]:
    audit = table.audit
    if audit.method == "stepwise":
        yield from exclusion_findings(table)
    if audit.second_formula is not None:
        yield from _two_groups(table, audit.second_formula)
    elif audit.doubt != "none":
        yield from _approximation(table)
    else:
        rows = largest_gaps(table)
        yield from (about_row(table, row) for row in rows[:1])
        yield from _out_of_order(table)
        yield _weights(table)
        yield from _stated(table)
        yield from (about_row(table, row) for row in rows[1:_ROWS_IN_WORDS])
        yield from _loosely_checked(table)
        yield from _form(table)
        yield _sensitivity(table)
    if audit.doubt != "none":
        yield from _stated(table)
        yield from _out_of_order(table)


def _loosely_checked(table: AuditedTable) -> Iterator[Message]:
    if table.audit.method != "order" and (count := table.audit.count(Reason.FITS_BAND, Reason.FITS_ORDER)):
        yield plural(
            "Another {count:,} row has only a band or a place, which agrees with the formula.",
            "Another {count:,} rows have only a band or a place, which agrees with the formula.",
            count=count,
        )


def _out_of_order(table: AuditedTable) -> Iterator[Message]:
    audit = table.audit
    if (wrong := audit.out_of_order & ~deviating(audit.reasons)).any():
        names = names_of(table, np.flatnonzero(wrong))
        yield msg("The place is out of order with the row’s own published score for: {names}.", names=names)


def largest_gaps(table: AuditedTable) -> Ints:
    """The deviating rows: those that moved most places first, then by the size of the gap."""
    rows = np.flatnonzero(deviating(table.audit.reasons))
    standing = table.standings
    moved = np.nan_to_num(np.abs(standing.fair_places - standing.places)[rows])
    gaps = np.nan_to_num(np.abs(table.league.scores - standing.fair_scores)[rows])
    return rows[np.lexsort((-gaps, -moved))]


def about_row(table: AuditedTable, row: int) -> Message:
    standing, league, name = table.standings, table.league, table.labels[row]
    fair, place = shown(table, standing.fair_scores[row]), published_places(table)[row]
    best, worst = int(standing.best_places[row]), int(standing.worst_places[row])
    fair_place = msg("{low}–{high}", low=best, high=worst) if best < worst else best
    if table.audit.reasons[row] != Reason.GAP:
        return msg(
            "{name} is not listed where the formula puts it: score {fair}, place {fair_place}.",
            name=name,
            fair=fair,
            fair_place=fair_place,
        )
    score = float(league.scores[row])
    if np.isnan(place):
        return msg(
            "{name} has a score of {score}; the formula gives {fair}.", name=name, score=score, fair=fair
        )
    return msg(
        "{name} has a score of {score} and place {place}; the formula gives {fair} and place {fair_place}.",
        name=name,
        score=score,
        place=int(place),
        fair=fair,
        fair_place=fair_place,
    )


def _weights(table: AuditedTable) -> Message:
    audit = table.audit
    if (audit.formula.coefficients == 1).all() and not audit.formula.geometric:
        return msg("The overall score is the plain sum of the partial scores.")
    if _percentages_mislead(table):
        return _coefficients(table)
    if audit.round_weights is not None:
        return msg("These round weights fit: {weights}.", weights=percentages(table, audit.round_weights))
    return msg("The weights are: {weights}.", weights=percentages(table, audit.formula.weights))


def _percentages_mislead(table: AuditedTable) -> bool:
    """As they do for a penalty, or for parts in quite different units."""
    formula = table.audit.formula
    if table.audit.method == "order" or formula.geometric or is_plain(formula):
        return False
    sizes = np.nanmax(np.abs(table.league.parts), axis=0)
    return bool(formula.weights.min() < -0.01 or sizes.max() > 10 * sizes.min())


def _coefficients(table: AuditedTable) -> Message:
    formula = table.audit.formula
    terms = tuple(
        msg("{coefficient} × {part}", coefficient=float(f"{value:.3g}"), part=part)
        for part, value in zip(table.part_columns, formula.coefficients, strict=True)
    )
    constant = (float(f"{formula.intercept:.3g}"),) if formula.intercept else ()
    return msg("The overall score is the sum of: {terms}.", terms=(*terms, *constant))


def _form(table: AuditedTable) -> Iterator[Message]:
    formula = table.audit.formula
    if formula.geometric:
        yield msg("The partial scores are combined as a weighted geometric mean, not as a sum.")
    elif abs(formula.scale - 1) < 1e-7 and -0.6 < formula.intercept / table.audit.steps[-1] < -0.3:
        yield msg("The overall score seems to be rounded down, not to the nearest value.")
    elif table.audit.method == "consensus" and not is_plain(formula) and not _percentages_mislead(table):
        yield msg("The publisher rescales the result: overall score = {formula}.", formula=_equation(formula))
    if formula.missing == "zero":
        yield msg("A missing partial score counts as nothing.")
    elif formula.missing == "renormalised":
        yield msg("Where a partial score is missing, its weight is shared among the others.")


def _equation(formula: Formula) -> Message:
    scale, intercept = float(f"{formula.scale:.5g}"), float(f"{abs(formula.intercept):.3g}")
    if formula.intercept < 0:
        return msg("{scale} × weighted mean − {intercept}", scale=scale, intercept=intercept)
    if formula.intercept > 0:
        return msg("{scale} × weighted mean + {intercept}", scale=scale, intercept=intercept)
    return msg("{scale} × weighted mean", scale=scale)


def _sensitivity(table: AuditedTable) -> Message:
    points = two_digits(table.audit.smallest_edit)
    if table.audit.method == "order":
        return msg(
            "From places alone, a row shows only if its score is out by about {points} or more.",
            points=points,
        )
    return msg(
        "A change of about {points} or more in an exact score would show; rounding can hide a smaller one.",
        points=points,
    )


def _stated(table: AuditedTable) -> Iterator[Message]:
    if table.stated_weights is None:
        return
    if table.audit.stated == "match":
        yield msg("The stated weights agree with the table.")
    elif table.audit.stated == "decide":
        yield msg(
            "The scores alone leave the formula open, so the rows were checked against the stated weights."
        )
    elif table.audit.stated == "untestable":
        yield msg("The stated weights do not reproduce the table either.")
    else:
        stated, found = table.stated_weights / table.stated_weights.sum(), table.audit.formula.weights
        worst = int(np.argmax(np.abs(stated - found)))
        yield msg(
            "The stated weights do not reproduce the table. “{part}” differs most: {stated:.1%} is stated, "
            "and {found:.1%} fits.",
            part=table.part_columns[worst],
            stated=float(stated[worst]),
            found=float(found[worst]),
        )


def _two_groups(table: AuditedTable, second: Formula) -> Iterator[Message]:
    audit, first = table.audit, table.audit.formula
    parts = table.league.parts[audit.reasons == Reason.SECOND_GROUP]
    lead = float(np.nanmean(second.scores(np.nan_to_num(parts)) - first.scores(np.nan_to_num(parts))))
    sizes = {"first": audit.count(Reason.FIRST_GROUP), "second": len(parts)}
    yield msg(
        "Rows that follow the first formula: {first:,}. Rows that follow the second: {second:,}.", **sizes
    )
    if np.abs(first.weights - second.weights).max() < 0.004:
        points = shown(table, abs(lead))
        if lead > 0:
            yield msg("The weights are the same, but the second group scores {points} more.", points=points)
        else:
            yield msg("The weights are the same, but the first group scores {points} more.", points=points)
        yield msg("The weights are: {weights}.", weights=percentages(table, first.weights))
    else:
        yield msg("The first formula’s weights are: {weights}.", weights=percentages(table, first.weights))
        yield msg("The second formula’s weights are: {weights}.", weights=percentages(table, second.weights))
    if table.stated_weights is None:
        yield msg(
            "The table cannot tell which is intended. Enter the publisher’s stated weights to decide it."
        )


def _approximation(table: AuditedTable) -> Iterator[Message]:
    formula = table.audit.formula
    yield msg("Approximate weights only: {weights}.", weights=percentages(table, formula.weights))
    if table.audit.doubt == "hidden_part":
        yield msg(
            "The listed parts make up {listed:.1%} of the score. One more part would account for the gaps.",
            listed=float(formula.coefficients.sum()),
        )
        return
    gaps = np.abs(table.league.scores - table.standings.fair_scores)
    if table.audit.method != "order" and not np.isnan(gaps).all():
        yield msg(
            "With these weights a typical score is off by {gap}, while the scores are rounded to {step}.",
            gap=two_digits(float(np.nanmedian(gaps))),
            step=two_digits(float(table.audit.steps[-1])),
        )
    if (formula.coefficients < 0).mean() > 0.5:
        yield msg("These columns look like places rather than scores, and places do not add up to a score.")
    else:
        yield msg("A partial score may be missing from the table, or the publisher may transform the scores.")
