"""Tells the names of aggregates, such as federal districts and EU28, from those of units."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import compress
from operator import itemgetter

from tables.gazetteer import (
    Place,
    gazetteer,
    names_a_division,
    place_of,
    place_words,
    places_of,
    without_raised_digits,
)
from tables.name_keys import one_alphabet, without_marks

# What follows an aggregate's name to give its date or members: "(с 29.07.2016)", " - 19 countries".
_REMARK = re.compile(r"\s*(?:\(.*\)\W*|:.*|\s[-–—]\s*\d.*)$", re.DOTALL)
_LETTERS = re.compile(r"[^\W\d_]*")
_START = 5
_SAMPLE = 300
_REGIONAL_SHARE = 0.3


def aggregates_among(names: Sequence[str]) -> dict[str, Place]:
    """Those of a list's distinct names that sum up others of its kind.

    In a list of districts or of continents these are the units, and so is Russia among countries.
    """
    index, starts = gazetteer("aggregates"), _Starts()
    beginnings = map(itemgetter(slice(_START)), map(str.lstrip, names))
    candidates = list(compress(names, map(starts.__getitem__, beginnings)))
    named = {name: place for name in candidates if (place := _named(name))}
    short = {name: place for name in candidates if name not in named and (place := _doubtfully_named(name))}
    if not named and not short:
        return {}
    sample = names[:: len(names) // _SAMPLE + 1]
    places = places_of(sample)
    known = Counter(place.kind for place in places if place)
    unknown = (name for name, place in zip(sample, places, strict=True) if not place)
    divisions = known["region"] + known["district"] + sum(names_a_division(place_words(n)) for n in unknown)
    of_regions = known["region"] >= _REGIONAL_SHARE * len(sample)
    districts = sum(place.kind == "district" for place in named.values())
    for name, place in short.items():
        if (of_regions or districts >= 3) if place.kind == "district" else 2 * known.total() > len(sample):
            named[name] = place
    # Rosstat's first row, above the first district, is the whole country's even under an indicator's name.
    opens_list = len(names) > 1 and names[1] in named and named[names[1]].kind == "district"
    if of_regions and opens_list and names[0] not in named and places[0] is None:
        named[names[0]] = index.by_id["RUS"]
    counts = Counter(place.kind for place in named.values())
    is_aggregate = {
        "world": True,
        "nation": divisions >= _REGIONAL_SHARE * len(sample),
        "district": 2 * counts["district"] < len(names),
        # «Центральный район» is also a part of many a city.
        "area": of_regions,
        "group": 2 * counts["group"] < len(names),
    }
    return {name: place for name, place in named.items() if is_aggregate[place.kind]}


def _doubtfully_named(name: str) -> Place | None:
    return gazetteer("aggregates").abbreviated(without_marks(name)) or _named(without_raised_digits(name))


def _named(name: str) -> Place | None:
    index = gazetteer("aggregates")
    if place := index.named(place_words(name)):
        return place
    bare = _REMARK.sub("", without_marks(name.strip()))
    place = index.named(place_words(bare)) if bare != name else None
    # «Россия (Москва)» is one part of the country.
    inside = place and place_of(name.strip()[len(bare) :].strip(" :()"))
    return None if inside and inside.kind in ("country", "region") else place


class _Starts(dict[str, bool]):
    """Whether an aggregate starts with these letters, which rules out most of a list of people at once."""

    def __missing__(self, start: str) -> bool:
        self[start] = _first_letters(start) in _aggregate_starts()
        return self[start]


@cache
def _aggregate_starts() -> frozenset[str]:
    return frozenset(_first_letters(name) for name, _ in gazetteer("aggregates").spellings)


def _first_letters(name: str) -> str:
    return one_alphabet(_LETTERS.findall(name[:_START].casefold())[0].replace("ё", "е"))
