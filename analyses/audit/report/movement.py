"""Why did we move? The change of place since an earlier year, split into its causes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.arrays import Ints
from algorithms.audit.result import deviating
from algorithms.movement import Edition, placed_by_score, rows_of, split_movement
from algorithms.place_forecast import FEWEST_MOVES, score_at
from algorithms.places import next_round_place
from analyses.audit.model import AuditedTable
from analyses.audit.report.content import Content, prompt
from analyses.audit.report.formats import best_known_scores, is_banded, printed, score_format
from analyses.audit.report.history import weights_differ
from analyses.audit.report.renaming import add_likely_names
from analyses.audit.report.trend import trend_chart, trend_table
from analyses.audit.report.view import View
from analyses.places import movement as shared
from analyses.places.overtaking import overtaking_details, overtaking_table
from messages import Message, Notice, msg


def movement_page(view: View, row: int, rivals: Ints) -> Content:
    history, name = view.history, view.table.labels[row]
    if not history.years:
        return prompt(msg("Add this ranking’s table of an earlier year to see why the place changed."))
    since = _since(view)
    earlier = None if since is None else view.rows[since]
    if since is None:
        content = prompt(msg("This is the earliest year. Choose a later table to see why the place changed."))
    elif earlier is None or np.isnan(history.tables[since].places[earlier] + view.table.places[row]):
        lacking = view.index if np.isnan(view.table.places[row]) else since
        text = msg(
            "{name} has no place in {year}, so there is no change of place to explain.",
            name=name,
            year=history.groups([lacking])[0],
        )
        content = Content([text], ticked=False)
    else:
        content = _explained(view, row, since, earlier)
    content.charts.append(trend_chart(view, row, rivals))
    content.tables.append(trend_table(view, row, rivals))
    if view.index:
        content.domains["since"] = history.groups(range(view.index))
    if since is not None:
        content.in_force["since"] = history.groups([since])[0]
    add_likely_names(content, view, row)
    return content


def _since(view: View) -> int | None:
    """The year chosen, or else the latest earlier one in which the institution has a place."""
    tables, wanted = view.model.tables, view.question.since
    for chosen in view.found([wanted] if wanted else [], view.history.groups(range(len(tables)))):
        return chosen if chosen < view.index else None
    placed = [
        at for at in range(view.index) if (row := view.rows[at]) is not None and tables[at].places[row] > 0
    ]
    return placed[-1] if placed else view.index - 1 if view.index else None


def _explained(view: View, row: int, since: int, earlier: int) -> Content:
    first, last = view.model.tables[since], view.table
    name, (start, end) = last.labels[row], view.history.groups([since, view.index])
    estimated = is_banded(first, earlier) or is_banded(last, row)
    published = shared.place_change(name, int(first.places[earlier]), int(last.places[row]), start, estimated)
    own_rows = (since, earlier), (view.index, row)
    before, after = view.editions[since], view.editions[view.index]
    exact = first.audit.doubt == last.audit.doubt == "none"
    # Scores that were found from the places have no scale, and a poor formula gives none at all.
    methods = {first.audit.method == "order", last.audit.method == "order"}
    if np.isnan(before.scores[earlier] + after.scores[row]) or (True in methods and not exact):
        return Content([published, msg("The published scores are too few to tell the causes apart.")])
    misplaced = [at for at, own in own_rows if view.model.tables[at].audit.out_of_order[own]]
    before = placed_by_score(before, earlier) if since in misplaced else before
    after = placed_by_score(after, row) if view.index in misplaced else after
    if not exact or _same_formula(view, since, before, after):
        before = replace(before, scorer=after.scorer)
    rescaled = None if exact else _on_later_scale(before, after, parts_too=not last.audit.formula.geometric)
    movement = split_movement(rescaled or before, after, view.unit)
    change = shared.Change(
        movement,
        name,
        start,
        end,
        view.history.parts,
        score_format(last),
        estimated,
        rescaled=rescaled is not None,
    )
    content = Content([shared.movement_sentence(change)], charts=[shared.waterfall(change)])
    if misplaced:
        sentence = msg(
            "The published place in {years} is out of order with its score. By the scores: {movement}",
            years=view.history.groups(misplaced),
            movement=shared.movement_sentence(change),
        )
        content.details = [sentence, msg("As published: {movement}", movement=published)]
    content.tables += shared.movement_tables(change)
    if True not in methods:
        content.details += _scores(view, row, since, earlier)
    if rescaled:
        text = msg(
            "Scores are set against the leader’s, and all may shift at once. So the split counts each "
            "change beyond the average one."
        )
        content.details.append(text)
    if unexplained := [at for at, own in own_rows if deviating(view.model.tables[at].audit.reasons)[own]]:
        text = msg(
            "The formula does not explain its score in {years}. That gap counts among its own results, "
            "as “Rest of own score”.",
            years=view.history.groups(unexplained),
        )
        content.details.insert(1, text)
    _add_unmatched_parts(content, first, last)
    if changed := [step for step in view.history.changed if since < step <= view.index]:
        text = msg(
            "The method changed in {years}. A redefined part shows as a change in everyone’s results.",
            years=view.history.groups(changed),
        )
        content.details.append(text)
    if not exact:
        text = msg("With no exact formula, the split is approximate and cannot see a change of weights.")
        content.details.insert(1, text)
        content.notices.append(Notice("movement_approximate", text))
    if (overtaking := overtaking_table(change, before, after, view.unit, last.labels)) is not None:
        content.tables.insert(0, replace(overtaking, focus=("focus", "name")))
        content.details += overtaking_details(overtaking)
    content.details += shared.movement_details(change)
    if _left_from_above(before, after, earlier) and _left_from_above(after, before, row):
        content.details.append(
            msg("An institution that was renamed may count as one that left and one that entered.")
        )
    return content


def _on_later_scale(before: Edition, after: Edition, *, parts_too: bool) -> Edition | None:
    """Where the leader always gets one score, `before` with the later mean and spread of those in both."""
    rows = rows_of(before.units, after.units)
    later = np.where(rows >= 0, after.scores[rows], np.nan)
    both = ~np.isnan(before.scores + later)
    if both.sum() < FEWEST_MOVES or np.nanmax(before.scores) != np.nanmax(after.scores):
        return None
    old, new = before.scores[both], later[both]
    if not old.std() or not new.std():
        return None
    changes = after.parts[rows[both]] - before.parts[both]
    usual = np.nansum(changes, axis=0) / np.maximum((~np.isnan(changes)).sum(axis=0), 1)
    scores = new.mean() + (before.scores - old.mean()) * new.std() / old.std()
    return replace(before, scores=scores, parts=before.parts + parts_too * usual)


def _add_unmatched_parts(content: Content, first: AuditedTable, last: AuditedTable) -> None:
    """One part under two headers would pass for a change of method."""
    gone, new = (
        tuple(part for part in one.part_columns if part not in other.part_columns)
        for one, other in ((first, last), (last, first))
    )
    if gone and new:
        readers = msg(
            "Only {first} has {gone}, and only {last} has {new}. This counts as a change of method, "
            "even if they were merely renamed.",
            first=first.group or "",
            gone=gone,
            last=last.group or "",
            new=new,
        )
        text = msg("{problem} If they were, give them the same header in every file.", problem=readers)
        content.details.append(readers)
        content.notices.append(Notice("parts_differ", text, "warning", readers))


def _left_from_above(edition: Edition, other: Edition, row: int) -> bool:
    """Whether `other` lacks any institution that is above `row` in `edition`."""
    return not np.isin(edition.units[edition.places < edition.places[row]], other.units).all()


def _same_formula(view: View, since: int, before: Edition, after: Edition) -> bool:
    """Two estimates of one formula differ in their last digits, which must not pass for a cause."""
    if weights_differ(view.model.tables[since], view.table):
        return False
    gaps = np.abs(before.scorer(after.parts) - after.scorer(after.parts))
    return not (gaps > view.table.audit.smallest_edit).any()


def _scores(view: View, row: int, since: int, earlier: int) -> Iterator[Message]:
    """The institution's score beside the one that a round place near its own took."""
    first, last = view.model.tables[since], view.table
    places = int(first.places[earlier]), int(last.places[row])
    place = next_round_place(max(places))
    own = best_known_scores(first)[earlier], best_known_scores(last)[row]
    needed = [_score_at(view, at, place) for at in (since, view.index)]
    before, after, low, high = (printed(last, score) for score in (*own, *needed))
    if np.isnan(own).any():
        return
    if np.isnan(needed).any() or place in places:
        yield msg("Its score went from {before} to {after}.", before=before, after=after)
    else:
        yield msg(
            "Its score went from {before} to {after}, and the score at place {place} from {first} to {last}.",
            before=before,
            after=after,
            place=place,
            first=low,
            last=high,
        )


def _score_at(view: View, index: int, place: int) -> float:
    """As published, since the reader may look it up: the formula's score can differ in the last digit."""
    table, edition = view.model.tables[index], view.editions[index]
    scores = np.where(np.isnan(edition.scores), np.nan, table.audit.sense * best_known_scores(table))
    return float(table.audit.sense * score_at(replace(edition, scores=scores), np.array([place]))[0])
