"""What the user chooses before an audit, and what they may ask of its result."""

from dataclasses import dataclass

from algorithms.audit.result import Method
from analyses.options import (
    Choice,
    Grid,
    ManyColumns,
    Number,
    OneColumn,
    Pick,
    Sliders,
    Words,
    option,
    seed_option,
)
from analyses.places.options import PartLimit, Scenario, limits_option, scenarios_option
from messages import msg

METHOD_NAMES = {
    "consensus": msg("Consensus within rounding"),
    "stepwise": msg("Stepwise exclusion, as published"),
    "order": msg("From places alone"),
}


@dataclass(frozen=True)
class StatedWeight:
    part: str = option("", Words(), msg("Partial score"))
    weight: float | None = option(None, Number(0, 1e9, unset=msg("Not stated")), msg("Stated weight"))


@dataclass(frozen=True)
class Settings:
    name: str | None = option(
        None, OneColumn(optional=True), msg("Name"), msg("The column that names each institution.")
    )
    score: str | None = option(
        None,
        OneColumn(numeric=True, optional=True),
        msg("Overall score"),
        msg("The published overall score. Without one, the weights are found from the places."),
        resets=("parts", "components"),
    )
    place: str | None = option(
        None,
        OneColumn(numeric=True, optional=True),
        msg("Place"),
        msg("The published place. Ties and bands such as 201–250 are welcome."),
    )
    parts: tuple[str, ...] | None = option(
        None,
        ManyColumns(numeric=True),
        msg("Partial scores"),
        msg("The columns that the overall score should be made of."),
        resets=("components",),
    )
    by: str | None = option(
        None,
        OneColumn(optional=True),
        msg("Separate tables by"),
        msg("A column such as the year, where the file holds several league tables."),
    )
    stated_weights: tuple[StatedWeight, ...] | None = option(
        None,
        Grid(StatedWeight),
        msg("Publisher’s stated weights"),
        msg("Enter them as percentages or as fractions to test them against the table."),
        flag=False,
    )
    method: Method = option(
        "consensus",
        Choice(METHOD_NAMES),
        msg("Method"),
        msg("Consensus finds the most. Where no overall score is published, places are used in any case."),
        advanced=True,
    )
    seed: int = seed_option()
    components: tuple[str, ...] | None = option(
        None,
        ManyColumns(numeric=True),
        msg("Components of the parts"),
        msg("In a nested index, the columns that the partial scores are themselves made of."),
        advanced=True,
    )
    peer_columns: tuple[str, ...] | None = option(
        None,
        ManyColumns(),
        msg("Peer groups"),
        msg("Columns such as the country or the type, by which to choose whom to compare with."),
    )


@dataclass(frozen=True)
class Question:
    group: str | None = option(
        None, Pick(), msg("League table"), msg("Which of the several tables to show."), resets=("what_if",)
    )
    focus: str | None = option(
        None,
        Pick(),
        msg("My institution"),
        msg("See how it stands against its rivals, and what it would take to move up."),
        resets=("what_if", "target_place"),
    )
    rivals: tuple[str, ...] = option(
        (),
        Pick(many=True),
        msg("Rivals"),
        msg("Left empty, these are the three just ahead, among your peers if you chose them."),
    )
    target_place: int | None = option(
        None,
        Number(1, whole=True, unset=msg("Next band or round place")),
        msg("Target place"),
        msg("The place that your institution aims for."),
    )
    what_if: tuple[tuple[str, float], ...] = option(
        (), Sliders(), msg("What if"), msg("Change your institution’s partial scores and see its place move.")
    )
    since: str | None = option(
        None, Pick(), msg("Since"), msg("The year to compare with. Left empty, it is the one before.")
    )
    other_names: tuple[str, ...] = option(
        (),
        Pick(many=True),
        msg("Renamed institutions"),
        msg("Names that one institution has in different years, each pair as “Old name = New name”."),
    )
    peers_by: str | None = option(
        None,
        Pick(columns=True),
        msg("Peers by"),
        msg("Compare with those that share your value in this column, not with the nearest in place."),
        resets=("peers",),
    )
    peers: tuple[str, ...] = option(
        (), Pick(many=True), msg("List of peers"), msg("Your own list of institutions to compare with.")
    )
    plan_chance: int = option(
        50,
        Number(50, 95, whole=True),
        msg("Chance to plan for, %"),
        msg("A higher chance of reaching the target next year takes a larger gain."),
    )
    limits: tuple[PartLimit, ...] = limits_option()
    scenarios: tuple[Scenario, ...] = scenarios_option()


def columns_used(settings: Settings) -> tuple[str, ...]:
    parts = (*(settings.parts or ()), *(settings.components or ()))
    chosen = (
        settings.name,
        settings.score,
        settings.place,
        settings.by,
        *parts,
        *(settings.peer_columns or ()),
    )
    return tuple(dict.fromkeys(name for name in chosen if name))
