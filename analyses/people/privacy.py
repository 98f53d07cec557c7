"""What a method must know about people to make the form of its result that may be shared."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from algorithms.arrays import Ints
from analyses.options import Flag, option
from messages import msg

# No figure in a shared result describes fewer people than this.
SMALLEST_GROUP = 5

# What a model holds of under five people, such as a column and an answer, or a group's names.
Rare: TypeAlias = tuple[tuple[str, ...], ...]
# Texts that data steps brought in, such as files' names, each with what stands for it in a shared result.
Masks: TypeAlias = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class PersonSettings:
    """The settings' columns that bear on who is who."""

    # By the setting's name: the column chosen to identify people, if any. The surest comes first.
    keys: dict[str, str | None]
    # A quantity of which a person has one value, such as the entrance score.
    fixed: str | None = None
    # Whether lists hold only the people of the latest files, so that the column of periods must be saved.
    lists_latest: bool = False


@dataclass(frozen=True, eq=False)
class Headcount:
    # For each row of the table last scored, a number that the rows of one person share. Namesakes may too.
    # None leaves it to what the model knows.
    persons: Ints | None = None
    rare: Rare = ()


@dataclass(frozen=True)
class Training:
    """What sharing needs to know of the table that a model was fitted on, once it scores another."""

    rare: Rare
    # False where nothing showed whether those rows were different people.
    people_known: bool
    masks: Masks = ()


def people_in(groups: Ints, persons: Ints, count: int) -> Ints:
    """How many different people each of `count` groups has. A row of a negative group is in none."""
    inside = groups >= 0
    width = int(persons.max(initial=0)) + 1
    return np.bincount(np.unique(groups[inside] * width + persons[inside]) // width, minlength=count)


def one_row_each_option() -> bool:
    return option(
        False,
        Flag(),
        msg("Each row is a different person"),
        msg("Lets a result be shared where no column shows whether a person has several rows."),
    )
