"""What the report's pages share for one question: the faculty, appointments and person in focus."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Bools, Ints
from analyses.people.lists import first_places
from analyses.screen.estimate.fairness import fairness_of
from analyses.screen.estimate.invitations import (
    RiskRanking,
    appointments_for,
    queue_of,
    rank_by_risk,
    totals_of,
)
from analyses.screen.model import Model, People
from analyses.screen.settings import Question
from analyses.screen.totals import Breakdown, Totals
from messages import Notice, msg
from reports.charts import Chart
from reports.report import Page, ResultTable


@dataclass(frozen=True, eq=False)
class InvitationList:
    """The people, when the model is good enough to name any."""

    people: People
    everyone: RiskRanking
    # The rows of the chosen faculty, or all.
    among: Bools
    # Those who get an appointment: first by a rule, then from the highest risk down.
    invited: Ints
    focus: int | None


@dataclass(frozen=True, eq=False)
class View:
    model: Model
    question: Question
    # Its curve of people found is the chosen faculty's, if there is a `listing`.
    totals: Totals | None = None
    listing: InvitationList | None = None
    # The breakdown and line of each faculty on offer, by its label.
    faculties: dict[str, tuple[Breakdown, int]] | None = None
    faculty: str | None = None
    appointments: int = 0
    notices: tuple[Notice, ...] = ()
    # People already measured whom a rule invites. They take places, but there is nothing to find among them.
    known: int = 0

    @property
    def people(self) -> People | None:
        """Those whom the lists are drawn from, even where only rules can invite."""
        if self.listing is not None:
            return self.listing.people
        return self.model.people and self.model.people.as_asked(self.question)

    @property
    def candidates(self) -> int:
        return int(self.totals.invited[-1]) if self.totals else 0

    @property
    def pool(self) -> int:
        """The candidates among whom there are people at risk to find."""
        return self.candidates - self.known

    def found_at_random(self, appointments: float) -> float:
        return self.found(self.candidates) * min(appointments / max(self.pool, 1), 1.0)

    @property
    def chosen(self) -> tuple[Breakdown, int] | None:
        return self.faculties[self.faculty] if self.faculties and self.faculty else None

    def found(self, appointments: float) -> float:
        """How many people at risk so many appointments should reach."""
        assert self.totals is not None
        return float(np.interp(appointments, self.totals.invited, self.totals.found))


@dataclass(frozen=True, eq=False)
class Section:
    """A page with its charts and tables, before it knows their ids."""

    page: Page
    charts: tuple[Chart, ...] = ()
    tables: tuple[ResultTable, ...] = ()

    def whole_page(self) -> Page:
        charts = tuple(one.id for one in self.charts)
        return replace(self.page, charts=charts, tables=tuple(one.id for one in self.tables))


def view_of(model: Model, question: Question) -> View:
    if not model.latest.predicts_risk:
        return View(model, question)
    if model.people is not None:
        return _with_people(model, model.people.as_asked(question), question)
    faculties = _faculties(model.totals)
    faculty = question.faculty if question.faculty in faculties else None
    appointments = appointments_for(model.totals, question.appointments) if model.totals else 0
    # A shared result never repeats a name from the question, so it has no notice of an unknown one.
    known = _known_by_rule(model.totals)
    return View(model, question, model.totals, None, faculties, faculty, appointments, known=known)


def _known_by_rule(totals: Totals | None) -> int:
    """Those measured and not left out."""
    if totals is None or not totals.left_out or totals.everyone.measured is None:
        return 0
    return max(int(totals.everyone.measured[0]) - totals.left_out, 0)


def _with_people(model: Model, people: People, question: Question) -> View:
    everyone, include = rank_by_risk(model.scorer, people), question.include_measured
    queue = queue_of(people, everyone.risk, include_measured=include, sharing=question.places)
    totals = totals_of(people, everyone, queue)
    faculties, among = _faculties(totals), people.current
    faculty = question.faculty if question.faculty in faculties else None
    if faculty is not None:
        counts, line = faculties[faculty]
        among = among & (next(one for one in people.divisions if one.column == counts.column).codes == line)
        queue = queue_of(people, everyone.risk, among=among, include_measured=include)
        totals = replace(totals_of(people, everyone, queue), breakdowns=totals.breakdowns)
    if (tested := model.people) and people.measured is not None and (model.recheck or not model.applied):
        totals = replace(totals, fairness=tuple(counts for counts, _ in fairness_of(tested, tested.persons)))
    appointments = appointments_for(totals, question.appointments)
    invited = first_places(queue.rows, appointments, certain=queue.by_rule, quotas=queue.quotas)
    focus = people.labels.index(question.person) if question.person in people.labels else None
    notices = tuple(
        Notice(
            "unknown_name",
            msg("“{name}” is not among the people or faculties scored here.", name=asked),
            "warning",
        )
        for asked, met in ((question.faculty, faculty), (question.person, focus))
        if asked and met is None
    )
    listing = InvitationList(people, everyone, among, invited, focus)
    return View(model, question, totals, listing, faculties, faculty, appointments, notices, queue.known)


def _faculties(totals: Totals | None) -> dict[str, tuple[Breakdown, int]]:
    """The first column's values go by their own names, and later ones as "Year: 2"."""
    faculties: dict[str, tuple[Breakdown, int]] = {}
    for number, counts in enumerate(totals.breakdowns if totals else ()):
        for line, name in enumerate(counts.names):
            if isinstance(name, str) and counts.people[line]:
                plain = number == 0 and not name.isdigit()
                faculties.setdefault(name if plain else f"{counts.column}: {name}", (counts, line))
    return faculties
