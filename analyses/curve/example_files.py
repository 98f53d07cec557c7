"""A fictional university's exports: three years of admissions, their gradebook, and the new entrants."""

import numpy as np

from algorithms.curve.simulate import university
from analyses.analysis import ExampleFiles
from analyses.curve.example import FACULTIES
from analyses.curve.settings import Question, Settings
from messages import Language, msg
from sheets.source import Rows

_YEARS, _EACH_YEAR = (2023, 2024, 2025, 2026), 300
_EXAMS = (msg("Mathematics"), msg("Native language"), msg("Chosen subject"))
# With the points by which each is easier than the session's average.
_SUBJECTS = (
    (msg("Calculus"), -3),
    (msg("History"), 3),
    (msg("Computer science"), 0),
    (msg("Foreign language"), 2),
)


def example_files(language: Language) -> ExampleFiles[Settings, Question]:
    sample = university(len(_YEARS) * _EACH_YEAR, seed=5).sample
    random = np.random.default_rng(5)
    luck = random.normal(0, (3, 7, 5), (len(sample.inputs), len(_EXAMS)))
    exams = (
        (sample.inputs[:, None] / len(_EXAMS) + luck - luck.mean(axis=1, keepdims=True)).round().clip(0, 100)
    )
    number, faculty, year, total, mark = map(
        language,
        (msg("Student number"), msg("Faculty"), msg("Year of entry"), msg("Entrance score"), msg("Mark")),
    )
    header = [number, faculty, year, *map(language, _EXAMS), total]
    admitted = [
        [f"{row + 1:06}", language(FACULTIES[cell]), _YEARS[row // _EACH_YEAR], *points, sum(points)]
        for row, (cell, points) in enumerate(zip(sample.cells.tolist(), exams.tolist(), strict=True))
    ]
    students = len(admitted) - _EACH_YEAR
    absent = language(msg("absent"))
    # The gradebook has lost the numbers' leading zeros. Whom the simulator marks 0 misses the first exam.
    marks: list[list[object]] = []
    for position, (subject, ease) in enumerate(_SUBJECTS):
        means = sample.outcomes[:students]
        points = (np.where(means > 0, means, 52) + ease + random.normal(0, 3, students)).round().clip(0, 100)
        marks += (
            [row + 1, language(subject), absent if position == 0 and means[row] == 0 else point]
            for row, point in enumerate(points.tolist())
        )
    sheets: dict[str, Rows] = {
        language(msg("Admissions")): [
            [language(msg("Fictional University"))],
            [],
            header,
            *admitted[:students],
        ],
        language(msg("Gradebook")): [[number, language(msg("Subject")), mark], *marks],
        language(msg("New entrants")): [header, *admitted[students:]],
    }
    return ExampleFiles(
        {f"{name}.xlsx": {name: rows} for name, rows in sheets.items()},
        Settings(admission="ability"),
        Question(pass_mark=55.0),
    )
