"""Asks whether an institution that a year lacks stands there under another name."""

import numpy as np

from analyses.audit.report.content import Content
from analyses.audit.report.view import View
from messages import Notice, msg
from reports.report import Answer
from tables.name_keys import name_words

_CANDIDATES = 3
# The mean difference of the parts, in standard deviations, within which two rows may be one a year apart.
_CLOSE = 0.75


def add_likely_names(content: Content, view: View, row: int) -> None:
    """A candidate shares no table with it, and has similar parts and a rare word of its name."""
    tables, editions, question = view.model.tables, view.editions, view.question
    present = {at: own for at, own in enumerate(view.rows) if own is not None}
    if len(present) == len(tables) and not question.other_names:
        return
    listed = np.concatenate([editions[at].units for at in present])
    others = {
        at: np.flatnonzero(~np.isin(editions[at].units, listed))
        for at in range(len(tables))
        if at not in present
    }
    name = view.table.labels[row]
    pairs = (f"{tables[at].labels[other]} = {name}" for at, rows in others.items() for other in rows.tolist())
    content.domains["other_names"] = tuple(dict.fromkeys((*question.other_names, *pairs)))
    counts = view.history.word_counts
    rare = {word for word in name_words(name) if counts[word] <= max(5, len(view.history.names) / 200)}
    found: dict[str, tuple[float, int]] = {}
    for at, rows in others.items():
        if beside := [near for near in (at - 1, at + 1) if near in present]:
            edition = editions[beside[0]]
            columns = view.history.columns(tables[beside[0]])
            spreads = np.nanstd(edition.parts[:, columns], axis=0)
            gaps = np.abs(editions[at].parts[rows] - edition.parts[present[beside[0]]])[:, columns] / spreads
            known = (~np.isnan(gaps)).sum(axis=1)
            distances = np.nansum(gaps, axis=1) / np.where(known, known, np.nan)
            for other, distance in zip(
                rows[distances < _CLOSE].tolist(), distances[distances < _CLOSE], strict=True
            ):
                if rare.intersection(name_words(tables[at].labels[other])):
                    found[tables[at].labels[other]] = distance, at
    if likely := sorted(found, key=found.__getitem__)[:_CANDIDATES]:
        year = tables[found[likely[0]][1]].group or ""
        text = msg(
            "The table of {year} lacks {name}, but has {other}, with a similar name and scores. "
            "Is it the same institution?",
            year=year,
            name=name,
            other=likely[0],
        )
        readers = msg(
            "{name} may have been listed as {other} in {year}; they are kept apart here.",
            name=name,
            other=likely[0],
            year=year,
        )
        content.notices.append(Notice("maybe_renamed", text, "warning", readers))
        answers = tuple(
            Answer(
                msg("It is the same as {other}", other=other),
                {"other_names": (*question.other_names, f"{other} = {name}")},
            )
            for other in likely
        )
        content.answers["maybe_renamed"] = answers
        content.actions += answers
