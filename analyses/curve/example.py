"""A fictional university's first session."""

from algorithms.curve.simulate import university
from analyses.analysis import Example
from analyses.curve.settings import Question, Settings
from messages import Language, msg

_STUDENTS = 640
FACULTIES = (msg("Engineering"), msg("Economics"), msg("Humanities"))


def example(language: Language) -> Example[Settings, Question]:
    sample = university(_STUDENTS, seed=7).sample
    header = [
        language(text)
        for text in (msg("Student"), msg("Faculty"), msg("Entrance score"), msg("Session average"))
    ]
    faculties = [language(text) for text in FACULTIES]
    columns = zip(sample.cells.tolist(), sample.inputs.tolist(), sample.outcomes.tolist(), strict=True)
    rows: list[list[str | float]] = [
        [language(msg("Student {code}", code=f"{number:03}")), faculties[cell], score, result]
        for number, (cell, score, result) in enumerate(columns, 1)
    ]
    name, faculty, entrance, average = header
    settings = Settings(
        input=entrance,
        outcome=(average,),
        factors=(faculty,),
        name=name,
        quantities=(),
        cohort="",
        exams=(),
        carry=(),
        admission="ability",
    )
    return Example(
        language(msg("Fictional University, first session")),
        [header, *rows],
        settings,
        Question(pass_mark=60.0),
    )
