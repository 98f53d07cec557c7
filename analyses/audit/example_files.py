"""The fictional league table as its publisher's files, one for each of four years."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.audit.simulate import rounded_to
from algorithms.places import competition_places
from analyses.analysis import ExampleFiles
from analyses.audit.example import WEIGHTS, example
from analyses.audit.settings import Question, Settings
from messages import Language, msg
from sheets.source import Rows

_YEARS = (2025, 2024, 2023, 2022)
_REGIONS = (msg("North"), msg("South"), msg("East"), msg("West"))
# Rows of the latest table.
_FOCUS, _RIVALS, _NEWCOMERS = 26, (19, 23, 30), [71, 88]
# What the university in focus gained in the last year, by partial score.
_LAST_GAINS = (1.0, 9.0, -3.0, 8.0, 0.5, 2.0)


def example_files(language: Language) -> ExampleFiles[Settings, Question]:
    latest = example(language)
    header, *rows = latest.rows
    names = [str(row[1]) for row in rows]
    numbers = np.array([row[2:-1] for row in rows], dtype=np.float64)
    scores, parts = numbers[:, 0], numbers[:, 1:]
    random = np.random.default_rng(11)
    regions = [language(_REGIONS[code]) for code in random.integers(len(_REGIONS), size=len(rows))]
    region = language(msg("Region"))
    listed = np.arange(len(rows))
    workbooks = {}
    for year in _YEARS:
        title = language(msg("Fictional ranking {year}", year=str(year)))
        table = [
            [place, names[row], regions[row], float(scores[row]), *parts[row].tolist()]
            for place, row in _in_order(scores[listed], listed.tolist())
        ]
        note = language(msg("Source: made up for this example."))
        sheet: Rows = [[title], [], [*header[:2], region, *header[2:-1]], *table, [], [note]]
        workbooks[f"{title}.xlsx"] = {str(year): sheet}
        gains = random.normal(0.4, 2.2, parts.shape)
        if year == _YEARS[0]:
            gains[_FOCUS] = _LAST_GAINS
        exact = (parts - gains).clip(0, 100)
        scores, parts = rounded_to(exact @ WEIGHTS, 0.1), rounded_to(exact, 0.1)
        listed = np.setdiff1d(listed, _NEWCOMERS)
    question = Question(focus=names[_FOCUS], rivals=tuple(names[row] for row in _RIVALS), peers_by=region)
    return ExampleFiles(dict(reversed(workbooks.items())), Settings(), question)


def _in_order(scores: Floats, rows: list[int]) -> list[tuple[str | int, int]]:
    """Each row with its place as printed, "=12" for a tie."""
    places = competition_places(scores).astype(int).tolist()
    return [
        (f"={place}" if places.count(place) > 1 else place, row)
        for place, row in sorted(zip(places, rows, strict=True))
    ]
