"""A health survey of a fictional university, from the simulator."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.screen.simulate import simulate
from analyses.analysis import Example
from analyses.screen.settings import Question, Settings
from analyses.screen.settings.derived import INDICES, DerivedRow
from analyses.screen.settings.scheme import SchemeRow
from messages import Language, Message, msg

_STUDENTS = 600
FREQUENCY = (msg("never"), msg("rarely"), msg("sometimes"), msg("often"), msg("always"))
_FACULTIES = (msg("Astronomy"), msg("Cartography"), msg("Forestry"), msg("Music"), msg("Shipbuilding"))
# The simulator makes every third question one where less is better.
_QUESTIONS = (
    (msg("Nutrition"), (msg("I have breakfast"), msg("I eat vegetables"), msg("I eat fast food"))),
    (
        msg("Screens"),
        (msg("I take screen breaks"), msg("I spend evenings offline"), msg("I play games at night")),
    ),
    (msg("Sport"), (msg("I train twice a week"), msg("I walk to classes"), msg("I miss physical education"))),
    (
        msg("Sleep and rest"),
        (msg("I sleep seven hours"), msg("I rest at weekends"), msg("I study past midnight")),
    ),
    (msg("Harmful habits"), (msg("I avoid smoky places"), msg("I refuse alcohol"), msg("I smoke"))),
    (msg("Health"), (msg("I wake up fresh"), msg("I climb stairs easily"), msg("I have headaches"))),
    (msg("Mood"), (msg("I feel calm"), msg("I enjoy my studies"), msg("I feel lonely"))),
    (msg("Living conditions"), (msg("My room is quiet"), msg("My room is warm"), msg("I run out of money"))),
    (msg("Personal values"), (msg("I plan ahead"), msg("I volunteer"), msg("I put things off"))),
)
# By field of a derived index: the header, the mean, the slope on health, and the noise.
MEASUREMENTS: dict[str, tuple[Message, float, float, float]] = {
    "height": (msg("Height, cm"), 172, 0, 8),
    "mass": (msg("Body mass, kg"), 73, -7, 4),
    "lungs": (msg("Vital capacity, ml"), 3700, 380, 350),
    "breath_hold": (msg("Breath hold, s"), 52, 9, 6),
    "pulse": (msg("Resting pulse"), 75, -6, 4),
    "loaded_pulse": (msg("Pulse after exercise"), 112, -10, 7),
    "recovered_pulse": (msg("Pulse after recovery"), 86, -8, 5),
    "systolic": (msg("Systolic pressure"), 122, -8, 6),
}


def example(language: Language) -> Example[Settings, Question]:
    simulation = simulate(_STUDENTS, (3,) * len(_QUESTIONS), outcomes=1, skipped=0.01, seed=3)
    random = np.random.default_rng(3)
    words = tuple(map(language, FREQUENCY))
    items = [
        SchemeRow(f"{language(group)}: {language(text)}", "item", language(group), scale.shape, order=words)
        for number, (group, texts) in enumerate(_QUESTIONS)
        for text, scale in zip(texts, simulation.design.items[3 * number :], strict=False)
    ]
    headers = {field: language(label) for field, (label, *_) in MEASUREMENTS.items()}
    measured = _measurements(simulation.health, random)
    # Faculties differ a little in their students' habits.
    propensity = np.argsort(np.argsort(simulation.habits[:, 2] + 2 * random.normal(size=_STUDENTS)))
    faculties = np.array([3, 0, 1, 4, 2])[np.digitize(propensity, [85, 215, 320, 480])]
    student, faculty, year = (
        language(msg("Student")),
        language(msg("Faculty")),
        language(msg("Year of study")),
    )
    rows: list[list[str | float | None]] = [
        [student, faculty, year, *(row.column for row in items), *headers.values()]
    ]
    for number, answers in enumerate(simulation.sample.answers.tolist()):
        labels: list[str | float | None] = [
            f"{student} {number + 1:03}",
            language(_FACULTIES[faculties[number]]),
        ]
        given = [None if np.isnan(answer) else words[int(answer)] for answer in answers]
        rows.append([*labels, float(random.integers(1, 5)), *given, *measured[number].tolist()])

    indices = {key: INDICES[key] for key in ("body_mass", "skibinskaya", "ruffier")}
    outcomes = [
        SchemeRow(
            language(one.title), "outcome", scale=one.scale.shape, low=one.scale.low, high=one.scale.high
        )
        for one in indices.values()
    ]
    outcomes.append(SchemeRow(headers["systolic"], "outcome", scale="range", low=90, high=120))
    derived = tuple(
        DerivedRow(key, **{field: headers[field] for field in one.inputs}) for key, one in indices.items()
    )
    settings = Settings(
        name=student,
        id=student,
        by=(faculty, year),
        scheme=(*outcomes, *items),
        derived=derived,
        confirmed=True,
    )
    return Example(
        language(msg("Health survey of Example University (fictional)")), rows, settings, Question()
    )


def _measurements(health: Floats, random: np.random.Generator) -> Floats:
    columns = {
        field: mean + slope * health + noise * random.normal(size=len(health))
        for field, (_, mean, slope, noise) in MEASUREMENTS.items()
    }
    columns["mass"] *= (columns["height"] / 172) ** 2
    columns["lungs"] = columns["lungs"].round(-1)
    return np.column_stack(list(columns.values())).round()
