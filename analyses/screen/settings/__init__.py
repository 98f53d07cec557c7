"""What the user chooses before screening, and what they may ask of the result."""

from dataclasses import dataclass
from typing import Literal

from algorithms.screen.cascade import Coding
from analyses.options import Choice, Flag, Grid, ManyColumns, Number, OneColumn, Pick, option, seed_option
from analyses.people.lists import Sharing, carry_option, sharing_option
from analyses.people.privacy import one_row_each_option
from analyses.screen.settings.derived import DerivedRow, index_named
from analyses.screen.settings.rules import RuleRow
from analyses.screen.settings.scheme import SchemeRow, with_role
from messages import msg


def _has_no_threshold(settings: "Settings") -> bool:
    return not any(row.has_threshold for row in with_role(settings.scheme, "outcome"))


@dataclass(frozen=True)
class Settings:
    # The scheme's outcomes as a list to tick. `guess` carries a change here over to the scheme.
    outcomes: tuple[str, ...] | None = option(
        None,
        ManyColumns(),
        msg("Outcomes"),
        msg("What was measured, or what happened later: the columns that the answers should foretell."),
    )
    name: str | None = option(
        None, OneColumn(optional=True), msg("Person’s name"), msg("What to call each person in the list.")
    )
    id: str | None = option(
        None,
        OneColumn(optional=True),
        msg("Person’s ID"),
        msg("Rows with one ID are one person: they are tested together and invited once."),
    )
    by: tuple[str, ...] | None = option(
        None,
        ManyColumns(),
        msg("Count by"),
        msg("Columns such as faculty or year, to count people at risk by."),
    )
    scheme: tuple[SchemeRow, ...] | None = option(
        None,
        Grid(SchemeRow, confirms="confirmed"),
        msg("Scheme"),
        msg("Each column’s role, its group, and which way is better."),
        resets=("outcomes",),
    )
    derived: tuple[DerivedRow, ...] | None = option(
        None,
        Grid(DerivedRow, growable=True),
        msg("Derived indices"),
        msg("Indices to compute from raw measurements. Each joins the scheme as an outcome."),
    )
    confirmed: bool = option(False, Flag(), msg("The directions are confirmed"), flag=False)
    risk_share: float = option(
        0.2,
        Number(0.01, 0.9),
        msg("Share at risk"),
        msg("Where no outcome has a threshold, this share with the worst measurements counts as at risk."),
        when=_has_no_threshold,
    )
    least_answered: float = option(
        0.5,
        Number(0.05, 1.0),
        msg("Least share answered"),
        msg("Someone who answered a smaller share of the questions is not scored."),
        advanced=True,
    )
    model: Literal["blend", "cascade"] = option(
        "blend",
        Choice({"blend": msg("Blend of models"), "cascade": msg("The paper’s cascade alone")}),
        msg("Model"),
        msg("The blend joins the cascade, a linear model and decision trees, by how well each predicts."),
        advanced=True,
    )
    coding: Coding = option(
        "fitted",
        Choice(
            {
                "fitted": msg("Fitted to the outcome"),
                "gentle": msg("Harrington’s curve, 0.2 to 0.8"),
                "published": msg("As published, −6 to 6"),
            }
        ),
        msg("Coding of answers"),
        msg("How an answer becomes a desirability. The published coding lets one bad answer zero a group."),
        advanced=True,
    )
    weights: Literal["fitted", "equal"] = option(
        "fitted",
        Choice({"fitted": msg("Fitted to the outcome"), "equal": msg("Equal, as published")}),
        msg("Weights of questions"),
        msg("How much each question counts in its group’s score."),
        advanced=True,
    )
    filter: Literal["errors", "hits"] = option(
        "errors",
        Choice({"errors": msg("By hits and errors"), "hits": msg("By hits, as published")}),
        msg("Filter of networks"),
        msg("How weak networks are told from the best one, on rows set aside."),
        advanced=True,
    )
    tolerance: float = option(
        0.05,
        Number(0.001, 0.5),
        msg("Tolerance of a hit"),
        msg("A prediction this close to the measured score, on its scale of 0 to 1, counts as a hit."),
        advanced=True,
    )
    namesakes: bool = option(
        False,
        Flag(),
        msg("Repeated names are namesakes"),
        msg("Rows with the same name and no ID are different people."),
        when=lambda settings: bool(settings.name) and not settings.id,
        advanced=True,
    )
    seed: int = seed_option()
    carry: tuple[str, ...] | None = carry_option()
    compare: tuple[str, ...] | None = option(
        None,
        ManyColumns(),
        msg("Check fairness by"),
        msg("Columns such as sex or age, to see whether the list misses some people more than others."),
    )
    rules: tuple[RuleRow, ...] | None = option(
        None,
        Grid(RuleRow, growable=True),
        msg("Always invite"),
        msg(
            "Does any answer call for a talk whatever the risk, such as thoughts of self-harm? "
            "People who gave it come first in the list."
        ),
    )


@dataclass(frozen=True)
class Question:
    appointments: int | None = option(
        None,
        Number(1, whole=True, unset=msg("automatic")),
        msg("Appointments"),
        msg("How many people you can invite."),
    )
    faculty: str | None = option(None, Pick(), msg("Faculty or year"), msg("Invite from this one only."))
    person: str | None = option(None, Pick(), msg("Person"), msg("Show what lies behind this person’s risk."))
    curve: str | None = option(
        None, Pick(), msg("Desirability of"), msg("The column whose desirability curve is drawn.")
    )
    one_row_each: bool = one_row_each_option()
    include_measured: bool = option(
        False,
        Flag(),
        msg("Include people already measured"),
        msg("They are left out of the list, unless everyone was measured."),
    )
    include_earlier: bool = option(
        False,
        Flag(),
        msg("Include earlier years"),
        msg("People from the files of earlier years teach the model, but are left out of the list."),
    )
    last_file_only: bool = option(
        False,
        Flag(),
        msg("Invite from the last file only"),
        msg("For files that no date tells apart, where the others are from earlier years."),
    )
    places: Sharing = sharing_option()  # noqa: RUF009
    fair_by: str | None = option(
        None, Pick(), msg("Compare by"), msg("The column whose groups are compared for fairness.")
    )


def columns_used(settings: Settings) -> tuple[str, ...]:
    recipes = {recipe.index: recipe for recipe in settings.derived or ()}
    names = [settings.name, settings.id, *(settings.by or ()), *(settings.carry or ())]
    names += [*(settings.compare or ()), *(rule.column for rule in settings.rules or ())]
    for row in settings.scheme or ():
        if row.role != "ignore":
            recipe = recipes.get(index_named(row.column) or "")
            names += recipe.columns if recipe else [row.column]
    return tuple(dict.fromkeys(filter(None, names)))
