"""Spells out what a workbook's chart leaves unsaid.

XlsxWriter writes for Excel 2007, where a missing switch is off. In a later file it is mostly on: axes
vanish, lines are smoothed, and every point is labelled with all that is known of it.
"""

from typing import Any

from pptx.oxml.xmlchemy import OxmlElement

_AXES = ".//c:catAx | .//c:valAx"
_LABELS = ".//c:dLbls[not(c:delete)] | .//c:dLbl[not(c:delete)]"
_SHOWN = ("showLegendKey", "showVal", "showCatName", "showSerName", "showPercent", "showBubbleSize")
# Where, the switch, its value, and the elements that must follow it.
_DEFAULTS = (
    (".", "roundedCorners", "0", ("style", "chart")),
    ("c:chart", "dispBlanksAs", "gap", ("extLst",)),
    (".//c:barChart | .//c:lineChart | .//c:scatterChart | .//c:areaChart", "varyColors", "0", ("ser",)),
    (".//c:barChart/c:ser", "invertIfNegative", "0", ("dPt", "dLbls", "errBars", "cat", "val")),
    (".//c:barChart/c:ser/c:dPt", "invertIfNegative", "0", ("spPr",)),
    (".//c:lineChart/c:ser | .//c:scatterChart/c:ser", "smooth", "0", ("extLst",)),
    (".//c:errBars", "noEndCap", "0", ("plus", "minus", "val", "spPr")),
    (_AXES, "delete", "0", ("axPos",)),
    (_AXES, "majorTickMark", "none", ("minorTickMark", "tickLblPos")),
    (_AXES, "minorTickMark", "none", ("tickLblPos",)),
    (".//c:title | .//c:legend", "overlay", "0", ("spPr", "txPr")),
    *(
        (_LABELS, name, "0", (*_SHOWN[n:], "separator", "showLeaderLines"))
        for n, name in enumerate(_SHOWN, 1)
    ),
)


def even_out_series(chart_space: Any) -> None:
    """LibreOffice Impress loses the series of a scatter chart that stand before a longer one."""
    counts = chart_space.xpath(".//c:xVal//c:ptCount | .//c:yVal//c:ptCount")
    longest = 0
    for count in reversed(counts):
        longest = max(longest, int(count.get("val")))
        count.set("val", str(longest))


def keep_every_name(chart_space: Any) -> None:
    """Unless a row's name is said to be level, LibreOffice drops those that touch a neighbour."""
    for text in chart_space.xpath(".//c:plotArea[c:barChart/c:barDir/@val='bar']/c:catAx/c:txPr/a:bodyPr"):
        text.set("rot", "0")


def spell_out_defaults(chart_space: Any) -> None:
    for path, name, value, followers in _DEFAULTS:
        for parent in chart_space.xpath(path):
            present = [child.tag.rpartition("}")[2] for child in parent]
            if name not in present:
                switch = OxmlElement(f"c:{name}")
                switch.set("val", value)
                parent.insert(
                    next((n for n, tag in enumerate(present) if tag in followers), len(parent)), switch
                )
