"""The fictional health survey as two exports: the questionnaire, and the clinic's measurements."""

from dataclasses import replace

import numpy as np

from analyses.analysis import ExampleFiles
from analyses.screen.example import FREQUENCY, MEASUREMENTS, example
from analyses.screen.settings import Question, Settings
from analyses.screen.settings.rules import RuleRow
from analyses.screen.settings.scheme import SchemeRow
from messages import Language, msg
from sheets.source import Rows

_MEASURED = 420


def example_files(language: Language) -> ExampleFiles[Settings, Question]:
    survey = example(language)
    header, *rows = survey.rows
    random = np.random.default_rng(9)
    number, harm = language(msg("Student number")), language(msg("I think of harming myself"))
    words = tuple(map(language, FREQUENCY))
    thoughts = random.choice(len(words), len(rows), p=[0.94, 0.04, 0.012, 0.006, 0.002]).tolist()
    numbers = (random.choice(9000, len(rows), replace=False) + 1000).tolist()
    end = -len(MEASUREMENTS)
    forms = [[f"{numbers[at]:06}", *row[1:end], words[thoughts[at]]] for at, row in enumerate(rows)]
    # The clinic saw only some, and its export has lost the numbers' leading zeros.
    seen = sorted(random.choice(len(rows), _MEASURED, replace=False).tolist(), key=numbers.__getitem__)
    sheets: dict[str, Rows] = {
        language(msg("Questionnaire")): [[number, *header[1:end], harm], *forms],
        language(msg("Medical check")): [
            [survey.name],
            [],
            [number, *header[end:]],
            *([numbers[at], *rows[at][end:]] for at in seen),
        ],
    }
    settings = replace(
        survey.settings,
        name=number,
        id=number,
        scheme=(*(survey.settings.scheme or ()), SchemeRow(harm, "ignore", order=words)),
        rules=(RuleRow(harm, words[2], "higher"),),
    )
    return ExampleFiles({f"{name}.xlsx": {name: rows} for name, rows in sheets.items()}, settings, Question())
