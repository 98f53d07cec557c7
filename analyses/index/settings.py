"""What the user can set and ask of the composite index."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from algorithms.index.coverage import FEWEST_PERIODS
from algorithms.index.scaling import Scale
from algorithms.index.weights import SNR_THRESHOLD
from analyses.index.grid_rows import MEANS, Block, Indicator, Mean
from analyses.index.structure import why_fixed
from analyses.maps.outlines import Outlines
from analyses.options import (
    Choice,
    Flag,
    Grid,
    ManyColumns,
    MapFile,
    Number,
    OneColumn,
    Pick,
    Sliders,
    Words,
    option,
    seed_option,
)
from analyses.places.options import PartLimit, Scenario, limits_option, scenarios_option
from messages import Message, msg
from tables.period_axis import period_axis
from tables.table import Table

IndexMethod: TypeAlias = Literal["stable", "published", "fixed"]
SCALES = {
    "minmax": msg("From worst to best"),
    "zscore": msg("Z-scores"),
    "rank": msg("Percentile ranks"),
    "goalposts": msg("Between goalposts"),
    "none": msg("Values as they stand"),
}


def _period_choices(table: Table, settings: "Settings") -> tuple[str, ...]:
    column = table.find(settings.period or "")
    return ("", *period_axis(column).names) if column else ()


def periods_in(table: Table, settings: "Settings") -> int:
    return max(len(_period_choices(table, settings)) - 1, 1)


def _fixed_instead(table: Table, settings: "Settings", model: Any) -> tuple[str, Message] | None:
    if settings.method == "fixed":
        return None
    if model is not None:
        return next((("fixed", each.text) for each in model.notices if each.code == "fixed_weights"), None)
    periods = periods_in(table, settings)
    reason = (
        why_fixed(periods, settings.preparation, ())
        if settings.preparation and periods < FEWEST_PERIODS
        else None
    )
    return None if reason is None else ("fixed", reason)


@dataclass(frozen=True)
class Settings:
    unit: str | None = option(
        None, OneColumn(), msg("Unit"), msg("The column that names the regions, countries or institutions.")
    )
    period: str | None = option(
        None,
        OneColumn(optional=True),
        msg("Period"),
        msg("The column of years or other periods."),
        resets=("from_", "to"),
    )
    indicators: tuple[str, ...] | None = option(
        None, ManyColumns(numeric=True), msg("Indicators"), msg("The columns that make up the index.")
    )
    preparation: tuple[Indicator, ...] | None = option(
        None,
        Grid(Indicator, confirms="confirmed"),
        msg("Directions and blocks"),
        msg("For each indicator: which way is better, its block, and any logarithm or division."),
        resets=("indicators",),
    )
    confirmed: bool = option(False, Flag(), msg("Directions are confirmed"), flag=False)
    from_: str = option(
        "",
        Words(_period_choices),
        msg("First period"),
        msg("Leave it empty to go back as far as the data cover."),
        when=lambda settings: bool(settings.period),
    )
    to: str = option(
        "",
        Words(_period_choices),
        msg("Last period"),
        msg("Leave it empty for the latest period that the data cover."),
        when=lambda settings: bool(settings.period),
    )
    method: IndexMethod = option(
        "stable",
        Choice(
            {
                "stable": msg("Signal-to-noise weights"),
                "fixed": msg("Equal weights, or your own"),
                "published": msg("Signal-to-noise, as in the paper"),
            },
            _fixed_instead,
        ),
        msg("Weights"),
        msg(
            "Signal-to-noise weights need three periods, and give way to any weights that you enter. "
            "The paper’s rule can give negative weights."
        ),
    )
    threshold: float = option(
        SNR_THRESHOLD,
        Number(0.5, 10.0),
        msg("Signal-to-noise threshold"),
        msg("A loading counts if its mean over the periods is this many times its spread."),
        advanced=True,
    )
    longest_gap: int = option(
        2,
        Number(0, 10, whole=True),
        msg("Longest gap to fill"),
        msg("In periods. A unit with a longer gap in an indicator is set aside."),
        advanced=True,
    )
    resamples: int = option(
        1000,
        Number(100, 10_000, whole=True),
        msg("Resamples"),
        msg("How many times the index is recomputed to find the intervals of places."),
        advanced=True,
    )
    seed: int = seed_option()
    zero_is_missing: tuple[str, ...] = option(
        (),
        ManyColumns(numeric=True),
        msg("0 means “no data” in"),
        msg("In these columns every zero counts as an empty cell."),
        advanced=True,
    )
    zero_is_real: tuple[str, ...] = option(
        (),
        ManyColumns(numeric=True),
        msg("0 is a real value in"),
        msg("In these columns every zero is used, however far it lies from the other values."),
        advanced=True,
        when=lambda settings: bool(settings.zero_is_real),
    )
    codes_are_real: tuple[str, ...] = option(
        (),
        ManyColumns(numeric=True),
        msg("Numbers such as −999 are real in"),
        msg("In these columns no number is taken for a code that means “no data”."),
        advanced=True,
        when=lambda settings: bool(settings.codes_are_real),
    )
    blocks: tuple[Block, ...] = option(
        (),
        Grid(Block, growable=True, tree=True, of_columns=False),
        msg("Blocks and weights"),
        msg("For each block: the block that holds it, its weight and its kind of mean."),
    )
    scale: Scale = option(
        "minmax", Choice(SCALES), msg("Scale"), msg("How indicators in different units are made comparable.")
    )
    mean: Mean = option(
        "arithmetic",
        Choice(MEANS),
        msg("Kind of mean"),
        msg("Under a geometric mean, a strong indicator makes up less for a weak one."),
    )
    outliers: Literal["auto", "compress", "keep"] = option(
        "auto",
        Choice(
            {"auto": msg("As suits the weights"), "compress": msg("Draw them in"), "keep": msg("Leave them")}
        ),
        msg("Extreme values"),
        msg("By default they are drawn in only under signal-to-noise weights."),
        advanced=True,
        when=lambda settings: settings.scale not in ("rank", "goalposts"),
    )
    out_of: float = option(
        100.0,
        Number(1.0, 1000.0),
        msg("Top of the scale"),
        msg("The index of a participant that is best at everything, such as 100 or 1."),
        advanced=True,
        when=lambda settings: settings.scale not in ("zscore", "none"),
    )
    within: str = option(
        "",
        OneColumn(optional=True),
        msg("Group of participants"),
        msg(
            "Places are also given within these groups. Russian regions have their federal districts anyway."
        ),
    )


@dataclass(frozen=True)
class Question:
    focus: str | None = option(
        None,
        Pick(),
        msg("Focus on"),
        msg("The unit whose profile is shown."),
        resets=("what_if", "target_place"),
    )
    highlight: tuple[str, ...] = option(
        (), Pick(many=True), msg("Compare with"), msg("Further units to light up in the charts.")
    )
    at: str | None = option(
        None,
        Pick(ordered=True),
        msg("Period shown"),
        msg("The period whose places are shown. By default, the latest."),
        resets=("what_if",),
    )
    since: str | None = option(
        None, Pick(), msg("Change since"), msg("The period to compare it with. By default, the earliest.")
    )
    components_of: str | None = option(
        None,
        Pick(),
        msg("Components of block"),
        msg("The block whose loadings and informativeness are drawn."),
        advanced=True,
    )
    current_prices: tuple[str, ...] = option(
        (),
        Pick(many=True, columns=True),
        msg("In current prices"),
        msg("Money that is not corrected for inflation. No change is called real because it grew."),
        advanced=True,
    )
    real_growth: tuple[str, ...] = option(
        (),
        Pick(many=True, columns=True),
        msg("Growth is real in"),
        msg("Indicators that grow for all units, but are in constant prices or are not money."),
        advanced=True,
    )
    target_place: int | None = option(
        None,
        Number(1, whole=True, unset=msg("Next round place")),
        msg("Target place"),
        msg("The place to aim for. By default, the next round one that takes more than the noise."),
    )
    what_if: tuple[tuple[str, float], ...] = option(
        (),
        Sliders(),
        msg("What if"),
        msg("Change the indicators, in their own units, and see the place move."),
    )
    limits: tuple[PartLimit, ...] = limits_option()
    scenarios: tuple[Scenario, ...] = scenarios_option()
    map_shows: Literal["value", "change"] = option(
        "value", Choice({"value": msg("Level"), "change": msg("Change")}), msg("Colour by")
    )
    map_of: str | None = option(
        None, Pick(), msg("Block or indicator"), msg("What the map shows. Left empty, it is the whole index.")
    )
    map: Outlines | None = option(
        None,
        MapFile(),
        msg("Borders"),
        msg("A GeoJSON file with the outlines of the territories. Without one, each is an equal tile."),
        flag=False,
    )


def columns_used(settings: Settings) -> tuple[str, ...]:
    divisors = (name for row in settings.preparation or () for name in (row.divide_by, row.deflator))
    names = (settings.unit, settings.period, *(settings.indicators or ()), *divisors, settings.within)
    return tuple(dict.fromkeys(name for name in names if name))
