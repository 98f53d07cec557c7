"""Judges columns as keys by their values, and finds the keys that two tables share."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from tables.keys import distinct, key_codes, row_of_each, sizes
from tables.name_keys import name_key
from tables.table import Column, Table

_ID_HEADER = re.compile(
    r"(?<![a-zа-я])(?:id|code|login|username|e-?mail|код|номер|логин|снилс|инн|шифр|таб|почт[аы]|зач[её]тк\w+)(?![a-zа-я])"
    r"|(?:student|staff|employee|personnel|roll|patient)[ _]?(?:no|number|id)|(?-i:[a-z]I[Dd]\b)",
    re.IGNORECASE,
)
_ROW_HEADER = re.compile(r"(?:№|#|n|no\.?|nr\.?|row|index|rownames|номер)? ?(?:п/?п)?", re.IGNORECASE)
_PERSON_HEADER = re.compile(
    r"(?:first|last|full|given|family|sur)[ _]?name|student|employee|person|patient"
    r"|ф\.? ?и\.? ?о|фамили|\bимя|студент|сотрудник",
    re.IGNORECASE,
)
_INITIALS = re.compile(r"\b[A-ZА-ЯЁ]\.|(?:вич|вна)$")
_WORDED = frozenset({"words", "names"})
_SAMPLE = 200
_profiles: "WeakKeyDictionary[Table, tuple[Key, ...]]" = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Key:
    column: Column
    # "small": whole numbers that unrelated columns would share by chance. "code": any other number or code.
    # "names": words that may be people's names.
    kind: Literal["small", "code", "words", "names"]
    values: int
    rows: int
    # Its header says that it identifies something.
    named: bool
    # It counts 1, 2, 3 down the rows, perhaps with gaps.
    numbers_rows: bool = False

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def names_people(self) -> bool:
        return self.kind == "names" and _names_people(self.column)

    @property
    def identifies(self) -> bool:
        if self.kind == "code":
            return self.named or self.values >= (5 if self.column.kind == "text" else 10)
        return self.kind == "small" and self.named


@dataclass(frozen=True, eq=False)
class Link:
    """Key columns that two tables share. The first pair is the main one."""

    left: tuple[Key, ...]
    right: tuple[Key, ...]
    # Keys found on both sides, and their share of the side that has fewer.
    shared: int
    share: float
    left_unique: bool
    right_unique: bool
    # The share of each side's rows that have a match.
    matched: tuple[float, float]

    @property
    def reversed(self) -> "Link":
        return Link(
            self.right,
            self.left,
            self.shared,
            self.share,
            self.right_unique,
            self.left_unique,
            self.matched[::-1],
        )

    @property
    def proven(self) -> bool:
        """Whether the values could hardly agree by chance."""
        left, right = self.left[0], self.right[0]
        same_header = name_key(left.name) == name_key(right.name) and not _ROW_HEADER.fullmatch(left.name)
        kinds = {left.kind, right.kind}
        if self.share < 0.5 or (left.numbers_rows and right.numbers_rows) or kinds & _WORDED:
            return False
        if left.numbers_rows or right.numbers_rows:
            return same_header and left.named
        if "small" in kinds:
            return left.named and right.named
        return self.shared >= 5 or (left.named and right.named)


def keys_of(table: Table) -> tuple[Key, ...]:
    if table not in _profiles:
        _profiles[table] = tuple(key for column in table.columns if (key := _key(column)))
    return _profiles[table]


def identifiers(table: Table) -> list[Key]:
    """The columns that may say whom a row is about, the likeliest first."""
    found = [
        key for key in keys_of(table) if key.identifies and not key.numbers_rows and 2 * key.rows > len(table)
    ]
    named = [key for key in found if key.named or key.column.kind == "text"]
    return sorted(named or found, key=lambda key: (-key.values, key.column.kind == "text"))


def link_of(left: tuple[Key, ...], right: tuple[Key, ...]) -> Link:
    codes, count = key_codes([key.column for key in left], [key.column for key in right])
    first, second = (sizes(each, count) for each in codes)
    shared = int(((first > 0) & (second > 0)).sum())
    fewer = min(np.count_nonzero(first), np.count_nonzero(second))
    return Link(
        left,
        right,
        shared,
        shared / max(int(fewer), 1),
        bool(first.max(initial=0) <= 1),
        bool(second.max(initial=0) <= 1),
        (float(first[second > 0].sum() / len(codes[0])), float(second[first > 0].sum() / len(codes[1]))),
    )


def links(left: Table, right: Table, grouped: Container[Column | None] = ()) -> list[Link]:
    """The proven first, by the keys that they match, and then the rest, by the rows matched on both sides.

    `grouped` are columns by which rows were rolled up. They repeated, so they do not merely number rows.
    """
    firsts, seconds = (
        [replace(key, numbers_rows=False) if key.column in grouped else key for key in keys_of(table)]
        for table in (left, right)
    )
    found = [
        link_of((first,), (second,)) for first in firsts for second in seconds if _may_link(first, second)
    ]
    found = [link for link in found if link.shared >= 2 and link.share >= 0.05]
    return sorted(found, key=_rank)


def _rank(link: Link) -> tuple[bool, float, int, bool]:
    rows = 0.0 if link.proven else link.matched[0] * link.matched[1]
    return not link.proven, -rows, -link.shared, link.left[0].column.kind == "text"


def widened(link: Link, left: Table, right: Table) -> Link:
    """A key that repeats on both sides, with the like-named columns that make it unique on one."""
    wide = link
    others = {name_key(key.name): key for key in keys_of(right) if key.name != link.right[0].name}
    for key in keys_of(left):
        other = others.get(name_key(key.name))
        if (
            other
            and key.name != link.left[0].name
            and not (wide.left_unique or wide.right_unique)
            and _may_extend(key)
        ):
            wider = link_of((*wide.left, key), (*wide.right, other))
            wide = wider if wider.share >= 0.5 else wide
    return wide if wide.left_unique or wide.right_unique else link


def disagree(first: Link, second: Link) -> bool:
    """Whether two keys would pair the rows differently, as a student's number and their tutor's would."""
    partners = []
    for link in (first, second):
        (left, right), count = key_codes([k.column for k in link.left], [k.column for k in link.right])
        partners.append(row_of_each(right, count)[left])
    both = (partners[0] >= 0) & (partners[1] >= 0)
    return bool((partners[0] != partners[1])[both].sum() > 0.1 * both.sum())


def _may_extend(key: Key) -> bool:
    return key.column.kind != "number" or key.named


def _may_link(first: Key, second: Key) -> bool:
    if {first.kind, second.kind} & _WORDED and first.column.kind != second.column.kind:
        return False
    if "period" in (first.column.kind, second.column.kind):
        return False
    # Answers on a scale and other columns of a few values are no keys, unless one side lists each once.
    return any(key.values >= 0.5 * key.rows or key.identifies for key in (first, second)) and all(
        key.kind != "small" or key.named or key.numbers_rows or name_key(first.name) == name_key(second.name)
        for key in (first, second)
    )


def _key(column: Column) -> Key | None:
    if column.kind == "number":
        head = column.numbers[:1000]
        if column.low is not None or (np.nan_to_num(head) % 1).any():
            return None
    codes, values = distinct(column)
    if len(values) < 2:
        return None
    rows, named = int((codes >= 0).sum()), bool(_ID_HEADER.search(column.name))
    if column.kind == "period":
        return Key(column, "words", len(values), rows, False)
    if values.dtype == object:
        return Key(column, _text_kind(column, named), len(values), rows, named)
    if (values % 1).any() or values.min() < 0:
        return None
    padded = column.kind == "text"
    dense = values.max() <= 3 * len(values) + 10
    counts = dense and not padded and len(values) == rows and bool((np.diff(values) > 0).all())
    small = not padded and (dense or np.median(values) < 1000)
    return Key(column, "small" if small else "code", len(values), rows, named or padded, counts)


def _text_kind(column: Column, named: bool) -> Literal["code", "words", "names"]:
    coded = [
        "@" in text
        or ((named or any(map(str.isdigit, text))) and not re.search(r"[^\W\d]{3}\W* |[^\W\d]\.\S*$", text))
        or (named and " " not in text)
        for text in _sample(column)
    ]
    if np.mean(coded) >= 0.9:
        return "code"
    return "names" if "name" in column.name.casefold() or _names_people(column) else "words"


def _names_people(column: Column) -> bool:
    initials = np.mean([bool(_INITIALS.search(text)) for text in _sample(column)])
    return bool(initials > 0.5 or _PERSON_HEADER.search(column.name))


def _sample(column: Column) -> tuple[str, ...]:
    names = column.labels.names
    return names[:: max(1, len(names) // _SAMPLE)]
