"""What Excel's charts of every kind share: colours, axes, and the sheet that holds their numbers."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from xlsxwriter.utility import xl_range_abs

from algorithms.arrays import Floats
from messages import Text, msg
from reports.chart_geometry import counts_places, with_whole_ticks
from reports.charts import Axis, Chart, Tone
from reports.labels import shortened
from reports.palette import LIGHT_PALETTE
from reports.ticks import is_whole, round_step, tick_spec
from reports.workbook.book import FAINT_INK, RULE, Book
from reports.workbook.cells import writable
from reports.workbook.listing import number_format

# XlsxWriter's options for a series, an axis and so on.
Options: TypeAlias = dict[str, Any]

SMALL_FONT = {"size": 9, "color": "#333B45"}
WHISKER_INK = "#222222"
_SYMBOLS = ("circle", "square", "diamond", "triangle")
_NAMED_SYMBOLS = {"muted": "circle", "alert": "triangle", "focus": "diamond"}
_DASHES = ("solid", "long_dash", "dash_dot", "square_dot")
_LONGEST_LEGEND_ENTRY, _FOCUS_SIZE = 80, 11
_SMALLEST_PLAIN_STEP = 1e-12


def colour(tone: Tone) -> str:
    return LIGHT_PALETTE.colour(tone)


def marker(tone: Tone, points: int, *, pale: bool = False) -> Options:
    """`points` is how many the whole chart has. Pale markers let a line of the same colour show."""
    size = (7 if points <= 40 else 5 if points <= 400 else 3) + 2 * (tone == "alert")
    size = _FOCUS_SIZE if tone == "focus" else size
    shade = colour(tone)
    if pale:
        shade = "#" + bytes((part + 255) // 2 for part in bytes.fromhex(shade[1:])).hex()
    return {
        "type": _NAMED_SYMBOLS[tone] if isinstance(tone, str) else _SYMBOLS[tone % len(_SYMBOLS)],
        "size": size,
        "fill": {"color": shade},
        "border": {"none": True},
    }


def stroke(tone: Tone, dashed: bool = False) -> Options:
    dash = "dash" if dashed else "solid" if isinstance(tone, str) else _DASHES[tone % len(_DASHES)]
    width = 0.75 if tone == "muted" else 3.0 if tone == "focus" else 2.0
    return {"color": colour(tone), "width": width, "dash_type": dash}


def guide_stroke(tone: Tone) -> Options:
    if tone == "focus":
        return {"color": colour(tone), "width": 1.75, "dash_type": "long_dash"}
    return {"color": colour(tone) if tone == "alert" else FAINT_INK, "width": 1.0, "dash_type": "dash"}


def literal(book: Book, text: Text, longest: int = 200) -> str:
    """XlsxWriter takes a chart text such as "Go!A1" for a cell reference, unless something breaks it."""
    words = " ".join(writable(book.language(text)).split())
    return (words if len(words) <= longest else words[: longest - 1] + "…").replace("!", "!\u200b")


def names(book: Book, texts: Sequence[Text], letters: int, lines: int = 1) -> list[str]:
    """Texts that stand together, each shortened to so many lines without losing what tells it apart."""
    return shortened([literal(book, text, 600) for text in texts], letters, lines)


def data_labels(texts: Sequence[str], position: str, font: Options = SMALL_FONT) -> Options:
    custom = [{"value": text, "font": font} if text else {"delete": True} for text in texts]
    return {"value": True, "position": position, "font": font, "custom": custom}


def axis_options(book: Book, axis: Axis) -> Options:
    return {
        "name": literal(book, axis.title) or None,
        "name_font": {**SMALL_FONT, "size": 10, "bold": False},
        "num_font": SMALL_FONT,
        "num_format": number_format(axis.format),
        "line": {"color": FAINT_INK},
        "major_gridlines": {"visible": not axis.categories, "line": {"color": RULE, "width": 0.5}},
        "major_tick_mark": "none",
        "label_position": "low",
    }


def round_range(axis: Axis, values: Sequence[Floats], most_steps: int = 10) -> Options:
    """Limits, a step and a format for a number axis. Left alone, Excel stretches most axes down to zero."""
    known = np.concatenate([np.empty(0), *(part[np.isfinite(part)] for part in values)])
    low, high = axis.limits or ((float(known.min()), float(known.max())) if len(known) else (0.0, 1.0))
    low, high = sorted((low, high))
    if high - low <= 1e-9 * max(abs(low), abs(high), 1e-290):
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    step = max(
        round_step(high / most_steps - low / most_steps),
        float(is_whole(with_whole_ticks(axis, known).format)),
    )
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    # Ticks count from the bottom, so the top may stay where it was set: 102% must not become 120%.
    limits = {"min": first * step, "max": high if axis.limits else last * step, "major_unit": step}
    options: Options = {name: float(f"{value:.12g}") for name, value in limits.items()}
    # Excel's own format suits ordinary numbers, and gives very small and large ones an exponent.
    general = step < _SMALLEST_PLAIN_STEP or (not axis.format and 1e-3 <= step < 1e4)
    spec = "" if general else tick_spec(axis.format, step, max(abs(low), abs(high)))
    shown = number_format(spec)
    if first == 0 and counts_places(axis, known):
        # There is no place 0, though round ticks must count from it.
        shown = f"{shown};-{shown};"
    return options | {"num_format": shown}


class ChartData:
    """The sheet that charts draw from: a block of columns for each series, one under another."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self._sheet = book.add_sheet(msg("Chart data"))
        self._sheet.set_column(0, 5, 22)
        self._row = self._column = self._next_row = 0

    def begin(self, chart: Chart, label: Text) -> None:
        self._row, self._column = self._next_row + 2, 0
        self.book.write(self._sheet, self._row - 2, 0, chart.title, {"bold": True})
        self.book.write(self._sheet, self._row - 2, 1, label, {"bold": True})

    def column(self, header: Text, values: Floats | Sequence[Text]) -> str:
        """Adds a column to the current block, and returns its range."""
        top, column = self._row, self._column
        self.book.write(self._sheet, top - 1, column, header, {"italic": True})
        if isinstance(values, np.ndarray):
            for row in np.flatnonzero(np.isfinite(values)).tolist():
                self._sheet.write_number(top + row, column, float(values[row]))
        else:
            for row, text in enumerate(values):
                self.book.write(self._sheet, top + row, column, text)
        self._column += 1
        self._next_row = max(self._next_row, top + len(values) + 1)
        return f"='{self._sheet.name}'!{xl_range_abs(top, column, top + len(values) - 1, column)}"

    def whiskers(self, middle: Floats, low: Floats, high: Floats, shade: str) -> Options:
        bars: Options = {"type": "custom", "end_style": 0, "line": {"color": shade, "width": 1.0}}
        for side, header, reach in (
            ("minus", msg("Below"), middle - low),
            ("plus", msg("Above"), high - middle),
        ):
            reach = np.where(np.isfinite(reach), reach, 0.0)
            bars |= {f"{side}_values": self.column(header, reach), f"{side}_data": reach.tolist()}
        return bars


