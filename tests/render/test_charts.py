from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

from gui.widgets.chart_view import ChartView
from messages import LANGUAGES, msg
from render.charts.canvas import ChartCanvas
from render.charts.line_ends import spread
from render.charts.pictures import chart_image, chart_svg
from render.theme import Look
from reports.area_colours import area_colours
from reports.charts import Areas, Axis, Bars, Chart, Guide, Line, Points, RowLink

EN, RU = LANGUAGES["en"], LANGUAGES["ru"]
LEFT = Qt.MouseButton.LeftButton
POVERTY = "Численность населения с денежными доходами ниже границы бедности, в процентах от общей численности"


def chart(*series, x=None, y=None):
    return Chart("c", msg("Plots"), x or Axis("x"), y or Axis("y"), series)


@pytest.fixture
def canvas(qtbot):
    canvas = ChartCanvas(Look(RU), 1.0)
    canvas.resize(600, 450)
    yield canvas
    canvas.deleteLater()


@pytest.fixture
def view(qtbot):
    view = ChartView()
    view.scroll_bar.setParent(view)
    view.resize(600, 450)
    view.show()
    yield view
    view.deleteLater()


def texts(ticks):
    return [" ".join(tick.lines) for tick in ticks]


def pixel_of(view, x, y):
    return view.mapFromScene(view.box.mapViewToScene(QPointF(x, y)))


def test_years_and_places_have_whole_ticks_and_places_start_at_one(canvas):
    line = Line(np.array([2019.0, 2020, 2021]), np.array([1.0, 40, 85]))
    canvas.show_chart(chart(line, y=Axis("", reversed=True)))
    years, places = map(texts, canvas.frame.ticks())
    assert years == ["2019", "2020", "2021"]
    assert places[0] == "1"


@pytest.mark.parametrize("size", [6.4e-9, 6.4e-5, 1.0, 3e5, 3e8, 3e13])
def test_ticks_and_hover_have_no_exponent_and_ticks_differ(canvas, size):
    values = size * np.array([1.0, 1.013, 1.7])
    canvas.show_chart(chart(Points(values, values)))
    for labels in map(texts, canvas.frame.ticks()):
        assert len(set(labels)) == len(labels) >= 2
        assert "e" not in "".join(labels)
    assert "e" not in canvas.layers[0].describe(1)


@pytest.mark.parametrize("count", [8, 85, 160])
def test_the_focus_is_named_among_many_long_categories_and_no_two_look_alike(canvas, count):
    names = tuple(f"{POVERTY}, группа {at}, на конец года" for at in range(count))
    focus = Bars(np.where(np.arange(count) == 5, 1.0, np.nan), tone="focus")
    canvas.show_chart(chart(Bars(np.ones(count)), focus, y=Axis("", names)))
    ticks = sorted(canvas.frame.ticks()[1], key=lambda tick: tick.position)
    assert [tick.position for tick in ticks if tick.in_focus] == [5]
    assert all(str(tick.position) in text for tick, text in zip(ticks, texts(ticks), strict=True))
    room = np.diff([tick.position for tick in ticks]).min() * canvas.box.height() / count
    assert room >= 0.85 * canvas.chart_style.face.line * max(len(tick.lines) for tick in ticks)


def test_a_long_list_opens_at_the_focus(view):
    focus = Points(np.array([1.0]), np.array([70.0]), tone="focus")
    view.show_chart(chart(Bars(np.ones(85)), focus, y=Axis("", tuple(map(str, range(85))))))
    assert 0 < view.box.viewRange()[1][0] < 70 < view.box.viewRange()[1][1]


def test_names_in_a_corner_stay_inside_and_apart(canvas):
    spot = np.array([1.0, 0.999, 0.998])
    names = [f"{POVERTY} {at}" for at in range(3)]
    canvas.show_chart(chart(Points(np.zeros(1), np.zeros(1)), Points(spot, spot, names, tone="focus")))
    boxes = [box for box, _, _ in canvas.tags.placed_names(canvas.box.childTransform(), [])]
    assert len(boxes) == 3
    assert all(canvas.box.rect().adjusted(-1, -1, 1, 1).contains(box) for box in boxes)
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_a_waterfall_of_places_leaves_out_zero_and_puts_texts_beyond_the_bars(canvas):
    bars = Bars(np.array([-30.0, 8]), starts=np.array([62.0, 32]), texts=("30 places up", "8 places down"))
    canvas.show_chart(chart(bars, x=Axis("", reversed=True), y=Axis("", ("a", "b"))))
    assert canvas.home[0][0] > 10
    assert "62 → 32" in canvas.layers[0].describe(0)
    to_pixels = canvas.box.childTransform()
    (up, _), (down, _) = canvas.tags.placed_texts(to_pixels)
    assert up.left() > to_pixels.map(QPointF(32, 0)).x()
    assert down.right() < to_pixels.map(QPointF(40, 0)).x()


