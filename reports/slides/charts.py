"""Native, editable charts. Excel and PowerPoint share a chart format, so these are the workbook's own."""

import math
import re
import zipfile
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any

import numpy as np
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.parts.chart import ChartPart

from messages import Language, Text, msg
from reports.charts import Bars, Chart, Line, Points, Series
from reports.excerpts import printed
from reports.office_files import LANGUAGE_TAGS
from reports.palette import LIGHT_PALETTE
from reports.paper import chart_description
from reports.slides.chart_defaults import even_out_series, keep_every_name, spell_out_defaults
from reports.slides.slide import Box, Slide, describe
from reports.text_fit import line_count, text_width
from reports.workbook.book import Book
from reports.workbook.chart_parts import SMALL_FONT, WHISKER_INK, ChartData
from reports.workbook.charts import add_chart
from reports.workbook.page import CHART_WIDTH, Page

_CHART_PART = "xl/charts/chart1.xml"
_THEME_COLOURS = {
    **{colour: f"accent{number}" for number, colour in enumerate(LIGHT_PALETTE.series[:6], 1)},
    LIGHT_PALETTE.focus: "tx2",
    str(SMALL_FONT["color"]): "tx1",
    WHISKER_INK: "tx1",
    LIGHT_PALETTE.background: "bg1",
}
# Room for the axis, without the lines of its title and of the legend; and a legend's key, in ems.
_UNDER_PLOT, _LEGEND_KEY = 44, 4
_LEAST_ENLARGED, _MOST_ENLARGED, _WIDEST_MARGIN = 1.25, 1.4, 0.6


@dataclass(frozen=True)
class NativeChart:
    chart: Chart
    xml: str
    # What "Edit Data" opens.
    workbook: bytes
    caption: str


class _ChartSheet(Page):
    caption: str | None = None

    def chart(self, title: Text, chart: Any, pixels: int, caption: str, *, headed: bool) -> None:
        chart.set_chartarea({"fill": {"none": True}, "border": {"none": True}})
        self.sheet.insert_chart(0, 0, chart)
        self.caption = printed(caption, self.book.language)


def native_chart(chart: Chart, language: Language) -> NativeChart | None:
    """None where there is nothing to draw. It carries its data, so it never has a series about people."""
    impersonal = (series for series in chart.series if not series.personal)
    chart = replace(chart, series=tuple(part for series in impersonal for part in _plainly(series, chart)))
    book = Book(language)
    data, sheet = ChartData(book), _ChartSheet(book, msg("Charts"))
    add_chart(sheet, data, chart)
    if sheet.caption is None:
        return None
    workbook = book.small_file()
    with zipfile.ZipFile(BytesIO(workbook)) as archive:
        return NativeChart(chart, archive.read(_CHART_PART).decode(), workbook, sheet.caption)


def _plainly(series: Series, chart: Chart) -> tuple[Series, ...]:
    """Horizontal whiskers become lines, since LibreOffice Impress drops such error bars."""
    barless = not any(isinstance(other, Bars) for other in chart.series)
    if not (isinstance(series, Points) and chart.y.categories and barless):
        return (series,)
    if series.low is None or series.high is None:
        return (series,)
    gaps = np.full(len(series.y), np.nan)
    x, y = (
        np.column_stack([*ends, gaps]).ravel() for ends in ((series.low, series.high), (series.y, series.y))
    )
    return Line(x, y, tone=series.tone), replace(series, low=None, high=None)


def _make_room_for_names(slide: Slide, chart: Chart, chart_space: Any, box: Box) -> None:
    """Where the rows' names are labels beside a plot whose margin was set for a worksheet."""
    names = chart_space.xpath(".//c:dLbls[c:dLblPos/@val='l']//a:t/text()")
    sides = chart_space.xpath(".//c:plotArea/c:layout//*[self::c:x or self::c:y or self::c:w or self::c:h]")
    if names and sides:
        size = float(str(SMALL_FONT["size"])) * _enlargement(box) * slide.widening
        margin = min(_WIDEST_MARGIN, (size * max(map(text_width, names)) + 20) / box.width)
        labels = {printed(series.label, slide.language) for series in chart.series} - {""}
        entry = size * (max(map(text_width, labels), default=0) + _LEGEND_KEY)
        lines = math.ceil(len(labels) / max(box.width // entry, 1))
        lines += line_count(printed(chart.x.title, slide.language), 0.7 * box.width / size)
        under = min(0.5, (_UNDER_PLOT + 1.5 * size * lines) / box.height)
        for side, share in zip(sides, (margin, 0.02, 0.97 - margin, 0.98 - under), strict=True):
            side.set("val", f"{share:.3f}")
    for label in chart_space.xpath(".//c:dLbls//a:bodyPr"):
        label.set("wrap", "none")


def _enlargement(box: Box) -> float:
    return min(_MOST_ENLARGED, max(_LEAST_ENLARGED, box.width / (0.75 * CHART_WIDTH)))


def add_native_chart(slide: Slide, native: NativeChart, box: Box) -> None:
    owner, shapes = slide.native.part, slide.native.shapes
    name = owner.package.next_partname(ChartPart.partname_template)
    part: Any = ChartPart.load(
        name, CONTENT_TYPE.DML_CHART, owner.package, _for_slide(slide, native.xml, box)
    )
    spell_out_defaults(part.chart.element)
    even_out_series(part.chart.element)
    keep_every_name(part.chart.element)
    _make_room_for_names(slide, native.chart, part.chart.element, box)
    part.chart_workbook.update_from_xlsx_blob(native.workbook)
    shapes._add_chart_graphicFrame(owner.relate_to(part, RELATIONSHIP_TYPE.CHART), *slide.emu(*box))
    language = slide.language
    describe(shapes[-1], printed(native.chart.title, language), chart_description(native.chart, language))


def _for_slide(slide: Slide, xml: str, box: Box) -> bytes:
    """With type for a screen, the theme's colours, and no background."""
    enlarged = _enlargement(box)
    xml = re.sub(
        r'(<a:(?:defRPr|rPr)\b[^>]* sz=")(\d+)',
        lambda m: f"{m[1]}{slide.hundredths(int(m[2]) / 100 * enlarged)}",
        xml,
    )
    for colour, name in _THEME_COLOURS.items():
        stock = f'(?i)<a:srgbClr val="{colour[1:]}"(?:/>|>(.*?)</a:srgbClr>)'
        xml = re.sub(stock, rf'<a:schemeClr val="{name}">\1</a:schemeClr>', xml)
    # Faint, as on the screen, so that the lines that matter stand out among them.
    muted = f'(?i)(<a:ln w="9525"><a:solidFill><a:srgbClr val="{LIGHT_PALETTE.muted[1:]}")/>'
    xml = re.sub(muted, r'\1><a:alpha val="55000"/></a:srgbClr>', xml)
    tag = LANGUAGE_TAGS[slide.language.code]
    xml = re.sub(r'(<c:lang val|<a:\w+ lang)="en-US"', rf'\1="{tag}"', xml)
    xml = re.sub(r"(?<=Ax>)</c:plotArea>", "<c:spPr><a:noFill/></c:spPr></c:plotArea>", xml)
    return re.sub(r"<c:printSettings>.*</c:printSettings>", "", xml).encode()
