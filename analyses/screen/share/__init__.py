"""The form of a result that may be handed on: the model and totals, and nothing about any person."""

from dataclasses import replace

import numpy as np

from analyses.people.privacy import SMALLEST_GROUP, Headcount, PersonSettings
from analyses.screen.estimate.invitations import rank_by_risk
from analyses.screen.model import Model
from analyses.screen.prepare.rule_gaps import RULE_WARNINGS
from analyses.screen.settings import Question, Settings
from analyses.screen.share.masking import masked, masked_model, shared_rules
from analyses.screen.share.suppression import suppressed_totals
from messages import Notice, msg

# With a smaller share of different names than this, the repeats are taken for people's further rows.
_FEW_NAMESAKES = 0.9
_UNCOUNTED, _USUAL = Headcount(), Question()


def person_settings(settings: Settings) -> PersonSettings:
    return PersonSettings({"id": settings.id, "name": settings.name}, lists_latest=True)


def without_people(
    settings: Settings, model: Model, headcount: Headcount = _UNCOUNTED, question: Question = _USUAL
) -> tuple[Settings, Model]:
    used = tuple(masked(row, headcount.rare) for row in settings.scheme or () if row.role != "ignore")
    settings = replace(settings, scheme=used, rules=shared_rules(settings.rules or (), headcount.rare))
    if model.people is None:
        return settings, model
    people = model.people
    # In their readers' words, which quote no answer.
    about_rules = tuple(
        dict.fromkeys(
            Notice(one.code, one.for_readers, "warning")
            for one in people.notices
            if one.code in RULE_WARNINGS and one.for_readers
        )
    )
    notices = model.table_notices + about_rules
    persons = people.persons if headcount.persons is None else headcount.persons
    settled = model.scorer.id_column or (settings.namesakes and not model.applied)
    if not settled and len(np.unique(persons)) < _FEW_NAMESAKES * len(np.unique(people.persons)):
        people = replace(people, persons=persons)
        notices += (Notice("counted_by_name", msg("Rows with the same name count as one person.")),)
    listed = people.as_asked(question)
    ranking = rank_by_risk(model.scorer, listed)
    if len(np.unique(persons[ranking.rows])) < SMALLEST_GROUP:
        return settings, replace(
            masked_model(model, headcount.rare), people=None, totals=None, table_notices=about_rules
        )
    tested = not model.applied or model.recheck is not None
    # This year's measured counts, taken from those of the test, could reveal a few people of last year.
    totals = suppressed_totals(listed, ranking, persons, question, tested=tested and listed.earlier is None)
    if tested and listed.earlier is not None:
        both = replace(people, earlier=None)
        whole = suppressed_totals(both, rank_by_risk(model.scorer, both), persons, question, tested=True)
        totals = replace(totals, fairness=whole.fairness)
    shown = [counts.column for counts in totals.breakdowns]
    if omitted := tuple(one.column for one in model.people.divisions if one.column not in shown):
        text = msg(
            "Counts by {names} are left out: subtracted from the others, they would reveal a group of "
            "under five.",
            names=omitted,
        )
        notices += (Notice("omitted_counts", text),)
    return settings, replace(
        masked_model(model, headcount.rare), people=None, totals=totals, table_notices=notices
    )
