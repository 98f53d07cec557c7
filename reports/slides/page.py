"""A page as a slide: under its sentence, the chart on the left, and the table or the details on the right."""

import textwrap
from dataclasses import replace

from reports.charts import Areas, Bars, Chart, HeatMap
from reports.excerpts import PrintedTable, chart_excerpt, printed
from reports.outline import Section
from reports.slides.charts import add_native_chart, native_chart
from reports.slides.maps import add_map
from reports.slides.slide import PANEL_MARGIN, Box, Slide, Words
from reports.slides.tables import Fitted, add_heat_map, add_table, fitted_table

_MOST_CHART_ROWS, _FEWEST_CHART_ROWS, _MOST_DETAILS = 16, 6, 4
_UNDER_ROWS, _NAME_LINE = 85, 15
_MOST_ROWS_BESIDE, _MOST_LINES_BESIDE = 10, 1.9
_FEWEST_COLUMNS, _LONG_NAME = 3, 36
_NOTE_SIZE, _GAP = 11, 8
# Of the width: the chart's share beside a table, from the best to the least, and beside text.
_BESIDE_TABLE, _BESIDE_TEXT = (0.58, 0.5), 0.66


def fill_page(slide: Slide, section: Section, box: Box) -> PrintedTable | None:
    """Returns the page's table if there was no room for it beside the chart."""
    box = _add_comment(slide, section.comment, box)
    chart = None if section.chart is None else _legible_rows(slide, section.chart, box)
    if chart is not None:
        wide = any(isinstance(series, HeatMap | Areas) for series in chart.series)
        share, fitted = (None if wide else _beside(slide, section, chart, box)) or (_BESIDE_TEXT, None)
        left, right = box.split(share + 0.04 * wide)
        if _add_chart(slide, chart, left if fitted or section.details else box):
            if fitted is None:
                _add_details(slide, section, right, (16, 15, 14, 13), tall=True)
                return section.table
            _add_details(slide, section, _add_table(slide, fitted, right), (14, 13, 12))
            return None
    _without_chart(slide, section, box)
    return None


def fill_with_table(slide: Slide, table: PrintedTable, box: Box) -> None:
    if fitted := _fitted(slide, table, box, must=True):
        _add_table(slide, fitted, box)


def _legible_rows(slide: Slide, chart: Chart, box: Box) -> Chart:
    """Where the rows' names do not fit, every other one would be dropped."""
    lines = 1 + (_has_long_names(slide, chart) and any(isinstance(each, Bars) for each in chart.series))
    rows = int((box.height - _UNDER_ROWS) / (lines * _NAME_LINE))
    return chart_excerpt(chart, min(_MOST_CHART_ROWS, max(_FEWEST_CHART_ROWS, rows)))


def _has_long_names(slide: Slide, chart: Chart) -> bool:
    return any(len(slide.language(name)) > _LONG_NAME for name in chart.y.categories)


