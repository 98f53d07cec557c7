"""Declares each option once. The form, the command line and the saved settings are built from this.

A settings or question class is a frozen dataclass whose fields are made by `option`.
"""

import dataclasses
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from messages import Message, Problem, msg
from tables.table import Table

T = TypeVar("T")


@dataclass(frozen=True)
class OneColumn:
    """Holds a column's name. `None` asks for a guess, and "" means none, if `optional`."""

    numeric: bool = False
    optional: bool = False


@dataclass(frozen=True)
class ManyColumns:
    """Holds a tuple of column names. `None` asks for a guess."""

    numeric: bool = False


@dataclass(frozen=True)
class Choice:
    """Holds one of the ids."""

    labels: Mapping[str, Message]
    # Given the table, the settings and any model: the id that the fit uses instead, and why.
    overruled: Callable[[Table, Any, Any], tuple[str, Message] | None] | None = None


@dataclass(frozen=True)
class Number:
    """Holds a float, or an int if `whole`. It may hold `None` if `unset` says what that means."""

    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    unset: Message | None = None


@dataclass(frozen=True)
class Flag:
    """Holds a bool."""


@dataclass(frozen=True)
class Words:
    """Holds the user's own text. `choices` lists the texts that make sense, given the table and settings."""

    choices: Callable[[Table, Any], tuple[str, ...]] | None = None
    # For a text that may name columns: the same text, given what each column is now called.
    renamed: Callable[[str, Callable[[str], str]], str] | None = None


@dataclass(frozen=True)
class Order:
    """Holds a tuple of the user's texts, which they can put in order."""


@dataclass(frozen=True)
class Grid:
    """Holds a tuple of `row`, a dataclass declared with `option`, whose first field names the row.

    `None` asks for a proposal.
    """

    row: type
    # Whether the user may add and remove rows. Each field of `row` then needs a default.
    growable: bool = False
    # A Flag among the same settings, which accepting the grid sets.
    confirms: str | None = None
    # True for the index's blocks, which the window edits as a tree, together with their indicators.
    tree: bool = False
    # False where the first field holds a name of the user's own, and never a column's.
    of_columns: bool = True


@dataclass(frozen=True)
class Remark:
    """Holds a `Message` or `None`: Merilo's read-only reason for a proposed grid row."""


@dataclass(frozen=True)
class Pick:
    """For questions. Holds one name from the report's domain or `None`; a tuple of names if `many`."""

    many: bool = False
    # True for periods, through which a slider can play.
    ordered: bool = False
    # True where only columns are on offer. Otherwise a name that is also a cell's or a block's means that.
    columns: bool = False


@dataclass(frozen=True)
class Sliders:
    """For questions. Holds (column, value) pairs for the sliders that the user has moved."""


@dataclass(frozen=True)
class MapFile:
    """For questions. Holds the `Outlines` that were read from the user's GeoJSON file, or `None`."""


Kind: TypeAlias = (
    OneColumn
    | ManyColumns
    | Choice
    | Number
    | Flag
    | Words
    | Order
    | Grid
    | Remark
    | Pick
    | Sliders
    | MapFile
)


@dataclass(frozen=True)
class Option:
    default: object
    kind: Kind
    label: Message
    help: Message | None
    # Folded away under "Method options".
    advanced: bool
    # Whether it applies, given the other fields. The form hides it, or the grid disables it, when not.
    when: Callable[[Any], bool] | None
    # Whether the command line gets `--field-name`.
    flag: bool
    # Fields of the same class that go back to their defaults when the user changes this one.
    resets: tuple[str, ...]

    def applies(self, owner: object) -> bool:
        return self.when is None or self.when(owner)


def option(
    default: T,
    kind: Kind,
    label: Message,
    help: Message | None = None,
    *,
    advanced: bool = False,
    when: Callable[[Any], bool] | None = None,
    flag: bool = True,
    resets: tuple[str, ...] = (),
) -> T:
    declared = Option(default, kind, label, help, advanced, when, flag, resets)
    return dataclasses.field(default=default, metadata={"option": declared})


def seed_option() -> int:
    return option(
        0,
        Number(0, 2**31 - 1, whole=True),
        msg("Random seed"),
        msg("The same seed always gives the same result."),
        advanced=True,
    )


def options_of(owner: Any) -> Iterator[tuple[str, Option]]:
    """The declared fields of a settings, question or grid-row class, or of an instance."""
    for field in dataclasses.fields(owner):
        if "option" in field.metadata:
            yield field.name, field.metadata["option"]


def changed(owner: T, name: str, value: object) -> T:
    """A copy with one field set by the user, and the fields that depend on it reset."""
    declared = dict(options_of(owner))
    resets = {reset: declared[reset].default for reset in declared[name].resets}
    return dataclasses.replace(owner, **resets, **{name: value})  # type: ignore[type-var]


def name_defaults(question: Any) -> dict[str, Any]:
    """The defaults of a question's fields that choose by name whom to look at, and so may name a person."""
    naming = Pick | Sliders | Words
    return {name: each.default for name, each in options_of(question) if isinstance(each.kind, naming)}


def check_options(owner: Any) -> None:
    """Raise a `Problem` for the first number or choice outside its declaration."""
    for name, declared in options_of(owner):
        value, kind = getattr(owner, name), declared.kind
        if value is None:
            continue
        if isinstance(kind, Number) and not (math.isfinite(value) and kind.low <= value <= kind.high):
            raise Problem("bad_option", _out_of_range(declared.label, kind, value))
        if isinstance(kind, Choice) and value not in kind.labels:
            text = msg(
                "“{option}” cannot be “{value}”. Choose one of: {choices}.",
                option=declared.label,
                value=str(value),
                choices=tuple(kind.labels),
            )
            raise Problem("bad_option", text)
        if isinstance(kind, Grid):
            for row in value:
                check_options(row)


def _out_of_range(label: Message, kind: Number, value: float) -> Message:
    if not math.isfinite(value):
        return msg("“{option}” must be a finite number.", option=label)
    if value < kind.low:
        return msg("“{option}” must be at least {low}, not {value}.", option=label, low=kind.low, value=value)
    return msg("“{option}” must be at most {high}, not {value}.", option=label, high=kind.high, value=value)