class Drawing:
    """An Excel chart, and which of its series its legend names."""

    def __init__(self, book: Book, kind: str, *, stacked: bool = False) -> None:
        self.book = book
        self.chart = book.add_chart({"type": kind} | ({"subtype": "stacked"} if stacked else {}))
        self.labels: list[str] = []
        self._series: list[tuple[Any, Options]] = []
        self.height = 340
        # How many points or bars the series hold, and how many of them are drawn.
        self.points = self.drawn = 0

    def add(self, label: Text, series: Options, chart: Any = None) -> None:
        self.labels.append(literal(self.book, label, 600))
        self._series.append((chart or self.chart, series))

    def finish(self, width: int) -> None:
        """The series are added only now, since how a name is shortened depends on the others."""
        names = shortened(self.labels, _LONGEST_LEGEND_ENTRY)
        for name, (chart, series) in zip(names, self._series, strict=True):
            chart.add_series({"name": name or " ", **series})
        # The legend takes a line for each long name.
        self.height += 16 * min(sum(len(name) > 30 for name in set(names)), 8)
        hidden = [i for i, label in enumerate(self.labels) if not label or label in self.labels[:i]]
        shown = len(hidden) < len(self.labels)
        legend = {"position": "bottom", "font": SMALL_FONT, "delete_series": hidden}
        self.chart.set_legend(legend if shown else {"none": True})
        self.chart.set_title({"none": True})
        self.chart.set_chartarea({"border": {"none": True}})
        self.chart.set_size({"width": width, "height": self.height})