def _add_comment(slide: Slide, comment: str, box: Box) -> Box:
    """Returns the room that is left. A comment too long for a slide stands whole in the notes."""
    if not comment:
        return box
    words, room = Words(comment, 15, italic=True, colour="tx2"), box._replace(height=box.height / 4)
    if not slide.fitting([words], room):
        words = replace(words, text=" ".join(comment.split()), size=13)
    if not slide.fitting([words], room):
        slide.notes.append(comment)
    while not slide.fitting([words], room) and len(words.text) > 20:
        words = replace(words, text=textwrap.shorten(words.text, len(words.text) * 9 // 10, placeholder="…"))
    height = slide.height_of([words], box.width)
    slide.add_text([words], box._replace(height=height))
    return box.below(height)


def _beside(slide: Slide, section: Section, chart: Chart, box: Box) -> tuple[float, Fitted] | None:
    if section.table is None:
        return None
    # The first detail matters more than a table's last rows.
    first = [Words(text, 12, bullet=True) for text in section.details[:1]]
    narrowest = box.split(_BESIDE_TABLE[0])[1].inside(PANEL_MARGIN).width
    kept = bool(first) * (slide.height_of(first, narrowest) + 2 * PANEL_MARGIN)
    rooms = box.without_foot(kept), box
    return next(filter(None, (_table_beside(slide, section.table, chart, each) for each in rooms)), None)


def _table_beside(slide: Slide, table: PrintedTable, chart: Chart, box: Box) -> tuple[float, Fitted] | None:
    """The chart's share of the width, and the table, without the last columns if they would cramp it."""
    if len(table.rows) > _MOST_ROWS_BESIDE + 2:
        table = table.first(_MOST_ROWS_BESIDE)
    shares = _BESIDE_TABLE[:1] if _has_long_names(slide, chart) else _BESIDE_TABLE
    for count in range(len(table.headers), min(len(table.headers), _FEWEST_COLUMNS) - 1, -1):
        tables = ((share, _fitted(slide, table.narrowed(count), box.split(share)[1])) for share in shares)
        legible = [
            (share, each) for share, each in tables if each and each.lines_in_row <= _MOST_LINES_BESIDE
        ]
        if legible:
            return min(legible, key=lambda each: (each[1].size < 12, round(each[1].lines_in_row * 2)))
    return None


def _without_chart(slide: Slide, section: Section, box: Box) -> None:
    if section.table is not None:
        left, right = box.split(_BESIDE_TEXT)
        fitted = _fitted(slide, section.table, left) if section.details else None
        if fitted is not None and fitted.table.rows == section.table.rows:
            _add_table(slide, fitted, left)
            box = right
        elif fitted := _fitted(slide, section.table, box, must=True):
            box = _add_table(slide, fitted, box)
    _add_details(slide, section, box, (16, 15, 14) if section.table else (20, 18, 16))


def _fitted(slide: Slide, table: PrintedTable | None, box: Box, *, must: bool = False) -> Fitted | None:
    return None if table is None else fitted_table(slide, table, box.without_foot(2 * _NOTE_SIZE), must=must)


def _add_table(slide: Slide, fitted: Fitted, box: Box) -> Box:
    """Returns the room that is left."""
    add_table(slide, fitted, box)
    slide.notes.append(fitted.table.note)
    rest = [Words(text, _NOTE_SIZE) for text in (fitted.table.rest(slide.language),) if text]
    box, height = box.below(fitted.height + _GAP / 2), slide.height_of(rest, box.width)
    slide.add_text(rest, box._replace(height=height))
    return box.below(height + _GAP)


def _add_details(
    slide: Slide, section: Section, box: Box, sizes: tuple[int, ...], *, tall: bool = False
) -> None:
    first = section.details[:_MOST_DETAILS]
    drafts = [[Words(text, size, bullet=True) for text in first] for size in sizes]
    room = box.inside(PANEL_MARGIN).without_foot(-_GAP)
    words = max(drafts, key=lambda draft: slide.fitting(draft, room))
    if words := words[: slide.fitting(words, room)]:
        height = slide.text_height(words, room.width) + 2 * PANEL_MARGIN
        tall &= height > box.height / 2
        slide.add_panel(words, box if tall else box._replace(height=min(height, box.height)))
    slide.notes += section.details[len(words) :]


def _add_chart(slide: Slide, chart: Chart, box: Box) -> bool:
    """False, with nothing added, where the chart has nothing to draw."""
    areas = next((s for s in chart.series if isinstance(s, Areas) and not s.personal), None)
    heat = next(
        (s for s in chart.series if isinstance(s, HeatMap) and s.values.size and not s.personal), None
    )
    native = None if areas or heat else native_chart(chart, slide.language)
    caption = printed(chart.caption, slide.language) if native is None else native.caption
    # A heat map may add a sentence.
    foot = box.foot(slide.height_of([Words(caption, _NOTE_SIZE)], box.width) + _NOTE_SIZE * bool(heat))
    room = box.without_foot(foot.height + _GAP / 2)
    if areas is not None:
        add_map(slide, chart, areas, room)
    elif heat is not None:
        caption = f"{caption} {add_heat_map(slide, chart, heat, room)}".strip()
    elif native is not None:
        add_native_chart(slide, native, room)
    else:
        return False
    slide.add_text([Words(caption, _NOTE_SIZE)] if caption else [], foot)
    return True
