"""A fictional league table in which three scores were changed."""

import numpy as np

from algorithms.audit.simulate import rounded_to, simulate_parts
from algorithms.places import competition_places
from analyses.analysis import Example
from analyses.audit.settings import Question, Settings
from messages import Language, msg

WEIGHTS = (0.3, 0.25, 0.2, 0.125, 0.075, 0.05)
_PARTS = (
    msg("Teaching"),
    msg("Research"),
    msg("Graduate careers"),
    msg("Citations"),
    msg("International links"),
    msg("Industry income"),
)
_TOWNS = (
    msg("Amberfield"),
    msg("Birchhaven"),
    msg("Cloudmere"),
    msg("Dawnridge"),
    msg("Emberport"),
    msg("Frostvale"),
    msg("Glimmerton"),
    msg("Heronbrook"),
    msg("Ivorygate"),
    msg("Juniper Bay"),
    msg("Larkmoor"),
    msg("Mistwood"),
    msg("Northwhistle"),
    msg("Owlsford"),
    msg("Pinewharf"),
    msg("Quartzhill"),
    msg("Rowanshore"),
    msg("Starling Cross"),
    msg("Thistledown"),
    msg("Willowreach"),
)
# Points added, by the formula's place.
_EDITS = {13: 2.4, 36: 1.7, 57: -1.2}


def example(language: Language) -> Example[Settings, Question]:
    names = [
        language(name)
        for town in _TOWNS
        for name in (
            msg("{town} State University", town=town),
            msg("{town} Technical University", town=town),
            msg("{town} Medical University", town=town),
            msg("{town} Teachers’ University", town=town),
            msg("{town} Agrarian University", town=town),
        )
    ]
    exact = simulate_parts(len(names), len(WEIGHTS), np.random.default_rng(7))
    exact = exact[np.argsort(-(exact @ WEIGHTS))]
    rng = np.random.default_rng(7)
    names = [names[index] for index in rng.permutation(len(names))]
    students = rng.integers(250, 3200, len(names)) * 10.0
    scores = rounded_to(exact @ WEIGHTS, 0.1)
    scores[list(_EDITS)] += list(_EDITS.values())
    scores = scores.round(1)
    places = competition_places(scores)
    place, name, score = map(language, (msg("Place"), msg("University"), msg("Overall score")))
    parts = tuple(map(language, _PARTS))
    rows = [
        [
            float(places[row]),
            names[row],
            float(scores[row]),
            *rounded_to(exact[row], 0.1).tolist(),
            float(students[row]),
        ]
        for row in np.argsort(places, kind="stable")
    ]
    return Example(
        language(msg("Fictional university ranking")),
        [[place, name, score, *parts, language(msg("Number of students"))], *rows],
        Settings(name=name, score=score, place=place, parts=parts),
        Question(),
    )
