"""The page "Whom should we invite?"."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.screen.proportions import found_interval
from algorithms.screen.validation import is_predictive
from analyses.people.privacy import SMALLEST_GROUP
from analyses.screen.report import counts, list_tables
from analyses.screen.report.appointments import reach_chart
from analyses.screen.report.earlier import about_earlier_files
from analyses.screen.report.notices import CLEARLY_BEHIND, rule_notices
from analyses.screen.report.risk_definition import risk_definition
from analyses.screen.report.view import Section, View
from analyses.screen.totals import Totals
from messages import Message, msg, plural
from reports.charts import Chart
from reports.report import Page


def invite_section(view: View) -> Section:
    model, listing = view.model, view.listing
    controls = ("appointments", "faculty", "include_measured", "include_earlier", "last_file_only")
    page = Page(
        "invite", msg("Whom should we invite?"), headline(view), tuple(_details(view)), controls=controls
    )
    if listing is not None:
        # With no chart, the list has the page's whole width.
        return Section(page, (), tuple(list_tables.lists(model, listing)))
    if view.totals is not None:
        return Section(
            page, (_chart_beside_counts(view, view.totals),), tuple(counts.count_tables(view, view.totals))
        )
    if (people := view.people) is not None and len(rows := list_tables.by_rule_alone(people)):
        return Section(page, (), (list_tables.rules_table(model.scorer, people, rows),))
    return Section(page)


def _chart_beside_counts(view: View, totals: Totals) -> Chart:
    chart = reach_chart(view)
    if not totals.left_out:
        return chart
    caption = msg(
        "{caption} The chart covers those who can be invited ({count:,}), and the table covers everyone.",
        caption=chart.caption or "",
        count=view.candidates,
    )
    return replace(chart, caption=caption)


def headline(view: View) -> Message:
    if not view.model.latest.predicts_risk:
        return _no_list(view)
    if view.totals is None:
        return msg("The model is ready to score new questionnaires.")
    if view.faculty is None:
        return _reach(view)
    if view.listing is None:
        # A shared result knows the reach of appointments only for everyone together.
        return _about_faculty(view)
    return msg("{faculty}: {answer}", faculty=view.faculty, answer=_reach(view))


def _no_list(view: View) -> Message:
    model, evaluation = view.model, view.model.evaluation
    if ruled := len(list_tables.by_rule_alone(view.people)):
        return plural(
            "The answers do not show who is at risk, so the list holds only the {count:,} person whom your "
            "rules invite.",
            "The answers do not show who is at risk, so the list holds only the {count:,} people whom your "
            "rules invite.",
            count=ruled,
        )
    if model.scorer.rules and model.people is None:
        return msg("The answers do not show who is at risk, so people are invited by the rules alone.")
    if evaluation.predicts_risk:
        return msg(
            "On the new measurements the model does no better than chance, so no list of names is offered."
        )
    if evaluation.predicts_score:
        return msg("These answers do not reliably show who is at risk, so no list of names is offered.")
    if is_predictive(evaluation.baseline_r2 - CLEARLY_BEHIND, evaluation.persons):
        return msg(
            "With this scheme and these options the model predicts nothing useful, "
            "so no list of names is offered."
        )
    return msg("These answers predict nothing useful about the outcome, so no list of names is offered.")


def reach_interval(view: View) -> tuple[float, float]:
    assert view.totals is not None
    tested = None if view.totals.counted else view.model.latest.persons
    found, cases = view.found(view.appointments), view.found(view.candidates)
    return found_interval(found, view.appointments - view.known, cases, view.pool, tested)


def _reach(view: View) -> Message:
    assert view.totals is not None
    if not view.candidates:
        return msg("Everyone here has already been measured, so nobody is left to invite.")
    count, at_risk = view.appointments, view.found(view.candidates)
    if round(at_risk) == 0 and view.known:
        return msg("The list is unlikely to find anyone at risk who is not known already.")
    if round(at_risk) == 0:
        return msg("Judging by their answers, none of these people is likely to be at risk.")
    low, high = reach_interval(view)
    values = {
        "found": round(view.found(count)),
        "low": round(low),
        "high": round(high),
        "at_risk": round(at_risk),
        "chance": round(view.found_at_random(count)),
    }
    if view.known and view.model.scorer.yes_or_no:
        return plural(
            "{count:,} appointment should find about {found:,} ({low:,} to {high:,}) of an expected "
            "{at_risk:,} new cases; inviting at random would find {chance:,}.",
            "{count:,} appointments should find about {found:,} ({low:,} to {high:,}) of an expected "
            "{at_risk:,} new cases; inviting at random would find {chance:,}.",
            count=count,
            **values,
        )
    if view.known:
        return plural(
            "{count:,} appointment should reach about {found:,} ({low:,} to {high:,}) of an expected "
            "{at_risk:,} people at risk who are not yet measured; inviting at random would reach {chance:,}.",
            "{count:,} appointments should reach about {found:,} ({low:,} to {high:,}) of an expected "
            "{at_risk:,} people at risk who are not yet measured; inviting at random would reach {chance:,}.",
            count=count,
            **values,
        )
    if view.model.scorer.yes_or_no and view.totals.counted:
        return plural(
            "{count:,} appointment should find about {found:,} ({low:,} to {high:,}) of the "
            "{at_risk:,} cases; "
            "inviting at random would find {chance:,}.",
            "{count:,} appointments should find about {found:,} ({low:,} to {high:,}) of the "
            "{at_risk:,} cases; "
            "inviting at random would find {chance:,}.",
            count=count,
            **values,
        )
    if view.model.scorer.yes_or_no:
        return plural(
            "{count:,} appointment should find about {found:,} ({low:,} to {high:,}) of an expected "
            "{at_risk:,} cases; inviting at random would find {chance:,}.",
            "{count:,} appointments should find about {found:,} ({low:,} to {high:,}) of an expected "
            "{at_risk:,} cases; inviting at random would find {chance:,}.",
            count=count,
            **values,
        )
    if view.totals.counted:
        return plural(
            "{count:,} appointment should reach about {found:,} ({low:,} to {high:,}) of the {at_risk:,} "
            "people at risk; inviting at random would reach {chance:,}.",
            "{count:,} appointments should reach about {found:,} ({low:,} to {high:,}) of the {at_risk:,} "
            "people at risk; inviting at random would reach {chance:,}.",
            count=count,
            **values,
        )
    return plural(
        "{count:,} appointment should reach about {found:,} ({low:,} to {high:,}) of an expected {at_risk:,} "
        "people at risk; inviting at random would reach {chance:,}.",
        "{count:,} appointments should reach about {found:,} ({low:,} to {high:,}) of an "
        "expected {at_risk:,} "
        "people at risk; inviting at random would reach {chance:,}.",
        count=count,
        **values,
    )


def _details(view: View) -> Iterator[Message]:
    model, totals, listing = view.model, view.totals, view.listing
    if view.faculty and listing is None:
        yield from _measured_in_faculty(view)
        yield msg("{faculty}: {answer}", faculty=msg("Everyone"), answer=_reach(view))
    # The window shows only the first lines, and a warning under Checks can be dismissed.
    yield from dict.fromkeys(one.for_readers or one.text for one in rule_notices(model))
    if _rules_overrun(view):
        yield msg(
            "The always-invite rules alone need more places than you have: {count:,} against {places:,}. "
            "People stand in the order of the rules, and within each from the strongest answer down.",
            count=view.appointments,
            places=view.question.appointments or 0,
        )
    yield from about_earlier_files(view)
    yield risk_definition(model)
    if model.is_first_answer and model.scorer.blend is not None:
        yield msg("This is a first answer: it may change once the decision trees have been added.")
    if totals is None:
        return
    yield from _about_rules(view, totals.by_rule)
    yield from _about_known(view, totals)
    yield from _about_places(view, totals)
    if listing and len(rows := list_tables.follow_up_rows(listing)):
        people = listing.people
        yield msg(
            "The follow-up list holds those measured at risk: {count:,} of {measured:,}.",
            count=len(rows),
            measured=len(np.unique(people.persons[listing.among & ~np.isnan(people.at_risk)])),
        )
    if view.faculty and listing:
        yield _about_faculty(view)
        yield from _measured_in_faculty(view)
    if listing and not model.scorer.rules and not model.applied:
        yield msg(
            "If some answer calls for a talk whatever the risk, add it under “Always invite” in Set-up."
        )


def _about_known(view: View, totals: Totals) -> Iterator[Message]:
    """Whether the headline counts those who are already known to be at risk."""
    if view.known >= (1 if view.listing else SMALLEST_GROUP):
        yield msg(
            "Of those invited by a rule, already measured: {count:,}. They take places, but do not count as "
            "found.",
            count=view.known,
        )
    elif not (view.known or totals.left_out or totals.counted):
        listing = view.listing
        if len(list_tables.follow_up_rows(listing)) if listing else totals.everyone.measured_at_risk[0] > 0:
            yield msg("These figures include the people who were already measured and found to be at risk.")


def _about_places(view: View, totals: Totals) -> Iterator[Message]:
    sizes = {
        "candidates": view.candidates,
        "people": view.candidates + totals.left_out,
        "measured": totals.left_out,
    }
    if totals.left_out and totals.by_rule:
        yield msg(
            "The list is drawn from {candidates:,} of {people:,} people: the other {measured:,} were already "
            "measured and meet no rule.",
            **sizes,
        )
    elif totals.left_out:
        yield msg(
            "The list is drawn from {candidates:,} of {people:,} people: the other {measured:,} were already "
            "measured.",
            **sizes,
        )
    if totals.sharing == "size":
        yield msg("Places are shared among the faculties by their size.")
    elif totals.sharing == "equal":
        yield msg("Places are shared equally among the faculties.")
    # A shared copy keeps the reach of one list only, but can still be asked about another.
    elif view.listing is None and view.question.places != "risk" and totals.breakdowns:
        yield msg(
            "These figures are for a list by risk alone. The list in use shares its places among faculties."
        )
    if view.listing is None and view.question.include_measured and totals.left_out:
        yield msg("The list in use also includes people who were already measured.")


def _rules_overrun(view: View) -> bool:
    asked = view.question.appointments
    return view.totals is not None and asked is not None and view.totals.by_rule > asked


def _about_rules(view: View, count: int) -> Iterator[Message]:
    if count and not _rules_overrun(view):
        yield msg(
            "Always-invite rules take the first places, whatever the risk: {count:,} of {places:,}.",
            count=count,
            places=view.appointments,
        )
    elif not count and view.model.scorer.rules and view.listing is None and not rule_notices(view.model):
        yield msg("Anyone who meets an always-invite rule comes first, whatever their risk.")
    if view.listing and (others := len(list_tables.by_rule_alone(view.listing.people)) - count):
        yield plural(
            "The rules also invite {count:,} person outside this faculty or year.",
            "The rules also invite {count:,} people outside this faculty or year.",
            count=others,
        )


def _measured_in_faculty(view: View) -> Iterator[Message]:
    """The answers may not show all that sets a faculty apart."""
    assert view.totals is not None and view.chosen is not None and view.faculty is not None
    (own, line), everyone = view.chosen, view.totals.everyone
    if own.measured is None or everyone.measured is None or not own.measured[line] > 0:
        return
    share = float(own.measured_at_risk[line] / own.measured[line])
    overall = float(everyone.measured_at_risk[0] / everyone.measured[0])
    if not np.isnan(share + overall):
        yield msg(
            "{faculty}: of its people who were measured, {share:.0%} were at risk, against {overall:.0%} "
            "overall.",
            faculty=view.faculty,
            share=share,
            overall=overall,
        )


def _about_faculty(view: View) -> Message:
    assert view.totals is not None and view.chosen is not None and view.faculty is not None
    (own, line), everyone = view.chosen, view.totals.everyone
    return msg(
        "{faculty}: by their answers alone, the mean risk of its people is {share:.0%}, "
        "against {overall:.0%} overall.",
        faculty=view.faculty,
        share=float(own.expected_at_risk[line] / own.people[line]),
        overall=float(everyone.expected_at_risk[0] / everyone.people[0]),
    )
