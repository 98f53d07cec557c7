"""Whom to invite, how many of those at risk that should reach, and counts by faculty."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.screen.desirability import BAND_EDGES, bands
from algorithms.screen.risk import band_probabilities, cases_reached
from analyses.people.lists import Quotas, Sharing, each_person_once, in_turn
from analyses.people.privacy import SMALLEST_GROUP
from analyses.screen.model import People, Scorer
from analyses.screen.totals import Breakdown, Totals
from messages import Text, msg

_BANDS = len(BAND_EDGES) + 1
# Above any risk.
_BY_RULE = 2.0
USUAL_APPOINTMENTS = 50
_STEP, _MOST_STEPS = 10, 26


@dataclass(frozen=True, eq=False)
class RiskRanking:
    """A row for each scored person, from the highest risk down, and the risk of every row of the table."""

    rows: Ints
    risk: Floats
    band_lines: Floats


@dataclass(frozen=True, eq=False)
class Queue:
    """Those who could be invited, a row for each: first by a rule, and then from the highest risk down."""

    rows: Ints
    by_rule: int
    # People already measured, who are not in it.
    left_out: int
    quotas: Quotas | None
    # How many people at risk are among the first 0, 1, 2… invited, and whether all of them were measured.
    found: Floats
    counted: bool
    # Measured people who are in it only by a rule. They take places, and add nothing to `found`.
    known: int


def rank_by_risk(scorer: Scorer, people: People) -> RiskRanking:
    risk = scorer.calibration.risk(people.predicted)
    # Rounded, so that a workbook's 15 digits cannot reorder equal risks.
    rows = each_person_once(np.where(people.current, risk.round(11), np.nan), people.persons)
    return RiskRanking(rows, risk, scorer.band_lines)


def queue_of(
    people: People,
    risk: Floats,
    *,
    among: Bools | None = None,
    include_measured: bool = False,
    sharing: Sharing = "risk",
) -> Queue:
    """`risk` is by row, and NaN where there is none. Where everyone was measured, nobody is left out."""
    risk = np.where(people.current, risk, np.nan)
    ruled, measured = people.urgency > 0, ~np.isnan(people.at_risk)
    priority = np.where(ruled, _BY_RULE * people.urgency + np.nan_to_num(risk), risk).round(11)
    everyone = each_person_once(
        priority if among is None else np.where(among, priority, np.nan), people.persons
    )
    known = measured & (not include_measured and not measured[~np.isnan(risk)].all())
    rows = everyone[ruled[everyone] | ~known[everyone]]
    shared = sharing != "risk" and among is None and people.divisions
    quotas = Quotas(people.divisions[0].codes, sharing) if shared else None
    risk = np.nan_to_num(risk)
    cases = np.where(known, 0.0, np.where(measured, people.at_risk, risk))
    found = _cumulative_cases(people, risk, cases, rows, quotas)
    left_out, counted = len(everyone) - len(rows), bool(measured[rows].all())
    return Queue(rows, int(ruled[rows].sum()), left_out, quotas, found, counted, int(known[rows].sum()))


def _cumulative_cases(
    people: People, risk: Floats, cases: Floats, rows: Ints, quotas: Quotas | None
) -> Floats:
    """Measured people stand where a model that never saw them put them."""
    if people.measured is not None:
        risk = np.where(np.isnan(people.measured.unseen_risk), risk, people.measured.unseen_risk)
    priority = (risk + _BY_RULE * people.urgency)[rows]
    if quotas is None:
        return cases_reached(priority, cases[rows])
    queue = rows[np.argsort(-priority.round(11), kind="stable")]
    by_rule = int(np.count_nonzero(people.urgency[rows]))
    return np.append(0.0, cases[in_turn(queue, certain=by_rule, quotas=quotas)].cumsum())


def totals_of(people: People, ranking: RiskRanking, queue: Queue) -> Totals:
    everyone = np.zeros(len(people.persons), dtype=np.int64)
    measured = np.full(_BANDS, np.nan)
    if people.measured is not None:
        measured = (
            np.bincount(bands(people.measured.scores[ranking.rows]) + 1, minlength=_BANDS + 1)[1:] * 1.0
        )
    return Totals(
        everyone=breakdown(people, ranking, "", everyone, (msg("Everyone"),)),
        breakdowns=tuple(
            breakdown(people, ranking, division.column, division.codes, division.names)
            for division in people.divisions
        ),
        measured_bands=measured,
        invited=np.arange(float(len(queue.found))),
        found=queue.found,
        counted=queue.counted,
        left_out=queue.left_out,
        by_rule=queue.by_rule,
        sharing=queue.quotas.sharing if queue.quotas else "risk",
    )


def appointments_for(totals: Totals, asked: int | None) -> int:
    """The length of the list. Rules may take more places than were asked for.

    Unasked, the places by risk come on top of the rules', so that the rules never crowd them out. Under five
    are not added, since the length of a shared list would then give their number away.
    """
    usual = min(USUAL_APPOINTMENTS, max(1, round(float(totals.found[-1]))))
    usual += totals.by_rule if totals.by_rule >= SMALLEST_GROUP else 0
    return min(max(asked or usual, totals.by_rule), int(totals.invited[-1]))


def further_step(appointments: int) -> int:
    """Ten, or a hundred or a thousand where the list is that much longer."""
    step = _STEP
    while appointments > _MOST_STEPS * step:
        step *= 10
    return step


def breakdown(
    people: People, ranking: RiskRanking, column: Text, codes: Ints, names: tuple[Text, ...]
) -> Breakdown:
    """A line for each name, and a last one for people with none, if there are any."""
    rows = ranking.rows
    if (codes[rows] < 0).any():
        codes, names = np.where(codes < 0, len(names), codes), (*names, msg("Not stated"))

    def total(values: Floats | None) -> Floats:
        return np.bincount(codes[rows], values, len(names)).astype(np.float64)

    counts, known = total(None), total(1.0 - np.isnan(people.at_risk[rows]))
    measured = np.where(known > 0, total(np.nan_to_num(people.at_risk[rows])), np.nan)
    chances = band_probabilities(ranking.band_lines, people.predicted[rows])
    return Breakdown(
        column=column,
        names=names,
        people=counts,
        expected_at_risk=total(ranking.risk[rows]),
        measured_at_risk=measured,
        mean_predicted=np.where(counts > 0, total(people.predicted[rows]) / np.maximum(counts, 1), np.nan),
        bands=np.column_stack([total(chance) for chance in chances.T]).round(),
        measured=known,
    )
