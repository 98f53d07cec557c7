import io
import re
import zipfile

import numpy as np
import openpyxl
import pytest

from analyses.maps import unit_map
from messages import LANGUAGES, msg
from reports.area_colours import area_colours
from reports.charts import Axis, Bars, Chart, Guide, Line, Points
from reports.workbook.book import Book
from reports.workbook.chart_parts import ChartData
from reports.workbook.charts import add_chart
from reports.workbook.page import Page
from tables.gazetteer import gazetteer

EN = LANGUAGES["en"]


def written(chart):
    """The chart as another library reads it, and a function that gives the cells of a range."""
    book = Book(EN)
    add_chart(Page(book, "Page"), ChartData(book), chart)
    page, data = openpyxl.load_workbook(io.BytesIO(book.small_file())).worksheets

    def cells(source):
        return [cell.value for cell in np.ravel(data[(source.numRef or source.strRef).f.split("!")[1]])]

    return page._charts[0], cells


@pytest.mark.parametrize("lying", [False, True])
def test_stacked_bars_cover_just_the_steps_of_a_waterfall_on_both_sides_of_zero(lying):
    starts, values = np.array([0.0, 5, 7, -2, -3]), np.array([5.0, 2, -9, -1, 2])
    axes = Axis("", tuple("abcde")), Axis("", reversed=True)
    bars = Bars(values, starts=starts, texts=tuple("vwxyz"))
    native, cells = written(Chart("c", msg("Plots"), *(axes[::-1] if lying else axes), (bars,)))
    assert (native.grouping, native.y_axis.scaling.orientation) == ("stacked", "maxMin")
    steps = list(zip(starts, starts + values, strict=True))
    if lying:
        # A connector stands between every two, where one ends and the next starts.
        steps = [each for start, end in steps for each in ((start, end), (end, end))][:-1]
    for at, ends in enumerate(steps):
        stacks, seen = {True: 0, False: 0}, []
        for series in native.series:
            if length := cells(series.val)[at]:
                if series.spPr.solidFill is not None:
                    seen += [stacks[length > 0], stacks[length > 0] + length]
                stacks[length > 0] += length
        assert (min(seen), max(seen)) == pytest.approx((min(ends), max(ends)), abs=0.01 * (lying and at % 2))


def test_shading_fills_a_band_to_its_edges_and_leaves_its_gaps():
    x = np.arange(11.0)
    y = np.where(x == 5, np.nan, x)
    native, cells = written(Chart("c", msg("Plots"), Axis(""), Axis(""), (Line(x, y, y - 1, 2 * y + 1),)))
    across, up = (np.array(cells(part), float) for part in (native.series[0].xVal, native.series[0].yVal))
    across, up = across[np.isfinite(up)], up[np.isfinite(up)].reshape(-1, 2)
    np.testing.assert_allclose(np.sort(up), np.c_[across[::2] - 1, 2 * across[::2] + 1])
    assert sorted(np.diff([0, *across, 10]))[-2:] == pytest.approx([0, 2], abs=0.05)


def test_shading_fills_each_column_of_a_histogram_to_its_height():
    heights = np.array([3.0, 0, 7, 2])
    bars = Bars(heights, centres=np.array([0.05, 0.15, 0.25, 0.35]))
    native, cells = written(Chart("c", msg("Plots"), Axis(""), Axis(""), (bars,)))
    across, up = (np.reshape(cells(part), (-1, 2)) for part in (native.series[0].xVal, native.series[0].yVal))
    assert up.min(axis=1).max() == 0
    np.testing.assert_array_equal(up.max(axis=1), heights[(across[:, 0] * 10).astype(int)])


def test_a_named_level_across_horizontal_bars_gets_a_row():
    series = Bars(np.array([1.0, 3.0])), Guide(x=2.5, label="All")
    native, cells = written(Chart("c", msg("Plots"), Axis(""), Axis("", ("a", "b")), series))
    assert cells(native.series[0].cat) == ["a", "b", "All"]
    assert [cells(each.val) for each in native.series] == [[1, 3, None], [None, None, 2.5]]


def test_a_focus_far_down_a_long_list_stands_among_its_neighbours():
    names = tuple(f"Unit {at}" for at in range(160))
    series = Bars(np.arange(160.0)), Points(np.array([5.0]), np.array([120.0]), tone="focus")
    native, cells = written(Chart("c", msg("Plots"), Axis(""), Axis("", names), series))
    assert {"Unit 119", "Unit 120", "Unit 121"} <= set(cells(native.series[0].cat))


def test_each_tile_of_a_map_is_a_marker_of_its_colour():
    names = [place.english for place in gazetteer("regions").by_id.values()]
    chart = unit_map(names, np.append(np.arange(len(names) - 1.0), np.nan)).chart
    native, cells = written(chart)
    drawn = {
        spot: "#" + series.marker.spPr.solidFill.srgbClr.lower()
        for series in native.series
        for spot in zip(cells(series.xVal), cells(series.yVal), strict=True)
    }
    [areas] = chart.series
    assert drawn == dict(zip(map(tuple, areas.centres.tolist()), area_colours(areas, EN).fills, strict=True))


def test_a_charts_numbers_are_written_as_the_library_would(monkeypatch):
    x = np.array([1, 2.5, np.nan, 1e-7, 1 / 3])
    chart = Chart("c", "Plots", Axis("x"), Axis("y"), (Line(x, -x), Points(x, x, low=x - 1, high=x + 2)))

    def xml():
        book = Book(EN)
        add_chart(Page(book, "Page"), ChartData(book), chart)
        return zipfile.ZipFile(io.BytesIO(book.small_file())).read("xl/charts/chart1.xml")

    ours = xml()
    monkeypatch.setattr(Book, "add_chart", lambda book, options: book.workbook.add_chart(options))
    assert b"<c:v>2.5</c:v>" in ours and ours == xml()


def test_names_that_would_print_over_each_other_become_one_label():
    x, y = np.array([58, 65.6, 65.5, 65.5, 80]), np.array([20.0, 10, 10, 10, 10])
    points = Points(x, y, ["Now", "Scenario", "What if", "Plan", "Far"], tone="focus")
    book = Book(EN)
    add_chart(Page(book, "Page"), ChartData(book), Chart("c", msg("Plots"), Axis(""), Axis(""), (points,)))
    xml = zipfile.ZipFile(io.BytesIO(book.small_file())).read("xl/charts/chart1.xml").decode()
    labels = re.findall("<a:t>(.*?)</a:t>", xml.split("<c:dLbls>")[1].split("</c:dLbls>")[0])
    assert labels == ["Now", "What if, Plan, Scenario", "Far"]