def test_a_long_text_stays_off_its_bar_in_a_narrow_plot(canvas):
    bars = Bars(np.array([3.0, 1]), texts=("1,103.1 → 1,107.1", "1 → 2"))
    canvas.resize(500, 300)
    canvas.show_chart(chart(bars, x=Axis(""), y=Axis("", ("A long name " * 9, "b"))))
    to_pixels = canvas.box.childTransform()
    box, _ = canvas.tags.placed_texts(to_pixels)[0]
    assert box.width() > 0.35 * canvas.box.width() and box.left() > to_pixels.map(QPointF(3, 0)).x()


def test_lines_that_end_apart_are_named_there_and_others_in_the_legend(canvas):
    x = np.arange(3.0)
    canvas.show_chart(chart(Line(x, x, label="up"), Line(x, -x, label="down", tone=1)))
    assert (canvas.line_ends.names, canvas.legend.entries) == (["up", "down"], [])
    canvas.show_chart(chart(Line(x, 2 - x, label="up"), Line(x, x - 2, label="down", tone=1)))
    assert (canvas.line_ends.names, len(canvas.legend.entries)) == ([], 2)
    assert spread([50, 50, 99], [10, 10, 10], 0, 100) == [45, 55, 95]


def test_a_drag_goes_on_through_a_redrawn_chart(view, qtbot):
    def with_guide(at, reach):
        return chart(Points(np.array([0.0, reach]), np.array([0.0, 1])), Guide(x=at, sets="cut"))

    sent = []
    view.dragged.connect(lambda field, value: sent.append((field, value)))
    view.dragged.connect(lambda _, value: view.show_chart(with_guide(value, 50)))
    view.show_chart(with_guide(2, 10))
    middle, end = pixel_of(view, 5, 0.5), pixel_of(view, 8, 0.5)
    qtbot.mousePress(view.viewport(), LEFT, pos=pixel_of(view, 2, 0.5))
    for step in range(5):
        qtbot.mouseMove(view.viewport(), middle - QPoint(4 - step, 0))
    qtbot.waitUntil(lambda: bool(sent))
    qtbot.mouseMove(view.viewport(), end)
    qtbot.mouseRelease(view.viewport(), LEFT, pos=end)
    assert sent == [("cut", pytest.approx(5, abs=0.05)), ("cut", pytest.approx(8, abs=0.05))]


def two_squares():
    square = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
    shapes = [[square * 3, square + 1], [square + 1], [square + np.array([4, 0])]]
    centres, values = np.array([[0.5, 0.5], [1.5, 1.5], [4.5, 0.5]]), np.array([1.0, 9, np.nan])
    link = RowLink("t", np.array([7, 8, 9]))
    return chart(Areas(shapes, values, ("Ring", "<b>City", "Far"), centres, focus=1, link=link))


def test_a_map_keeps_its_shape_and_a_click_picks_the_row(view, qtbot):
    view.show_chart(two_squares())
    assert view.box.viewPixelSize()[0] == pytest.approx(view.box.viewPixelSize()[1], rel=0.01)
    picked = []
    view.picked.connect(lambda link: picked.append(int(link.rows[0])))
    for x, y in ((2.8, 2.8), (1.5, 1.5), (3.5, 0.5), (4.5, 0.5)):
        qtbot.mouseClick(view.viewport(), LEFT, pos=pixel_of(view, x, y))
    assert picked == [7, 8, 9]
    assert view.layers[0].describe(2) == "Far: No data"
    view.show_chart(chart(Points(np.array([0.0, 1000]), np.array([0.0, 1]))))
    assert view.box.viewRange()[1][1] < 2


def test_pictures_of_a_map_have_its_colours_and_name_the_focus(qapp):
    drawn = two_squares()
    image = chart_image(drawn, EN)
    seen = {image.pixelColor(x, y).name() for x in range(0, image.width(), 40) for y in range(200, 900, 40)}
    assert set(area_colours(drawn.series[0], EN).fills) <= seen
    assert b"&lt;b&gt;City: 9" in chart_svg(replace(drawn, caption=None), EN)


@pytest.mark.parametrize("view", [(0, 1), (0.4, 0.41)])
def test_a_long_line_keeps_its_ends_gaps_and_every_peak_in_view(canvas, view):
    x, y = np.linspace(0, 1, 100_000), np.random.default_rng(0).normal(size=100_000)
    y[40_500] = np.nan
    canvas.show_chart(chart(Line(x, y)))
    canvas.show_range(view, (-5, 5))
    drawn_x, drawn_y = canvas.layers[0].items[0].getData()
    assert len(drawn_x) < 4100
    assert (drawn_x[0], drawn_x[-1], np.isnan(drawn_y).sum()) == (0, 1, 1)
    for left, right in pairwise(np.linspace(*view, 11)):
        every, drawn = y[(x >= left) & (x < right)], drawn_y[(drawn_x >= left) & (drawn_x < right)]
        assert (np.nanmin(drawn), np.nanmax(drawn)) == (np.nanmin(every), np.nanmax(every))
