"""What the user chooses before a fit, and what they can ask of it afterwards."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from algorithms.curve.admission import Admission
from analyses.options import Choice, Flag, ManyColumns, Number, OneColumn, Pick, option
from analyses.people.lists import Sharing, carry_option, sharing_option
from analyses.people.privacy import one_row_each_option
from messages import msg

Method: TypeAlias = Literal["latent", "iterative", "adaptive", "lowess"]
Better: TypeAlias = Literal["auto", "higher", "lower"]

USUAL_RELIABILITY = 0.9
METHODS = {
    "latent": msg("True preparation (recommended)"),
    "iterative": msg("Iterative, as published"),
    "adaptive": msg("Adaptive, as published"),
    "lowess": msg("Plain LOWESS"),
}
BETTER = {"auto": msg("Automatic"), "higher": msg("Higher is better"), "lower": msg("Lower is better")}
ADMISSIONS = {
    "unknown": msg("Not known"),
    "cutoffs": msg("By cut-offs on this score"),
    "ability": msg("By ability or choice, not by this score"),
    "mixed": msg("By this score and other evidence, about equally"),
}


@dataclass(frozen=True)
class Settings:
    input: str | None = option(
        None,
        OneColumn(numeric=True),
        msg("Entrance score"),
        msg("What students came in with, such as the total of their entrance exams."),
        resets=("exams",),
    )
    outcome: tuple[str, ...] | None = option(
        None,
        ManyColumns(numeric=True),
        msg("Later result"),
        msg("Such as the first session’s average. Choose several columns to compare blocks of subjects."),
        resets=("better", "lowest"),
    )
    factors: tuple[str, ...] | None = option(
        None,
        ManyColumns(),
        msg("Compare by"),
        msg("Each faculty or other group gets a curve of its own. A quantity, such as age, is held equal."),
        resets=("quantities",),
    )
    name: str | None = option(
        None,
        OneColumn(optional=True),
        msg("Student’s name or code"),
        msg("Labels the rows of the result, and shows which rows are one student’s."),
    )
    hold_equal: tuple[str, ...] = option(
        (),
        ManyColumns(),
        msg("Hold equal"),
        msg("Such as funding or age. Groups are compared as if alike in these, and no curve is split."),
        resets=("quantities",),
    )
    cohort: str | None = option(
        None,
        OneColumn(optional=True),
        msg("Year of entry"),
        msg("It is held equal, and the trend over the years is shown."),
    )
    exams: tuple[str, ...] | None = option(
        None,
        ManyColumns(numeric=True),
        msg("Entrance exams"),
        msg(
            "The exams that make up the entrance score. Merilo finds what each tells, and their reliability."
        ),
    )
    carry: tuple[str, ...] | None = carry_option()
    lowest: tuple[str, ...] | None = option(
        None,
        ManyColumns(numeric=True),
        msg("Lowest grade"),
        msg(
            "Where the later result is an average: each student’s lowest grade. The pass mark then applies "
            "to it, so that one failed exam is a failure."
        ),
    )
    better: Better = option(
        "auto",
        Choice(BETTER),
        msg("Better results"),
        msg("Lower is better for a number of failed exams, or for a 1 that means expulsion."),
    )
    admission: Admission = option(
        "unknown",
        Choice(ADMISSIONS),
        msg("How groups admit"),
        msg(
            "What decides a student’s group. A fair comparison of groups with different intakes depends on "
            "it. Until you say, Merilo names only the differences that hold for every way that the data "
            "allow."
        ),
        when=lambda settings: settings.method == "latent" and settings.factors != (),
    )
    method: Method = option("latent", Choice(METHODS), msg("Curve method"), advanced=True)
    reliability: float | None = option(
        None,
        Number(0.5, 1.0, unset=msg("Automatic")),
        msg("Reliability of the entrance score"),
        msg(
            "How much of the difference between students’ scores is real, and not luck on the day: 1 is a "
            "perfect exam. Automatic means 0.9, which is usual for entrance exams; the published methods "
            "then follow their paper."
        ),
        advanced=True,
        when=lambda settings: settings.method != "lowess" and settings.error_ratio is None,
    )
    error_ratio: float | None = option(
        None,
        Number(0.0, 1e12, unset=msg("Automatic")),
        msg("Error ratio γ"),
        msg(
            "Instead of a reliability: the variance of the entrance score’s error over that of the result’s."
        ),
        advanced=True,
        when=lambda settings: settings.method != "lowess",
    )
    span: float | None = option(
        None,
        Number(0.01, 1.0, unset=msg("Automatic")),
        msg("Share of neighbours"),
        msg(
            "The share of all students that each point of a curve is fitted to. More gives a smoother curve."
        ),
        advanced=True,
        when=lambda settings: settings.method != "latent",
    )
    quantities: tuple[str, ...] | None = option(
        None,
        ManyColumns(numeric=True),
        msg("Quantities to hold equal"),
        msg("The factors that are amounts, such as age. Any other number is read as the code of a group."),
        advanced=True,
    )
    separate_floor: bool = option(
        True,
        Flag(),
        msg("Treat a heap of lowest results separately"),
        msg("Many zeros usually mean no-shows, which say little about how well the others did."),
        advanced=True,
    )


@dataclass(frozen=True)
class Question:
    focus: str | None = option(None, Pick(), msg("Group in focus"))
    versus: str | None = option(None, Pick(), msg("Compare with"))
    score: float | None = option(
        None,
        Number(unset=msg("Typical")),
        msg("At entrance score"),
        msg("The score for which the expected result is given."),
    )
    pass_mark: float | None = option(
        None,
        Number(unset=msg("Not set")),
        msg("Pass mark"),
        msg("A result worse than this one is a failure; a result equal to it passes."),
    )
    block: str | None = option(None, Pick(), msg("Result shown"))
    cutoff: float | None = option(
        None,
        Number(unset=msg("Automatic")),
        msg("Admission cut-off"),
        msg("The lowest entrance score that would be admitted. If unset, the score at the acceptable risk."),
    )
    risk: float | None = option(
        None,
        Number(1.0, 99.0, unset=msg("Automatic")),
        msg("Acceptable risk, %"),
        msg("Merilo finds the entrance score at which the chance of failure falls to this level."),
    )
    places: int | None = option(
        None,
        Number(1, whole=True, unset=msg("A tenth")),
        msg("Students to help"),
        msg("How many of those at the highest risk go into the list."),
    )
    sharing: Sharing = sharing_option()  # noqa: RUF009
    one_row_each: bool = one_row_each_option()


def columns_used(settings: Settings) -> tuple[str, ...]:
    many = (settings.outcome, settings.factors, settings.quantities, settings.hold_equal, settings.exams)
    others = (name for names in (*many, settings.carry) for name in names or ())
    names = (settings.name, settings.input, *others, settings.cohort, *(settings.lowest or ()))
    return tuple(dict.fromkeys(name for name in names if name))
