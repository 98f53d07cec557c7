"""Countries, Russian regions and their aggregates, found by any of their names."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, TypeAlias, cast

from resources import FOLDER
from tables.name_keys import REMEMBERED, joined_words, name_words, one_alphabet

# The last five are aggregates. A "nation" is a country above its regions, an "area" an economic region.
PlaceKind: TypeAlias = Literal["country", "region", "world", "nation", "district", "area", "group"]
PlaceList: TypeAlias = Literal["countries", "regions", "aggregates"]

_SYNONYMS = {
    "ao": r"autonomous (?:okrug|oblast|area|district|region)|округ",
    "фо": r"federal (?:district|okrug)|fd",
    "region": r"oblast|obl|kra[iyj]|territory",
    "republic": r"rep",
    "democratic": r"dem",
    "saint": r"st",
    "": r"the|of|and|и|г|город|федерального значения|ф з",
}
_SYNONYM = re.compile(one_alphabet(rf"\b(?:({')|('.join(_SYNONYMS.values())}))\b"))
_MEANINGS = [one_alphabet(word) for word in _SYNONYMS]
_REPUBLIC = frozenset(("republic", one_alphabet("республика")))
_DIVISION = frozenset(one_alphabet("область край ао фо region district").split())
_REMARK = re.compile(r"(.+?)\s*(?:\(([^()]+)\)\W*|,? входящ\w+ в состав (.+))", re.IGNORECASE | re.DOTALL)
_OKRUGS = re.compile(
    r"(.+?)[\s,(]+(?:(?P<without>без|кроме|за исключением|исключая|without|less|except|excl\w*\.?)"
    r"|включая|с уч[её]том|с|with|incl\w*\.?)\s+(?:.*\W)?(?:авт|округ|(?:хм|я?н)?ао\b|auton|okrug|ao\b).*",
    re.IGNORECASE | re.DOTALL,
)
_RAISED_DIGITS = re.compile(r"(?<=[^\W\d_]|\))\s?\d(?:[,;] ?\d)*\s*$")
# Codes, adjectives such as «Приморский» and names with a digit mean places only among other places.
_MOSTLY = 0.6


@dataclass(frozen=True)
class Place:
    # For a country, its three-letter ISO code.
    id: str
    kind: PlaceKind
    english: str
    russian: str
    # Ids of a region's federal district, and of the region whose figures usually include its own.
    district: str = ""
    within: str = ""
    # Latitude and longitude, to about a degree, of the middle of its main part.
    location: tuple[float, float] | None = None
    # A region's label on a map, in Latin letters and in Cyrillic.
    short: tuple[str, ...] = ()


def places_of(names: Sequence[str]) -> list[Place | None]:
    """The place that each name of one list stands for, if any."""
    found = [place_of(name) for name in names]
    short = [place or _short_place(name) for name, place in zip(names, found, strict=True)]
    return short if sum(place is not None for place in short) > _MOSTLY * len(names) else found


@lru_cache(REMEMBERED)
def place_of(name: str) -> Place | None:
    """The place that a name stands for beyond doubt, whatever list it is in."""
    words = place_words(name)
    for index in _indexes():
        if place := index.named(words):
            return place
    plain = [word for word in words if word not in _REPUBLIC]
    if len(plain) < len(words) and (country := gazetteer("countries").named(plain)):
        return country
    if (found := _OKRUGS.fullmatch(name)) and (whole := place_of(found[1])):
        proper = gazetteer("regions").by_id.get(f"{whole.id}-proper")
        return proper if found["without"] else whole
    if (found := _REMARK.fullmatch(name)) and (place := place_of(found[1])):
        # A remark that repeats the name, or says where an okrug lies, leaves the place the same.
        other = place_of(found[2]) or _short_place(found[2]) if found[2] else None
        same = other.id in (place.id, place.within) if other else bool(found[3] and place.within)
        return place if same else None
    return None


def place_by_id(place_id: str) -> Place:
    return next(index.by_id[place_id] for index in _indexes() if place_id in index.by_id)


def place_words(name: str) -> list[str]:
    text = " ".join(name_words(name))
    return _SYNONYM.sub(lambda found: _MEANINGS[(found.lastindex or 1) - 1], text).split()


def without_raised_digits(name: str) -> str:
    """«Московская область 2»: a footnote's number may be raised only by its font, which is not read."""
    return _RAISED_DIGITS.sub("", name)


def names_a_division(words: list[str]) -> bool:
    """Whether a name says that it is an oblast, a krai or the like, even one that the gazetteer lacks."""
    return not _DIVISION.isdisjoint(words)


class Gazetteer:
    """One of the lists in resources/gazetteer."""

    def __init__(self, name: PlaceList) -> None:
        self.by_id: dict[str, Place] = {}
        self.by_code: dict[str, Place] = {}
        self._by_name: dict[str, Place] = {}
        self._by_adjective: dict[str, Place] = {}
        # Every name and code as it is written in the list.
        self.spellings: list[tuple[str, Place]] = []
        with (FOLDER / "gazetteer" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter=";"):
                self._add(row, "country" if name == "countries" else "region")

    def named(self, words: list[str]) -> Place | None:
        return next(filter(None, map(self._by_name.get, _keys(words))), None)

    def abbreviated(self, name: str) -> Place | None:
        """By a code, or by an adjective alone: «Омская», «Южный»."""
        return self.by_code.get(name.strip().upper()) or self._by_adjective.get("".join(place_words(name)))

    def _add(self, row: dict[str, str], kind: PlaceKind) -> None:
        place = Place(
            row["id"],
            cast(PlaceKind, row.get("kind", kind)),
            row["english"],
            row["russian"],
            row.get("district", ""),
            row.get("within", ""),
            (float(row["latitude"]), float(row["longitude"])) if "latitude" in row else None,
            tuple(row.get("short", "").split()),
        )
        self.by_id[place.id] = place
        codes = [*row.get("codes", "").split(), *[place.id] * (place.kind == "country")]
        names = [place.english, place.russian, *filter(None, row["other"].split("|"))]
        self.by_code |= dict.fromkeys(codes, place)
        self.spellings += ((spelling, place) for spelling in (*names, *codes))
        for name in names:
            words = place_words(name)
            self._by_name |= dict.fromkeys(_keys(words), place)
            bare = [word for word in words if word not in _REPUBLIC and word not in _DIVISION]
            # "Altai" is both a republic and a krai, and "Omsk" is a city.
            if place.kind == "region" and _REPUBLIC.intersection(words) and place.id != "altai-republic":
                self._by_name |= dict.fromkeys(_keys(bare), place)
            elif names_a_division(words) and not name.isascii():
                self._by_adjective["".join(bare)] = place


@cache
def gazetteer(name: PlaceList) -> Gazetteer:
    return Gazetteer(name)


def _indexes() -> Iterator[Gazetteer]:
    yield gazetteer("regions")
    yield gazetteer("countries")
    yield gazetteer("aggregates")


@lru_cache(REMEMBERED)
def _short_place(name: str) -> Place | None:
    if (bare := without_raised_digits(name)) != name and (place := place_of(bare)):
        return place
    return next(filter(None, (index.abbreviated(name) for index in _indexes())), None)


def _keys(words: list[str]) -> tuple[str, str]:
    """One key for any order of the words, as in "Korea, Rep.", and one for any spacing."""
    return " ".join(sorted(words)), joined_words(words)
