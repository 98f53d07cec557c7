"""Are we ahead of our rivals? Their places, and the parts that make up each gap."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.audit.result import deviating
from algorithms.audit.standings import point_differences
from analyses.audit.model import AuditedTable
from analyses.audit.report.content import Content, prompt
from analyses.audit.report.formats import fair_format, is_banded, names_of, shown
from analyses.audit.report.peers import Peers, scores_table
from analyses.audit.report.view import View
from messages import Message, Notice, msg
from reports.charts import Axis, Bars, Chart, Guide, RowLink, Series
from reports.report import ResultColumn, ResultTable

_DEFAULT_RIVALS = 3


def rivals_page(view: View, row: int, rivals: Ints, *, chosen_peers: bool) -> Content:
    table = view.table
    if not len(rivals):
        content = prompt(msg("Choose the rivals to compare with."))
    else:
        # The nearest ahead comes first, as the one to catch.
        behind = table.places[rivals] - table.places[row]
        rivals = rivals[np.lexsort((np.abs(behind), ~(behind < 0)))]
        named = bool(view.question.rivals)
        content = Content([_sentence(table, row, rivals, named=named)], ticked=named or chosen_peers)
        content.tables.append(scores_table("rival_scores", msg("Rivals’ scores"), table, row, rivals))
        _add_leads(content, table, row, rivals)
        if not named and chosen_peers:
            content.details.append(
                msg("No rivals were named, so the peers nearest in score stand in for them.")
            )
        elif not named:
            content.details.append(msg("No rivals were named, so the nearest in score stand in for them."))
    content.domains["rivals"] = table.labels
    return content


def _sentence(table: AuditedTable, row: int, rivals: Ints, *, named: bool) -> Message:
    name, own, places = table.labels[row], table.places[row], table.places[rivals]
    if np.isnan(own) or np.isnan(places).all():
        return msg("{name} cannot be compared with its rivals by place, since one side has none.", name=name)
    nearest = int(rivals[0])
    place: Message = msg("place {place}", place=float(table.places[nearest]))
    if is_banded(table, nearest):
        place = msg("about place {place}", place=float(table.places[nearest]))
    if not (ahead := int((places < own).sum())):
        return msg(
            "No rival is ahead of {name}; the closest is {rival}, at {place}.",
            name=name,
            rival=table.labels[nearest],
            place=place,
        )
    if not named:
        # Stand-ins are chosen for being ahead, so their count says nothing.
        return msg(
            "The next for {name} to catch is {rival}, at {place}.",
            name=name,
            rival=table.labels[nearest],
            place=place,
        )
    return msg(
        "{name} trails {ahead} of its rivals, out of {total}; the nearest ahead is {rival}, at {place}.",
        name=name,
        ahead=ahead,
        total=int((~np.isnan(places)).sum()),
        rival=table.labels[nearest],
        place=place,
    )


def _gap(table: AuditedTable, rival: str, leads: Floats, published: float) -> Message:
    """`leads` (parts,) are the rival's by the formula, in points. Its `published` lead may be unknown."""
    lead = leads.sum() if np.isnan(published) else published
    points = shown(table, abs(lead))
    if not points:
        return msg("{rival} has the same score.", rival=rival)
    if lead > 0:
        part = table.part_columns[int(leads.argmax())]
        return msg(
            "{rival} scores {points} more, above all in “{part}”.", rival=rival, points=points, part=part
        )
    part = table.part_columns[int(leads.argmin())]
    return msg("{rival} scores {points} less, above all in “{part}”.", rival=rival, points=points, part=part)


def _add_leads(content: Content, table: AuditedTable, row: int, rivals: Ints) -> None:
    if not table.explains_scores or np.isnan(table.standings.fair_scores[row]):
        return
    if len(lacking := rivals[np.isnan(table.standings.fair_scores[rivals])]):
        text = msg(
            "These rivals lack a partial score and cannot be compared: {names}.",
            names=names_of(table, lacking),
        )
        content.notices.append(Notice("rivals_lack_part", text))
    if not len(rivals := rivals[~np.isin(rivals, lacking)]):
        return
    parts, names = table.league.parts, names_of(table, rivals)
    leads = table.audit.sense * point_differences(table.audit.formula, parts[row], parts[rivals])
    scores = table.league.scores if table.audit.method != "order" else np.full(len(parts), np.nan)
    published = table.audit.sense * (scores[rivals] - scores[row])
    content.details += (_gap(table, *each) for each in zip(names, leads, published, strict=True))
    compared = np.append(row, rivals)
    if len(unexplained := compared[deviating(table.audit.reasons)[compared]]):
        text = msg(
            "The leads by part follow the formula, which does not explain the published score of: {names}.",
            names=names_of(table, unexplained),
        )
        content.details.append(text)
    if table.audit.doubt != "none":
        content.details.append(msg("With no exact formula, these gaps are approximate."))
    spec = f"+{fair_format(table)}"
    columns = (
        ResultColumn("rival", msg("Rival"), names),
        ResultColumn("lead", msg("Its lead"), leads.sum(axis=1), spec),
        *(
            ResultColumn(f"part_{index + 1}", name, leads[:, index], spec)
            for index, name in enumerate(table.part_columns)
        ),
    )
    note = msg("The points of overall score by which each rival leads, part by part. A minus is your lead.")
    content.tables.append(ResultTable("rivals", msg("Leads by part"), columns, note=note))
    bars = (
        Bars(lead, link=RowLink("rivals", np.full(len(lead), index)), label=name, tone=index)
        for index, (name, lead) in enumerate(zip(names, leads, strict=True))
    )
    axes = (
        Axis(msg("The rival’s lead in points"), format=spec),
        Axis(msg("Partial score"), table.part_columns),
    )
    caption = msg(
        "A bar to the right is a part where the rival gains on you; a bar to the left is your advantage."
    )
    series: tuple[Series, ...] = (Guide(x=0.0, tone="muted"), *bars)
    content.charts.append(Chart("rivals", msg("Leads by part"), *axes, series, caption, "rivals"))


def rivals_of(view: View, row: int, peers: Peers) -> Ints:
    """Those named, or else the nearest ahead, among the peers if the user chose them."""
    if view.question.rivals:
        return view.found_rows(view.question.rivals)
    table, standing = view.table, view.table.standings
    leads = standing.oriented_scores - standing.oriented_scores[row]
    comparable = ~np.isnan(standing.fair_scores + leads) & standing.ranked & (np.arange(len(leads)) != row)
    if peers.chosen:
        comparable &= np.isin(np.arange(len(leads)), peers.rows)
    ahead = comparable & (leads > 0) & ~(table.places > table.places[row])
    rows = np.flatnonzero(ahead if ahead.any() else comparable)
    return rows[np.argsort(np.abs(leads[rows]), kind="stable")[:_DEFAULT_RIVALS]]
